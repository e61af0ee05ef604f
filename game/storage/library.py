"""The player's saved teams and the built-in teams, and moving a file to the trash.

A team's name is stored inside its file, and is never used as a path.
"""

import contextlib
import itertools
import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from game.bundle import bundled
from game.errors import InputError
from game.limits import MAX_NAME
from game.storage import files
from game.storage.places import file_named, files_by_name, files_in, home, trash_folder
from game.storage.teams import TeamSummary, load_team, save_team, summarise
from game.training.team import Team


class TeamListing(NamedTuple):
    """A file in a list of teams, with its `summary` or the `problem` that stops it opening."""

    path: Path
    saved_at: float
    summary: TeamSummary | None
    problem: str = ""


def teams_folder() -> Path:
    """Return the folder in which teams are saved."""
    return home() / "teams"


def list_teams(paths: list[Path]) -> list[TeamListing]:
    """Return a listing for each of the team files at `paths`, newest first."""
    found = []
    for path in paths:
        try:
            saved_at = path.stat().st_mtime
        except OSError:  # deleted since it was listed
            continue
        try:
            found.append(TeamListing(path, saved_at, summarise(path)))
        except InputError as error:
            found.append(TeamListing(path, saved_at, None, str(error).removeprefix(f"{path}: ")))
    return sorted(found, key=lambda entry: -entry.saved_at)


def saved_teams() -> list[TeamListing]:
    """Return a listing for each file in the teams folder, newest first."""
    return list_teams(files_in(teams_folder(), ".json"))


def saved_as(name: str) -> Path | None:
    """Return the file of the saved team with this name, in any letter case, or None."""
    return _by_name().get(name.casefold())


def free_name(name: str) -> str:
    """Return `name`, or if a saved team has it, the first free one of "Name (2)", "Name (3)"..."""
    taken, stem = _by_name(), re.sub(r" \(\d+\)$", "", name)
    endings = (f" ({number})" for number in itertools.count(2))
    numbered = (stem[: MAX_NAME - len(ending)] + ending for ending in endings)
    return next(each for each in itertools.chain([name], numbered) if each.casefold() not in taken)


def free_path(name: str) -> Path:
    """Return an unused path in the teams folder for a new team with this name."""
    return files.free_path(teams_folder(), name, ".json")


def add(team: Team) -> tuple[str, Path]:
    """Save a new team, with a number after its name if that is taken. Returns its name and file."""
    name = free_name(team.name)
    save_team(replace(team, name=name), path := free_path(name))
    return name, path


def amend(path: Path, change: Callable[[Team], Team]) -> None:
    """Make a small change, such as a plan or a rating, to a team's file as it is now."""
    with files.updating(path):
        save_team(change(load_team(path)), path)


def built_in_teams() -> dict[str, Path]:
    """Return the files of the teams that come with the game, by name."""
    return files_by_name(bundled("assets") / "teams", ".json")


def built_in_team(name: str) -> Team:
    """Load a team that comes with the game, ignoring any other file that has the same name."""
    return load_team(built_in_teams()[name])


def find_team(name: str) -> Path:
    """Return a team's file, given its path or the name of a built-in or saved team.

    Raises `InputError` if there is no such team.
    """
    if files.is_file(Path(name)):
        return Path(name)
    return file_named("team", name, _by_name(), built_in_teams())


def trash_path(name: str, suffix: str = ".json") -> Path:
    """Return an unused path in the trash folder."""
    return files.free_path(trash_folder(), name, suffix)


def discard(path: Path) -> Path:
    """Move a file to the trash folder, and return its new path."""
    files.move(path, target := trash_path(path.stem, path.suffix))
    files.note_origin(target, path)
    with contextlib.suppress(OSError):
        os.utime(target)  # the trash is listed by when things were put in it
    return target


def _by_name() -> dict[str, Path]:
    oldest_first = reversed(saved_teams())
    return {entry.summary.name.casefold(): entry.path for entry in oldest_first if entry.summary}
