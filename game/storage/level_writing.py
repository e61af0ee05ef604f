"""Writes a level file in the form that a person would type."""

from pathlib import Path
from typing import Any

import tomlkit

from game.storage.files import write_file
from game.storage.levels import level_table
from game.storage.migrations import LEVEL_FORMAT
from game.worlds.levels import (
    ArenaLevel,
    BattleMap,
    DrillLevel,
)


def save_level(level: ArenaLevel, path: Path) -> None:
    """Write a level as a person would: a table for each object, and each point on one line."""
    data = {"format": LEVEL_FORMAT.version, "name": level.name, "size": level.size} | level_table(
        level
    )
    if isinstance(level, BattleMap):
        data["rules"] = level.rules
    if type(level) is DrillLevel:
        del data["scenario"]
    write_file(path, tomlkit.dumps(_without_decimal_zeros(data)))


def _without_decimal_zeros(value: Any) -> Any:
    """Return `value` with whole floats turned into integers (400 for 400.0), at any depth."""
    if isinstance(value, dict):
        return {key: _without_decimal_zeros(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_without_decimal_zeros, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value
