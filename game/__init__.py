"""The game. Private: only its command line and file formats are kept stable."""
