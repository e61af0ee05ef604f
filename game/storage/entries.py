"""Opens a team from whatever kind of file it is in."""

import re
from pathlib import Path

from game.arena.level import SELF_PLAY, Level
from game.errors import InputError
from game.scenarios.team import Rivals
from game.storage.decoding import reading
from game.storage.files import is_file, read_text
from game.storage.library import find_team
from game.storage.opennero import Imported, import_team
from game.storage.teams import MAX_BYTES, load_team


def open_any_team(path: Path) -> Imported:
    """A Drillyard team, or an OpenNERO one."""
    try:
        return Imported(load_team(path), [])
    except InputError:
        if not re.search(r"(?i)genomestart", read_text(path, MAX_BYTES)):
            raise
    return import_team(path)


def load_rivals(level: Level, path: Path) -> Rivals:
    """The enemy teams of the level at `path`. A file beside it comes before a team's name."""
    rivals = {}
    for number, enemy in enumerate(level.enemy, 1):
        if enemy.team is not None and enemy.team != SELF_PLAY:
            with reading(f"{path}: enemy {number}, team"):
                beside = path.parent / enemy.team
                file = beside if is_file(beside) else find_team(enemy.team)
                rivals[enemy.team] = open_any_team(file).team.genomes
    return rivals
