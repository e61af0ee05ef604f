"""Range checks for the fields of settings dataclasses."""

from dataclasses import field, fields
from numbers import Integral
from typing import Any, TypeVar

Number = TypeVar("Number", int, float)


def bounded(default: Number, low: float, high: float) -> Number:
    """Declare a dataclass field that `check_bounds` holds to `low <= value <= high`."""
    return field(default=default, metadata={"bounds": (low, high)})


def check_bounds(settings: Any) -> None:
    """Raise `ValueError` if a `bounded` field of the dataclass `settings` is out of range.

    A field that is declared as an `int` must also hold an integer.
    """
    for setting in fields(settings):
        if "bounds" in setting.metadata:
            value = getattr(settings, setting.name)
            check_range(setting.name, value, *setting.metadata["bounds"])
            if setting.type is int and not isinstance(value, Integral):
                raise ValueError(f"{setting.name} must be an integer, not {value}")


def check_range(name: str, value: float, low: float, high: float) -> None:
    """Raise `ValueError` unless `low <= value <= high`. NaN always fails."""
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low:,} to {high:,}, not {value}")
