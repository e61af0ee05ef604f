"""The game's modes. Each combines a world, its controllers and a result."""
