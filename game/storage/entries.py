"""Opens teams from Drillyard or OpenNERO files, and finds the enemy teams that a level names."""

import contextlib
from pathlib import Path

from msgspec.structs import replace

from game.errors import InputError
from game.storage.decoding import reading
from game.storage.documents import MAX_BYTES
from game.storage.files import free_path, is_file
from game.storage.library import find_team
from game.storage.opennero import ImportedTeam, import_team
from game.storage.places import files_by_name
from game.storage.team_codes import MAX_CODE, holds_a_code, team_from_code
from game.storage.teams import load_team, save_team
from game.storage.text import read_utf8
from game.training.team import Rivals, Team, same_soldiers
from game.worlds.levels import ArenaLevel, Level
from game.worlds.pieces import SELF_PLAY


def open_any_team(path: Path) -> ImportedTeam:
    """Load a team file, a team code or an OpenNERO team, with notes on anything left out of it."""
    try:
        return ImportedTeam(load_team(path), [])
    except InputError:
        data = read_utf8(path, MAX_BYTES)
        if b"genomestart" not in data.lower() and _code_in(data) is None:
            raise
    return import_any(path)


def import_any(path: Path) -> ImportedTeam:
    """Load a file that holds a team code or an OpenNERO team."""
    if (code := _code_in(read_utf8(path, MAX_BYTES))) is None:
        return import_team(path)
    with reading(path):
        return ImportedTeam(team_from_code(code), [])


def _code_in(data: bytes) -> str | None:
    """Return a file's text if it holds a team code. In JSON, such text is only a team's name."""
    text = data[:MAX_CODE].decode(errors="replace")
    return text if not text.lstrip().startswith("{") and holds_a_code(text) else None


def rival_files(level: Level, path: Path) -> dict[str, Path]:
    """Return the file of each enemy team that the level at `path` names, keyed by that name.

    A file beside the level is preferred to a built-in or saved team of the same name.
    """
    found = {}
    for number, enemy in enumerate(level.enemy, 1):
        if enemy.team is not None and enemy.team != SELF_PLAY:
            with reading(f"{path}: enemy {number}, team"):
                found[enemy.team] = _file_of(enemy.team, path)
    with reading(f"{path}: against"):
        found |= {name: _file_of(name, path) for name in level.teams if name not in found}
    return found


def load_rivals(level: Level, path: Path) -> Rivals:
    """Return the soldiers of each enemy team that the level at `path` names, keyed by that name."""
    found = rival_files(level, path)
    with reading(f"{path}: an enemy's team"):
        return {name: open_any_team(file).team.fighters for name, file in found.items()}


def save_rivals_beside(level: ArenaLevel, rivals: Rivals, path: Path) -> ArenaLevel:
    """Make sure that a level will find its enemy teams once it is saved at `path`.

    If a team's name would not lead to the same soldiers from there, the team is written to a file
    beside `path`. Returns the level, changed to name those files.
    """
    copies = {}
    for name in sorted(rivals.keys() & set(level.teams)):
        with contextlib.suppress(InputError):
            found = open_any_team(_file_of(name, path)).team
            if same_soldiers(found.fighters, rivals[name]):
                continue
        copy = free_path(path.parent, Path(name).stem, ".json")
        save_team(Team.of(copy.stem, rivals[name]), copy)
        copies[name] = copy.name
    enemies = (replace(e, team=copies[e.team]) if e.team in copies else e for e in level.enemy)
    against = tuple(copies.get(name, name) for name in level.against)
    return level.changed(enemy=tuple(enemies), against=against)


def _file_of(team: str, level_path: Path) -> Path:
    """Return a team's file. One beside the level, in any letter case, comes before any other."""
    beside = level_path.parent / team
    alike = files_by_name(beside.parent, beside.suffix.lower()).get(beside.stem.lower())
    return beside if is_file(beside) else alike if alike and beside.suffix else find_team(team)
