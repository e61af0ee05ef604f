"""Worlds joined to brains. A screen and a command drive the same scenario object."""
