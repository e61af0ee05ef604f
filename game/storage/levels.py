"""Level files: TOML that a player can type."""

import re
import tomllib
from pathlib import Path
from typing import Any

from game.arena.level import Level
from game.errors import InputError, unknown
from game.storage.decoding import check_format, convert, folded, folded_keys, reading
from game.storage.files import MEGABYTE, is_file, read_text
from game.storage.places import bundled, files_in, home

FORMAT = 1
MAX_BYTES = MEGABYTE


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


def load_level(name: str | Path) -> Level:
    """Read the level at a path, or the one that `find_level` finds."""
    path = name if isinstance(name, Path) else find_level(name)
    text = read_text(path, MAX_BYTES)
    with reading(path):
        data = folded_keys(_parse(text))
        check_format(data.pop("format", FORMAT), FORMAT)
        return level_from({"name": path.stem, **data})


def level_from(data: dict[str, Any]) -> Level:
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
    return convert(data, Level)


def _parse(text: str) -> dict[str, Any]:
    # Web pages and word processors indent with no-break spaces, which TOML forbids.
    text = re.sub(r"(?m)^[^\n\"'#]+", lambda code: code[0].replace("\xa0", " "), text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        where = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(where[1]) - 1].strip() if where else ""
        hint = "; use straight quotes" if re.search("[\u2018\u2019\u201c\u201d]", line) else ""
        quoted = f": {line[:80]!r}" if line else ""
        raise ValueError(f"not valid TOML: {error}{quoted}{hint}") from None
