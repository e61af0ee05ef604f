"""A file format as a chain of steps, each of which upgrades a file by one version."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import msgspec

T = TypeVar("T")

Keys = dict[str, Any]
"""The top-level keys of a file. In a JSON file, each value stays unparsed until it is needed."""


class Format(NamedTuple):
    """A kind of file and its versions. `steps[n]` upgrades version `n + 1` to `n + 2`, in place."""

    kind: str  # the value of "kind" in a JSON file
    noun: str  # what error messages call such a file
    steps: tuple[Callable[[Keys], None], ...]

    @property
    def version(self) -> int:
        """The current version, which is the only one that the game writes."""
        return len(self.steps) + 1

    def check(self, version: object) -> int:
        """Return a file's version, or raise `ValueError` if this release does not know it."""
        if type(version) is not int or version < 1:
            hint = "; leave out the quotes" if isinstance(version, str) else ""
            raise ValueError(f"format must be a whole number from 1 up, not {version!r:.40}{hint}")
        if version > self.version:
            raise ValueError(
                f"format {version} is from a newer Drillyard; "
                f"this one reads up to format {self.version}"
            )
        return version

    def upgrade(self, keys: Keys, version: object) -> None:
        """Upgrade a file's keys in place, from `version` to the current version."""
        for step in self.steps[self.check(version) - 1 :]:
            step(keys)


def unchanged(keys: Keys) -> None:
    """Do nothing. This is the upgrade step to a version that only added optional keys."""


def parsed(keys: Keys, key: str, kind: type[T], default: T) -> T:
    """Return a JSON file's value for `key` as a `kind`, or `default` if the key is missing.

    Raises `ValueError` if the value has another type.
    """
    if key not in keys:
        return default
    try:
        return msgspec.json.decode(msgspec.json.encode(keys[key]), type=kind)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        raise msgspec.ValidationError(f"{cause} - at `$.{key}{place or '`'}") from None
