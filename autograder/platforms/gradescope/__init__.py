"""Gradescope's upload, and the run inside its container."""
