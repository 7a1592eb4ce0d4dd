"""What each command does. The command line imports these only when they run, so that it starts fast."""
