"""Finds each student's work, and reads it without running it."""
