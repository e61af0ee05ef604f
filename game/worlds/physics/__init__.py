"""The wrapper round pymunk, which is the only physics engine of the top-down worlds."""
