"""Reading `--set` and `--reward`, and putting their numbers into settings."""

import dataclasses
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from game.errors import InputError, unknown
from game.storage.decoding import folded, typing_hint

Settings = TypeVar("Settings")


def assignments(option: str, texts: Iterable[str], names: Collection[str]) -> dict[str, float]:
    """Parse each `NAME=NUMBER` given to `option`. Raises `InputError` for a bad name or number."""
    values = {}
    for text in texts:
        name, equals, number = text.partition("=")
        if not equals:
            raise InputError(f"{option} {text}: expected NAME=NUMBER")
        if folded(name) not in names:
            raise InputError(f"{option} {text}: {unknown('name', folded(name), names)}")
        try:
            values[folded(name)] = float(number)
        except ValueError:
            cause = f"{number!r} is not a number{typing_hint(text)}"
            raise InputError(f"{option} {text}: {cause}") from None
    return values


def setting_names(settings: Any) -> Iterator[str]:
    """Yield the name of each setting in a dataclass, including those in nested dataclasses."""
    for field in dataclasses.fields(settings):
        value = getattr(settings, field.name)
        yield from setting_names(value) if dataclasses.is_dataclass(value) else [field.name]


def with_settings(settings: Settings, values: Mapping[str, float]) -> Settings:
    """Return a copy of a settings dataclass with `values` applied by name, at any depth.

    Names that it lacks are ignored. Raises `ValueError` for a value that does not suit its setting.
    """
    current: Any = settings
    changes: dict[str, Any] = {}
    for field in dataclasses.fields(current):
        if dataclasses.is_dataclass(value := getattr(current, field.name)):
            changes[field.name] = with_settings(value, values)
        elif field.name in values:
            new: Any = values[field.name]
            if field.type is int and not new.is_integer():
                raise ValueError(f"{field.name} must be a whole number, not {new}")
            if field.type is bool and new not in (0, 1):
                raise ValueError(f"{field.name} must be 0 or 1, not {new:g}")
            changes[field.name] = field.type(new) if field.type in (int, bool) else new
    changed: Settings = dataclasses.replace(current, **changes)
    return changed
