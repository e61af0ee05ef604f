"""The side-view fighting game."""
