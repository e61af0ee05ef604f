"""Who gives the orders in a duel."""
