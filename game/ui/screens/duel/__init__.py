"""The screens of the duel."""
