"""Rules and physics, with no brains in them. `world.py` has the interface."""
