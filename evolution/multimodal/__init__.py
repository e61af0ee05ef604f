"""Evolves networks that have several modes of behaviour (Schrum and Miikkulainen, 2009)."""
