"""Proves an assignment, and builds what students get."""
