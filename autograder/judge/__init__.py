"""From one submission to its Result."""
