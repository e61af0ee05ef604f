"""What a player has open in a live game: the lobby, the battle as it arrives, and a race."""
