"""Putting squads, fighters and nemeses in the trash folder, listing them and restoring them."""

import contextlib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from game.errors import InputError
from game.storage import fighters, files, library, nemeses
from game.storage.documents import MAX_BYTES
from game.storage.places import files_in
from game.storage.teams import load_team, save_team
from game.storage.text import read_text
from game.training.team import Team
from game.training.trainers.duel.trainer import FighterPopulation


class TrashItem(NamedTuple):
    """A squad, a fighter or a nemesis in the trash. Only a squad's `listing` has a summary."""

    kind: str
    name: str
    listing: library.TeamListing


class _Label(msgspec.Struct):
    kind: str
    name: str = ""
    weapon: str = ""


def put(brains: Team | FighterPopulation) -> None:
    """Write a team or a fighter to a new file in the trash. Raises `InputError` if that fails."""
    path = library.trash_path(brains.name)
    if isinstance(brains, Team):
        save_team(brains, path)
    else:
        fighters.save_fighter(brains, path)


def contents() -> list[TrashItem]:
    """Return the squads, fighters and nemeses in the trash, most recently added first."""
    found = []
    for entry in library.list_teams(files_in(library.trash_folder(), ".json")):
        if entry.summary:
            found.append(TrashItem("squad", entry.summary.name, entry))
            continue
        with contextlib.suppress(InputError, msgspec.DecodeError):
            label = msgspec.json.decode(read_text(entry.path, MAX_BYTES), type=_Label)
            if label.kind in ("fighter", "nemesis"):
                found.append(TrashItem(label.kind, label.name or label.weapon, entry))
    return found


def restore(item: TrashItem) -> Path:
    """Move an item from the trash back to its usual folder, and return its new path.

    A team is renamed if its name is taken. A nemesis replaces the current one, which goes to the
    trash. Raises `InputError` if the move fails.
    """
    source = item.listing.path
    if item.kind == "nemesis":
        library.keep_copy(path := nemeses.nemesis_path(nemeses.load_nemesis(source).weapon))
    elif item.kind == "fighter":
        path = fighters.new_fighter_path(item.name)
    else:
        path = library.free_path(name := library.free_name(item.name))
        if name != item.name:
            save_team(replace(load_team(source), name=name), source)
    files.move(source, path)
    return path
