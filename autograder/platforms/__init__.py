"""Gradescope, nbgrader and otter. They all run the one set of checks, through the one judge."""
