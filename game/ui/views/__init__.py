"""Views, which draw the game's state and never change it."""
