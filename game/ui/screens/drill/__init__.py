"""The drill screen, where a squad is trained."""
