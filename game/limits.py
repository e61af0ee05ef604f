"""The limits on what a file may hold. Each is a good margin above what players really have.

A stored record declares the limit of every text and list in its field's type, with the aliases
below or with `at_most`. Reading and writing both enforce what the types declare.
"""

from typing import Annotated

import msgspec

MAX_NAME = 200
"""The most characters in the name of anything, such as a team, a soldier or a level."""

MAX_DESCRIPTION = 10_000
"""The most characters in a description or any other note."""

MAX_ENTRIES = 1_000
"""The most entries in a list or table that has no natural limit, such as a team's milestones."""


def at_most(length: int) -> msgspec.Meta:
    """Return the annotation that limits the length of a text, a list or a table."""
    return msgspec.Meta(max_length=length)


Word = Annotated[str, at_most(100)]
"""One of the game's own words, such as a kit, a sense or a reward."""

RawName = Annotated[str, at_most(10 * MAX_NAME)]
"""A name or a path as a file has it. `safe_name` shortens a name that is over `MAX_NAME`."""

Description = Annotated[str, at_most(MAX_DESCRIPTION)]
Words = Annotated[tuple[Word, ...], at_most(MAX_ENTRIES)]


def check_count(count: int, limit: int, noun: str) -> None:
    """Raise `ValueError` if `count` is over `limit`. `noun` is a plural noun for the message."""
    if count > limit:
        raise ValueError(f"{count:,} {noun} are more than the limit of {limit:,}")
