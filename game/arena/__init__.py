"""The top-down world."""
