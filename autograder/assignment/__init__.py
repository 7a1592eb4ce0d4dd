"""What an assignment is, and reading one from its source folder without running its lesson."""
