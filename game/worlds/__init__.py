"""The game's rules and physics, without any brains. `world.py` defines the interface."""
