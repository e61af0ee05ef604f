"""Level files: TOML that a player can type."""

from pathlib import Path
from typing import Any

from game.arena.level import Level
from game.errors import InputError, unknown
from game.storage.decoding import convert, folded, folded_keys, read_toml, reading
from game.storage.files import is_file
from game.storage.places import bundled, files_in, home

FORMAT = 1


def built_in_levels() -> dict[str, Path]:
    """The levels that come with the game, by name."""
    return {path.stem: path for path in files_in(bundled("levels"), ".toml")}


def built_in_level(name: str) -> Level:
    """A built-in level, even if a file of that name is at hand."""
    return load_level(built_in_levels()[name])


def own_levels() -> list[Path]:
    """The files in the player's `levels` folder."""
    return files_in(home() / "levels", ".toml")


def find_level(name: str) -> Path:
    """The file that a path, or the name of a built-in or the player's own level, stands for."""
    if is_file(Path(name)):
        return Path(name)
    known = {path.stem.lower(): path for path in own_levels()} | built_in_levels()
    if name.lower() not in known:
        raise InputError(f"{name}: no such file, and {unknown('level', name, known)}")
    return known[name.lower()]


def load_level(name: str | Path, duel: bool = False) -> Level:
    """Read the level at a path, or the one that `find_level` finds. Few can take the `duel`."""
    path = name if isinstance(name, Path) else find_level(name)
    data = read_toml(path, FORMAT)
    with reading(path):
        return level_from({"name": path.stem, **data}, duel)


def level_from(data: dict[str, Any], duel: bool = False) -> Level:
    """The level that a parsed table describes."""
    data = folded_keys(data)
    for key in ("scenario", "rules"):
        if isinstance(data.get(key), str):
            data[key] = folded(data[key]).replace("_", "-")
    if isinstance(data.get("goal"), dict):
        goal = data["goal"] = folded_keys(data["goal"])
        skills = goal.get("skills", [])
        skills = skills if isinstance(skills, list) else [skills]
        goal["skills"] = [folded(skill) if isinstance(skill, str) else skill for skill in skills]
    level = convert(data, Level)
    if level.scenario == "duel" and not duel:
        raise ValueError(
            "the duel is for fighters, not squads: see the `duel` and `train` commands"
        )
    return level
