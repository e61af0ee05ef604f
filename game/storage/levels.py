"""Level files: TOML that a player can type."""

from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from game.errors import InputError, unknown
from game.storage.decoding import convert, folded, folded_keys, read_toml, reading
from game.storage.files import file_stem, free_path, is_file, writing
from game.storage.places import bundled, files_in, home
from game.worlds.levels import Level

FORMAT = 1


def built_in_levels() -> dict[str, Path]:
    """The levels that come with the game, by name."""
    return {path.stem: path for path in files_in(bundled("levels"), ".toml")}


def built_in_level(name: str) -> Level:
    """A built-in level, even if a file of that name is at hand."""
    return load_level(built_in_levels()[name])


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


def load_level(name: str | Path, duel: bool = False) -> Level:
    """Read the level at a path, or the one that `find_level` finds. Few can take the `duel`."""
    path = name if isinstance(name, Path) else find_level(name)
    data = read_toml(path, FORMAT)
    data.pop("mission", None)  # the campaign reads that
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


def save_level(level: Level, path: Path) -> None:
    """Write a level as a person would: a table for each piece, and each point on one line."""
    data = {"format": FORMAT, "size": level.size} | msgspec.to_builtins(level)
    data = {"format": FORMAT, "name": level.name} | data
    plain: dict[str, Any] = {}
    tables = []
    for key, value in data.items():
        if isinstance(value, dict):
            tables.append(f"[{key}]\n{_lines(value)}")
        elif key in level.layout():
            tables += [f"[[{key}]]\n{_lines(piece)}" for piece in value]
        else:
            plain[key] = value
    with writing(path) as file:
        file.write("\n".join([_lines(plain), *tables]))


def _lines(table: dict[str, Any]) -> str:
    return "".join(f"{key} = {_value(value)}\n" for key, value in table.items())


def _value(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    whole = isinstance(value, float) and value.is_integer()
    return tomli_w.dumps({"a": value}).removeprefix("a = ").rstrip("\n").removesuffix(".0" * whole)
