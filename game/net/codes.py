"""Secret codes that a person reads out or types, such as an invite."""

import secrets

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # no two of these look alike


def new_code(groups: int, length: int) -> str:
    """Return a random code in `groups` of `length` letters. Each letter has about five bits."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(length)) for _ in range(groups))


def plain_code(typed: str) -> bytes:
    """Return a code without its case, blanks and hyphens, which nobody should have to get right."""
    return "".join(typed.casefold().replace("-", " ").split()).encode(errors="replace")
