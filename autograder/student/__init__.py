"""What runs on a student's own machine, where only NumPy and Matplotlib can be assumed."""
