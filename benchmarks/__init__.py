"""Measurements. Nothing here is a test, and no test is timed."""
