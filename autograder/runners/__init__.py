"""Runners answer requests. Trusted, but they know nothing of checks."""
