"""The game. Only its command line, its file formats and `game.envs` are kept stable."""

import logging

VERSION = "0.2.0"
"""The release. Two games, or a game and a club, talk to each other only if theirs are equal."""

# The game shows its own progress while it compiles, so the library need not announce that.
logging.getLogger("evolution.kernels").addHandler(logging.NullHandler())
