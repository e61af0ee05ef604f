"""Drills, in which a squad plays a level while rtNEAT replaces its worst soldiers."""
