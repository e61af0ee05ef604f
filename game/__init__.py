"""The game. Only its command line, its file formats and `game.envs` are kept stable."""

VERSION = "0.1.0"
"""The release. Two games, or a game and a club, talk to each other only if theirs are equal."""
