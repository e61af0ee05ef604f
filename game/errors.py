"""The error for problems that the user can fix, and functions that word its messages."""

import difflib
import re
from collections.abc import Collection

PLACEHOLDER = "\ufffd"
"""The character that is shown in place of one that cannot be shown."""

_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]"
)


class InputError(Exception):
    """Bad input, or a file that cannot be written. The message is complete and fit to show."""


def unknown(noun: str, name: str, known: Collection[str]) -> str:
    """Return a message that `name` is not a known `noun`, such as "kit".

    It suggests the closest of the `known` names, or lists them all if none is close.
    """
    close = difflib.get_close_matches(name[:100], list(known), n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(known)}"
    return f"unknown {noun} {name[:100]!r}; {hint}"


def check_choice(noun: str, name: str, known: Collection[str]) -> None:
    """Raise `ValueError` unless `name` is among the `known`."""
    if name not in known:
        raise ValueError(unknown(noun, name, known))


def printable(text: str) -> str:
    """Return `text` with a placeholder for each character that would affect the text around it.

    Those are the control characters, the line breaks, the codes that override the direction of a
    line, and whatever XML or UTF-8 cannot hold.
    """
    return _UNPRINTABLE.sub(PLACEHOLDER, text)
