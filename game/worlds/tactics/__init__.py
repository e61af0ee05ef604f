"""What the `tactics` rules add to an arena: bolts, momentum, crates, pits and a closing floor."""
