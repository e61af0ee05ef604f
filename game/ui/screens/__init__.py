"""The game's screens, and the dialogs and controls that they share."""
