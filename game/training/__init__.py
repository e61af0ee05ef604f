"""Squads, the ways to train them, and the exams that test what they have learned."""
