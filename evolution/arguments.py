"""Checks of the arguments that several parts of the library take."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache


def check_type(name: str, value: object, kind: type, example: str) -> None:
    """Raise `TypeError` unless the argument `name` is a `kind`. The message offers `example`."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, such as {example}, not {value!r:.60}")


def listed(names: Iterable[str]) -> tuple[str, ...]:
    """Return `names` as a tuple. Raises `TypeError` if it is one name, and not a list of them."""
    if isinstance(names, str) and len(names) > 1:
        raise TypeError(f"expected a list of names, such as [{names!r}], not one string")
    return tuple(names)


def distinct(noun: str, names: Iterable[str]) -> tuple[str, ...]:
    """Return `listed(names)`, once `check_distinct` has passed them."""
    check_distinct(noun, names := listed(names))
    return names


@lru_cache(maxsize=256)  # every child repeats its parent's names
def check_distinct(noun: str, names: tuple[str, ...]) -> None:
    """Raise `ValueError` if a name is repeated, and `TypeError` if one is not a string."""
    for name, count in Counter(names).items():
        check_type(f"each {noun}", name, str, "'turn'")
        if count > 1:
            raise ValueError(f"the {noun} {name!r:.99} is listed twice")
