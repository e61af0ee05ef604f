"""Range checks for the fields of settings dataclasses."""

from dataclasses import field, fields
from typing import Any, TypeVar

Number = TypeVar("Number", int, float)


def bounded(default: Number, low: float, high: float) -> Number:
    """Declare a dataclass field that `check_bounds` holds to `low <= value <= high`."""
    return field(default=default, metadata={"bounds": (low, high)})


def check_bounds(settings: Any) -> None:
    """Raise `ValueError` if a `bounded` field of the dataclass `settings` is out of range."""
    for setting in fields(settings):
        if "bounds" in setting.metadata:
            check_range(setting.name, getattr(settings, setting.name), *setting.metadata["bounds"])


def check_range(name: str, value: float, low: float, high: float) -> None:
    """Raise `ValueError` unless `low <= value <= high`. NaN always fails."""
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low:,} to {high:,}, not {value}")
