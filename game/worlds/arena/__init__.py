"""The top-down world of drills and battles."""
