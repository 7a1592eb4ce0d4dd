"""Starts, watches and stops the processes that hold student code. Trusted, but it knows nothing of checks."""
