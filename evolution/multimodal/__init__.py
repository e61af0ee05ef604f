"""Evolving several modes of behaviour at once (Schrum and Miikkulainen, 2009)."""
