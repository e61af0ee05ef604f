"""Squads, the ways to train them, and the tests of what they have learned."""
