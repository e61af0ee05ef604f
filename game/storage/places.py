"""Finds the player's data folder, and files by name."""

import hashlib
import itertools
import logging
import os
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import platformdirs

import evolution
from game.bundle import bundled
from game.errors import InputError, unknown

_log = logging.getLogger(__name__)


def home() -> Path:
    """Return the player's data folder, which may not exist yet. `DRILLYARD_HOME` overrides it."""
    chosen = os.environ.get("DRILLYARD_HOME") or usual_home()
    # Path.expanduser raises an error if the user has no home folder.
    return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111


def usual_home() -> Path:
    """Return the data folder that is used on this system unless `DRILLYARD_HOME` is set."""
    if sys.platform == "win32":
        # Windows redirects what a Python from the Microsoft Store writes under AppData, into a
        # private folder that other programs do not see, and that is deleted with that Python.
        return Path("~", "Saved Games", "Drillyard")
    return platformdirs.user_data_path("drillyard")


def trash_folder() -> Path:
    """Return the folder that deleted and replaced files go to."""
    return home() / "trash"


def origin_note(trashed: Path) -> Path:
    """Return the path of the note that says where a file in the trash came from."""
    return home() / "trash-origins" / f"{trashed.name}.txt"


def files_in(folder: Path, suffix: str) -> list[Path]:
    """Return a folder's non-hidden files that have `suffix` in any letter case, sorted by name.

    A `.gz` may follow the suffix. The list is empty if the folder is missing or cannot be read.
    """
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return []
    return [path for path in paths if _unzipped(path).suffix == suffix and path.name[0] != "."]


def files_by_name(folder: Path, suffix: str) -> dict[str, Path]:
    """Return the result of `files_in`, keyed by file name in lower case and without the suffix."""
    return {_unzipped(path).stem: path for path in files_in(folder, suffix)}


def _unzipped(path: Path) -> Path:
    """Return a file's name in lower case, and without any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz"))


def file_named(
    kind: str, name: str, own: dict[str, Path], built_in: dict[str, Path], also: Iterable[str] = ()
) -> Path:
    """Return the built-in file of that name, or else the player's own.

    Raises `InputError` if there is neither. Its message calls the file a `kind`, such as "team",
    and suggests names from `built_in`, `own` and `also`.
    """
    ours, theirs = (
        files.get(name.lower()) or files.get(name.casefold()) for files in (built_in, own)
    )
    if ours and theirs:
        _log.warning("%s is the built-in %s. For your own, give its path: %s", name, kind, theirs)
    if found := ours or theirs:
        return found
    known = dict.fromkeys([*also, *built_in, *own])
    raise InputError(f"{name}: no such file, and {unknown(kind, name, known)}")


@cache
def fingerprint() -> str:
    """Return a hash of all the code and data that a result can depend on, ignoring line ends."""
    code = Path(evolution.__file__).parent, Path(__file__).parents[1]
    paths = {path for folder in code for path in folder.rglob("*.py")}
    for name, suffix in itertools.product(("levels", "assets"), ("toml", "json")):
        paths.update(bundled(name).rglob(f"*.{suffix}"))
    texts = sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in paths)
    return hashlib.blake2b(b"".join(texts), digest_size=8).hexdigest()
