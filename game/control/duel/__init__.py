"""The controllers of a duel's fighters: people, bots and networks."""
