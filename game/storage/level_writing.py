"""Writes a level file in the form that a person would type."""

import contextlib
import tomllib
from pathlib import Path
from typing import Any

import tomlkit

from game.errors import InputError
from game.storage.decoding import reading_toml
from game.storage.files import write_file
from game.storage.levels import level_from, level_table, load_level, upgrade_level
from game.storage.migrations import LEVEL_FORMAT
from game.storage.text import MEGABYTE, read_text
from game.storage.toml_editing import TomlEditor
from game.worlds.levels import ArenaLevel, BattleMap, DrillLevel, Level


def save_level(level: ArenaLevel, path: Path, original: Path | None = None) -> None:
    """Write a level as a person would: a table for each object, and each point on one line.

    If the level was edited from the file `original`, it keeps that file's comments and layout.
    """
    text = level_text(level)
    if original:
        with contextlib.suppress(InputError):  # it was deleted or damaged since it was opened
            text = _edited(original, level)
    write_file(path, text)


def level_text(level: Level) -> str:
    """Return the text of a new file for a level."""
    return tomlkit.dumps(_as_typed(level))


def _edited(original: Path, level: ArenaLevel) -> str:
    """Return the text of the file `original`, changed as little as possible to describe `level`."""
    editor, before = TomlEditor(read_text(original, MEGABYTE)), _as_typed(load_level(original))
    with reading_toml(original) as typed:
        upgrade_level(upgraded := dict(typed))
    with contextlib.suppress(ValueError):
        editor.change(typed, upgraded)
        editor.change({key: before[key] for key in before if key in upgraded}, _as_typed(level))
        written = tomllib.loads(text := editor.text())
        if level_from({key: written[key] for key in written if key != "mission"}) == level:
            return text
    # The layout cannot be kept, as when the file has both [[Wall]] and [[wall]] tables.
    return editor.rewritten(_as_typed(level))


def _as_typed(level: Level) -> dict[str, Any]:
    data: dict[str, Any] = {"format": LEVEL_FORMAT.version, "name": level.name}
    if isinstance(level, ArenaLevel):
        data["size"] = level.size
    data |= level_table(level)
    if isinstance(level, BattleMap):
        data["rules"] = level.rules
    if type(level) is DrillLevel:
        del data["scenario"]
    return {key: without_decimal_zeros(value) for key, value in data.items()}


def without_decimal_zeros(value: Any) -> Any:
    """Return `value` with whole floats turned into integers (400 for 400.0), at any depth."""
    if isinstance(value, dict):
        return {key: without_decimal_zeros(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(without_decimal_zeros, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value
