"""Names the likely mistake from calls that were made anyway, so it cannot change a score."""
