"""Level files: TOML that a player can type."""

from pathlib import Path
from typing import Any, cast

import msgspec
import tomlkit

from game.errors import InputError, check_choice, unknown
from game.storage.decoding import convert, folded, folded_keys, read_toml, reading
from game.storage.files import file_stem, free_path, is_file, writing
from game.storage.places import bundled, files_in, home
from game.worlds.levels import SCENARIOS, ArenaLevel, DrillLevel, DuelLevel, Level

FORMAT = 1
# The values of each key that a scenario without it still accepts. Where none is listed, any.
_IDLE_VALUES: dict[str, list[object]] = {
    **{key: [[], ()] for key in ("spawn", "flag", "point", "enemy", "wall")},
    "goal": [None],
    "rules": ["drill"],
    "lifetime": [10],
    "bot_speed": [None],
    "size": [],
    "rewards": [],
    "stand_in": [],
}


def built_in_levels() -> dict[str, Path]:
    """The levels that come with the game, by name."""
    return {path.stem: path for path in files_in(bundled("levels"), ".toml")}


def built_in_level(name: str) -> Level:
    """A built-in level, even if a file of that name is at hand."""
    return load_level(built_in_levels()[name])


def built_in_arena(name: str) -> ArenaLevel:
    """A built-in drill or map, for code that needs its pieces."""
    return cast(ArenaLevel, built_in_level(name))


def levels_folder() -> Path:
    """Where the player's own are kept."""
    return home() / "levels"


def own_levels() -> list[Path]:
    """The files there."""
    return files_in(levels_folder(), ".toml")


def new_level_path(name: str) -> Path:
    """A free file there, which no built-in level's name would hide."""
    hidden = file_stem(name) in built_in_levels()
    return free_path(levels_folder(), f"my {name}" if hidden else name, ".toml")


def find_level(name: str) -> Path:
    """The file that a path, or the name of a built-in or the player's own level, stands for."""
    if is_file(Path(name)):
        return Path(name)
    known = {path.stem.lower(): path for path in own_levels()} | built_in_levels()
    if name.lower() not in known:
        raise InputError(f"{name}: no such file, and {unknown('level', name, known)}")
    return known[name.lower()]


def load_level(name: str | Path) -> Level:
    """Read the squad's level at a path, or the one that `find_level` finds."""
    path = name if isinstance(name, Path) else find_level(name)
    level = load_any_level(path)
    with reading(path):
        return _for_squads(level)


def load_any_level(path: Path) -> Level | DuelLevel:
    """Read a level of any scenario, the duel included."""
    data = read_toml(path, FORMAT)
    data.pop("mission", None)  # the campaign reads that
    with reading(path):
        return _decode({"name": path.stem, **data})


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
        skills = goal.get("skills", [])
        skills = skills if isinstance(skills, list) else [skills]
        goal["skills"] = [folded(skill) if isinstance(skill, str) else skill for skill in skills]
    check_choice("scenario", scenario := str(data.pop("scenario", "drill")), SCENARIOS)
    kind = SCENARIOS[scenario]
    # Format 1 lets any scenario have any other's keys, so long as they could make no difference.
    for key in (data.keys() & _IDLE_VALUES.keys()) - set(kind.__struct_fields__):
        if data.pop(key) not in _IDLE_VALUES[key] and _IDLE_VALUES[key]:
            if issubclass(kind, ArenaLevel):
                raise ValueError("bot_speed is only for Fight or Flight")
            if key != "bot_speed":
                raise ValueError(
                    f"{scenario} is played on open ground by the paper's rules, "
                    "so it takes no objects, goal, rules or lifetime"
                )
    return convert(data, kind)


def save_level(level: ArenaLevel, path: Path) -> None:
    """Write a level as a person would: a table for each piece, and each point on one line."""
    data = {"format": FORMAT, "name": level.name, "size": level.size} | msgspec.to_builtins(level)
    if isinstance(level, DrillLevel):
        del data["scenario"]
    with writing(path) as file:
        file.write(tomlkit.dumps(_as_typed(data)))


def _as_typed(value: Any) -> Any:
    """With 400 for 400.0, at any depth."""
    if isinstance(value, dict):
        return {key: _as_typed(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_typed, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value
