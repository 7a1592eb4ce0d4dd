"""Runs an author's checks against a runner, beside the answer key."""
