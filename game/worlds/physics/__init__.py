"""The wrapper round pymunk, the only physics that the top-down world has."""
