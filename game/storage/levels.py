"""Level files: TOML that a player can type."""

import math
from pathlib import Path
from typing import Any, cast

import msgspec
import tomlkit
from msgspec.structs import replace

from game.bundle import bundled
from game.errors import check_choice, printable
from game.storage.decoding import convert, folded, folded_keys, reading, reading_toml
from game.storage.files import free_path, is_file, write_file
from game.storage.places import file_named, files_by_name, files_in, home
from game.worlds.levels import (
    NO_LEVERS,
    SCENARIOS,
    STAND_IN_SHAPE,
    ArenaLevel,
    DrillLevel,
    DuelLevel,
    Level,
)
from game.worlds.pieces import SELF_PLAY

FORMAT = 2
_SINCE_FORMAT_2 = {*NO_LEVERS, "with", "friendly_fire", "closing", "crate", "pit", "against"}
# Format 1 lets any scenario have any other's keys, so long as they could make no difference.
_IGNORED_KEYS = {"size", "rewards", "stand_in", "bot_speed"}
# Fight, Flight and the duel have no arena, so they accept its keys only with these values.
_OPEN_GROUND: dict[str, object] = {"rules": "drill", "lifetime": 10, "goal": None}
_OPEN_GROUND |= {pieces: [] for pieces in ("spawn", "flag", "point", "enemy", "wall")}


def built_in_levels() -> dict[str, Path]:
    """The levels that come with the game, by name."""
    return files_by_name(bundled("levels"), ".toml")


def built_in_level(name: str) -> Level:
    """A built-in level, even if a file of that name is at hand."""
    return load_level(built_in_levels()[name])


def built_in_arena(name: str) -> ArenaLevel:
    """A built-in drill or map, for code that needs its pieces."""
    return cast(ArenaLevel, built_in_level(name))


def levels_folder() -> Path:
    """The folder for the player's own levels."""
    return home() / "levels"


def own_levels() -> list[Path]:
    """The player's own level files."""
    return files_in(levels_folder(), ".toml")


def new_level_path(name: str) -> Path:
    """An unused path for a player's level, which no built-in level's name would hide."""
    return free_path(levels_folder(), name, ".toml", built_in_levels())


def find_level(name: str) -> Path:
    """The file that a path, or the name of a built-in or the player's own level, stands for."""
    if is_file(Path(name)):
        return Path(name)
    return file_named("level", name, files_by_name(levels_folder(), ".toml"), built_in_levels())


def load_level(name: str | Path) -> Level:
    """Read the squad's level at a path, or the one that `find_level` finds."""
    path = name if isinstance(name, Path) else find_level(name)
    level = load_any_level(path)
    with reading(path):
        return _for_squads(level)


def load_any_level(path: Path) -> Level | DuelLevel:
    """Read a level of any scenario, the duel included."""
    with reading_toml(path, FORMAT) as data:
        data.pop("mission", None)  # the campaign reads that
        level = _decode({"name": printable(path.stem), **data})
    if not isinstance(level, ArenaLevel):
        return level
    enemies = (
        replace(each, team=SELF_PLAY) if folded(each.team or "") == SELF_PLAY else each
        for each in level.enemy
    )
    return level.changed(enemy=tuple(enemies))


def level_from(data: dict[str, Any]) -> Level:
    """The squad's level that a parsed table describes."""
    return _for_squads(_decode(data))


def _for_squads(level: Level | DuelLevel) -> Level:
    if isinstance(level, DuelLevel):
        raise ValueError(
            "the duel is for fighters, not squads: see the `duel` and `train` commands"
        )
    return level


def _decode(data: dict[str, Any]) -> Level | DuelLevel:
    data = folded_keys(data)
    for key in ("scenario", "rules"):
        if isinstance(data.get(key), str):
            data[key] = folded(data[key]).replace("_", "-")
    if isinstance(data.get("goal"), dict):
        goal = data["goal"] = folded_keys(data["goal"])
        goal["skills"] = _names(goal.get("skills", []))
    data |= {key: _names(data[key]) for key in ("with", "without") if key in data}
    if isinstance(data.get("against"), str):
        data["against"] = [data["against"]]
    check_choice("scenario", scenario := str(data.pop("scenario", "drill")), SCENARIOS)
    kind = SCENARIOS[scenario]
    if issubclass(kind, ArenaLevel):
        if data.get("bot_speed") is not None:
            raise ValueError("bot_speed is only for Fight or Flight")
    elif any(data.pop(key, value) != value for key, value in _OPEN_GROUND.items()):
        raise ValueError(
            f"{scenario} is played on open ground by the paper's rules, "
            "so it takes no objects, goal, rules or lifetime"
        )
    for key in _IGNORED_KEYS.difference(kind.__struct_fields__):
        data.pop(key, None)
    return convert(data, kind)


def _names(value: object) -> list[object]:
    """A list of names in any letter case, or one alone."""
    names = value if isinstance(value, list) else [value]
    return [folded(name) if isinstance(name, str) else name for name in names]


def save_level(level: ArenaLevel, path: Path) -> None:
    """Write a level as a person would: a table for each piece, and each point on one line."""
    keys = msgspec.to_builtins(level)
    newer = _SINCE_FORMAT_2 & keys.keys() or level.rule_set.tactical
    newer = newer or (level.goal is not None and "hold_fire" in level.goal.skills)
    newer = newer or len(level.stand_in) > math.prod(STAND_IN_SHAPE)  # a newer kind
    oldest = FORMAT if newer else 1  # that can hold it
    data = {"format": oldest, "name": level.name, "size": level.size} | keys
    if type(level) is DrillLevel:
        del data["scenario"]
    write_file(path, tomlkit.dumps(_as_typed(data)))


def _as_typed(value: Any) -> Any:
    """`value` with 400 in place of 400.0, at any depth."""
    if isinstance(value, dict):
        return {key: _as_typed(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_typed, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value
