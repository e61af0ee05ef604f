"""Parses JSON within a limit on its size, so that a bad file is refused quickly."""

from typing import TypeVar

import msgspec

T = TypeVar("T")
MEGABYTE = 2**20


def check_size(noun: str, size: int, limit: int) -> None:
    """Raise `ValueError` if `size` is over `limit`. Both are in bytes."""
    if size > limit:
        raise ValueError(f"{noun} is larger than the limit of {limit // MEGABYTE} MB")


def parsed(noun: str, text: str | bytes | msgspec.Raw, kind: type[T], limit: int) -> T:
    """Return the JSON `text` as a `kind`. Raises `ValueError`, with `noun` in its message."""
    check_size(noun, len(text), limit)
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise ValueError(f"{noun} is not valid: {error!s:.200}") from None
    except RecursionError:
        raise ValueError(f"{noun} is nested too deeply") from None
