"""Talking to other computers: a club's server, or a friend's game."""
