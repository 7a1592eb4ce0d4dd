"""Exporting to otter."""
