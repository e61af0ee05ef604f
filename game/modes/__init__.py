"""Ways to play: each is a world, its controllers and a result."""
