"""Finding and loading level files, which are TOML that a player can write by hand."""

from pathlib import Path
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from game.bundle import bundled
from game.errors import check_choice
from game.storage.decoding import convert, folded, folded_keys, reading, reading_toml
from game.storage.files import free_path, is_file
from game.storage.migrations import LEVEL_FORMAT
from game.storage.places import file_named, files_by_name, files_in, home
from game.worlds.levels import (
    SCENARIOS,
    ArenaLevel,
    BattleMap,
    DuelLevel,
    Level,
)
from game.worlds.pieces import SELF_PLAY

_ONLY_IN_ARENAS = {"rules", "lifetime", "goal", "spawn", "flag", "point", "enemy", "wall"}


def built_in_levels() -> dict[str, Path]:
    """Return the files of the levels that come with the game, by name."""
    return files_by_name(bundled("levels"), ".toml")


def built_in_level(name: str) -> Level:
    """Load a built-in level, ignoring any other file that has the same name."""
    return load_level(built_in_levels()[name])


def built_in_arena(name: str) -> ArenaLevel:
    """Load a built-in drill or map as an `ArenaLevel`, for code that needs its walls or flags."""
    return cast(ArenaLevel, built_in_level(name))


def built_in_map(name: str) -> BattleMap:
    """Load a built-in battle map."""
    return cast(BattleMap, built_in_level(name))


def levels_folder() -> Path:
    """Return the folder for the player's own levels."""
    return home() / "levels"


def own_levels() -> list[Path]:
    """Return the player's own level files."""
    return files_in(levels_folder(), ".toml")


def new_level_path(name: str) -> Path:
    """Return an unused path for a player's level, avoiding the names of the built-in levels."""
    return free_path(levels_folder(), name, ".toml", built_in_levels())


def find_level(name: str) -> Path:
    """Return a level's file, given its path or the name of a built-in or player's level.

    Raises `InputError` if there is no such level.
    """
    if is_file(Path(name)):
        return Path(name)
    return file_named("level", name, files_by_name(levels_folder(), ".toml"), built_in_levels())


def load_level(name: str | Path) -> Level:
    """Load a level by path or by name. Raises `InputError` for a bad file or a duel level."""
    path = name if isinstance(name, Path) else find_level(name)
    level = load_any_level(path)
    with reading(path):
        return _for_squads(level)


def load_any_level(path: Path) -> Level | DuelLevel:
    """Read a level of any scenario, the duel included."""
    with reading_toml(path) as data:
        data.pop("mission", None)  # `storage.campaign` reads this table
        level = _decode({"name": path.stem, **data})
    if not isinstance(level, ArenaLevel):
        return level
    enemies = (
        replace(each, team=SELF_PLAY) if folded(each.team or "") == SELF_PLAY else each
        for each in level.enemy
    )
    return level.changed(enemy=tuple(enemies))


def level_from(data: dict[str, Any]) -> Level:
    """Return the level that a parsed table describes. A duel level raises `ValueError`."""
    return _for_squads(_decode(data))


def _for_squads(level: Level | DuelLevel) -> Level:
    if isinstance(level, DuelLevel):
        raise ValueError(
            "the duel is for fighters, not squads: see the `duel` and `train` commands"
        )
    return level


def level_table(level: Level) -> dict[str, Any]:
    """Return a level as the table that a file stores. `level_from` does the reverse."""
    return {"format": LEVEL_FORMAT.version, **msgspec.to_builtins(level)}


def upgrade_level(data: dict[str, Any]) -> None:
    """Upgrade a level's table in place to the current version, and normalise its spelling."""
    tidy = folded_keys(data)
    for key in ("scenario", "rules"):
        if isinstance(tidy.get(key), str):
            tidy[key] = folded(tidy[key]).replace("_", "-")
    LEVEL_FORMAT.upgrade(tidy, tidy.get("format", 1))
    data.clear()
    data |= tidy | {"format": LEVEL_FORMAT.version}


def _decode(data: dict[str, Any]) -> Level | DuelLevel:
    upgrade_level(data := dict(data))
    del data["format"]
    if isinstance(data.get("goal"), dict):
        goal = data["goal"] = folded_keys(data["goal"])
        goal["skills"] = _names(goal.get("skills", []))
    data |= {key: _names(data[key]) for key in ("with", "without") if key in data}
    if isinstance(data.get("against"), str):
        data["against"] = [data["against"]]
    check_choice("scenario", scenario := str(data.pop("scenario", "drill")), SCENARIOS)
    kind = SCENARIOS[scenario]
    if issubclass(kind, ArenaLevel) and "bot_speed" in data:
        raise ValueError("bot_speed is only for Fight or Flight")
    if not issubclass(kind, ArenaLevel) and data.keys() & _ONLY_IN_ARENAS:
        raise ValueError(
            f"{scenario} is played on open ground by the paper's rules, "
            "so it takes no objects, goal, rules or lifetime"
        )
    return convert(data, kind)


def _names(value: object) -> list[object]:
    """Return a list of names normalised by `folded`, given either a list or a single name."""
    names = value if isinstance(value, list) else [value]
    return [folded(name) if isinstance(name, str) else name for name in names]
