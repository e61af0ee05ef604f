"""What a player has open, with its undo and its saving. It needs no window."""
