"""Pictures of the game: they draw, and change nothing."""
