"""Live training: a squad lives in a world while rtNEAT replaces its members."""
