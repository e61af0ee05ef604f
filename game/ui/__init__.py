"""The window. Only this package imports pygame, and no rule of the game lives here."""

import os

# pygame reads these when it is imported.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # shows an input method's list of candidates
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # prevents blurring on Windows
