"""Training fighters for the duel."""
