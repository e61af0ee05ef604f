"""Sessions: the things that a player has open, with their undo and saving. They need no window."""
