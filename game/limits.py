"""The limits on what a file may hold. Each is a good margin above what players really have."""

MAX_NAME = 200
"""The most characters in the name of anything, such as a team, a soldier or a level."""

MAX_DESCRIPTION = 2_000
"""The most characters in a description or any other note."""
