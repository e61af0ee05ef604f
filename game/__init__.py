"""The game. Only its command line, its file formats and `game.envs` are kept stable."""
