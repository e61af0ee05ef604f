"""Errors that are the user's to fix."""

import difflib
import unicodedata
from collections.abc import Collection


class InputError(Exception):
    """Bad input, or a file that cannot be written. The message is complete and fit to show."""


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """A message about a `name` that is not among the `known`, with the nearest one if any."""
    close = difflib.get_close_matches(name[:100], list(known), n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(known)}"
    return f"unknown {what} {name[:100]!r}; {hint}"


def check_choice(what: str, name: str, known: Collection[str]) -> None:
    """Raise `ValueError` unless `name` is among the `known`."""
    if name not in known:
        raise ValueError(unknown(what, name, known))


def printable(text: str) -> str:
    """`text` with control characters, which a terminal would obey, shown as a placeholder."""
    return "".join(
        "\ufffd" if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text
    )
