"""Editing a level, in a running drill or in the level editor."""
