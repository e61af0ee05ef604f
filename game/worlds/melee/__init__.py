"""Fight or Flight (Schrum and Miikkulainen, 2009): four NPCs against one bot, on open ground."""
