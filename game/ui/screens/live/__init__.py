"""The screens for playing with a friend over the network."""
