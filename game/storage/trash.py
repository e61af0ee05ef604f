"""The trash: putting brains in it, listing it, bringing things back from it and emptying it.

Files that are replaced get there by way of `storage.files`, and deleted ones by `library.discard`.
"""

import contextlib
import os
from collections.abc import Iterable
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import msgspec

from game.errors import InputError, printable
from game.limits import MAX_NAME, RawName, Word
from game.names import safe_name
from game.storage import fighters, files, library, nemeses
from game.storage.documents import MAX_BYTES
from game.storage.json_parsing import parse_json
from game.storage.places import home, origin_note, trash_folder
from game.storage.teams import load_team, save_team
from game.storage.text import read_utf8
from game.training.team import Team
from game.training.trainers.duel.trainer import FighterPopulation

Brains = Team | FighterPopulation


class Kind(Enum):
    """What a file in the trash holds. Each value is the noun that the player sees."""

    SQUAD = "squad"
    FIGHTER = "fighter"
    NEMESIS = "nemesis"
    ARMS_RACE = "Arms race run"
    LEVEL = "level"
    REPLAY = "replay"
    OTHER = "file"


class TrashItem(NamedTuple):
    """A file in the trash. Only a squad's `listing` has a summary."""

    kind: Kind
    name: str
    listing: library.TeamListing
    size: int  # bytes
    origin: Path | None  # where the file used to be, if that is known


class FileLabel(msgspec.Struct):
    """The keys by which one of the game's JSON files says what it is."""

    kind: Word = ""
    name: RawName = ""
    weapon: Word = ""


_KINDS = {"fighter": Kind.FIGHTER, "nemesis": Kind.NEMESIS, "arms race": Kind.ARMS_RACE}
_KINDS_BY_SUFFIX = {".toml": Kind.LEVEL, ".replay": Kind.REPLAY}


def save_brains(brains: Brains, path: Path) -> None:
    """Write a team or a fighter."""
    if isinstance(brains, Team):
        save_team(brains, path)
    else:
        fighters.save_fighter(brains, path)


def put(brains: Brains) -> None:
    """Write a team or a fighter to a new file in the trash. Raises `InputError` if that fails."""
    save_brains(brains, path := library.trash_path(brains.name))
    _forget_origin(path)


def label_of(path: Path) -> FileLabel:
    """Return a JSON file's label. Any other file has a blank one."""
    with contextlib.suppress(InputError, ValueError, RecursionError):
        if path.suffix.lower() == ".json":
            label = parse_json(read_utf8(path, MAX_BYTES), FileLabel)
            return FileLabel(label.kind, label.name and safe_name(label.name), label.weapon)
    return FileLabel()


def contents() -> list[TrashItem]:
    """Return every file in the trash, most recently added first."""
    items = []
    for path in trash_folder().glob("[!.]*"):
        with contextlib.suppress(OSError):  # it has gone since it was listed
            if path.is_file():
                items.append(item_at(path))
    return sorted(items, key=lambda item: -item.listing.saved_at)


def item_at(path: Path) -> TrashItem:
    """Describe the file in the trash at `path`. Raises `OSError` if there is none."""
    status, origin = path.stat(), _origin_of(path)
    listing = library.TeamListing(path, status.st_mtime, None)
    if path.suffix.lower() == ".json":
        [listing] = library.list_teams([path]) or [listing]
    if listing.summary:
        return TrashItem(Kind.SQUAD, listing.summary.name, listing, status.st_size, origin)
    label, file_name = label_of(path), (origin or path).name
    kind = _KINDS.get(label.kind) or _KINDS_BY_SUFFIX.get(path.suffix.lower(), Kind.OTHER)
    kind = Kind.OTHER if file_name == "settings.toml" else kind
    name = printable((label.name or label.weapon)[:MAX_NAME] if label.kind in _KINDS else "")
    return TrashItem(kind, name or printable(file_name), listing, status.st_size, origin)


def restore(item: TrashItem) -> Path:
    """Take an item out of the trash, and return its new path. Raises `InputError` if that fails.

    A squad or a fighter joins the saved ones, and a squad is renamed if its name is taken. Anything
    else goes back where it was, and a file that has taken its place there goes to the trash.
    """
    source = item.listing.path
    if item.kind is Kind.SQUAD and library.saved_as(item.name):
        _, path = library.add(load_team(source))
    else:
        files.copy(source, path := _place_for(item))
    delete([item])
    return path


def delete(items: Iterable[TrashItem]) -> None:
    """Delete items for good. Raises `InputError` at the first that cannot be deleted."""
    for path in (item.listing.path for item in items):
        with files.cannot_be("deleted", path, OSError):
            path.unlink(missing_ok=True)
        _forget_origin(path)


def _place_for(item: TrashItem) -> Path:
    source = item.listing.path
    if item.kind is Kind.SQUAD:
        return library.free_path(item.name)
    if item.kind is Kind.FIGHTER:
        return fighters.new_fighter_path(item.name)
    if item.kind is Kind.NEMESIS:
        return nemeses.nemesis_path(nemeses.load_nemesis(source).weapon)
    if item.origin:
        with contextlib.suppress(InputError):  # its drive may have been unplugged, for example
            files.check_writable(item.origin)
            return item.origin
    return files.free_path(home() / "rescued", source.stem, source.suffix)


def _origin_of(path: Path) -> Path | None:
    with contextlib.suppress(OSError, ValueError):
        if (origin := Path(os.fsdecode(origin_note(path).read_bytes()))).is_absolute():
            return origin
    return None


def _forget_origin(path: Path) -> None:
    with contextlib.suppress(OSError):
        origin_note(path).unlink()
