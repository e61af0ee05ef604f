"""Brings the player's saves over from the data folders that earlier releases used on Windows."""

import contextlib
import filecmp
import logging
import os
import sys
from pathlib import Path

import platformdirs
from filelock import FileLock

from game.errors import InputError
from game.storage import files
from game.storage.places import home, trash_folder

_log = logging.getLogger(__name__)

# Each Python from the Microsoft Store has such a private copy of the folder, under AppData\Local.
_STORE_HOMES = "Packages/PythonSoftwareFoundation.*/LocalCache/Local/drillyard"
# In these folders a file's name does not matter, so namesakes can sit side by side.
_COLLECTIONS = {"teams", "levels", "fighters", "replays", "captures", "exports", "rescued", "trash"}


def bring_saves_over() -> None:
    """Copy any file that an old data folder has, and that was not copied before, to the new one.

    The old folders are left as they are. If several have a file of which there can be only one,
    such as the settings, the newest is used and the others go to the trash.
    """
    if sys.platform != "win32" or os.environ.get("DRILLYARD_HOME"):
        return
    old_home = platformdirs.user_data_path("drillyard", False)
    try:
        if saves := _saves_in([old_home, *old_home.parent.glob(_STORE_HOMES)]):
            home().mkdir(parents=True, exist_ok=True)
            with FileLock(home() / "brought-over.lock"):
                _copy_new(saves)
    except (OSError, InputError) as error:
        _log.warning("Your earlier saves could not be brought over to %s: %s", home(), error)


def _saves_in(folders: list[Path]) -> list[tuple[Path, Path]]:
    """Return the path of each save, in full and from its data folder, newest first."""
    paths = [(path, path.relative_to(folder)) for folder in folders for path in folder.rglob("*")]
    saves = [
        (path, place)
        for path, place in paths
        if path.is_file() and path.suffix not in (".lock", ".tmp") and place.parts[0] != "logs"
    ]
    return sorted(saves, key=lambda save: -save[0].stat().st_mtime_ns)


def _copy_new(saves: list[tuple[Path, Path]]) -> None:
    """Copy the saves that are not on record, so that one that the player deletes stays deleted."""
    record = home() / "brought-over.txt"
    known = set(record.read_text("ascii", "replace").splitlines() if record.exists() else ())
    copied = 0
    for path, place in saves:
        # This leaves out the old folder, since a Store Python sees its private files in both.
        status = path.stat()
        entry = f"{place.as_posix()!a} {status.st_size} {status.st_mtime_ns}"
        if entry in known:
            continue
        try:
            _copy(path, place)
        except InputError as error:
            _log.warning("%s. The next start will try to bring it over again", error)
        else:
            files.append(record, f"{entry}\n")
            known.add(entry)
            copied += 1
    if copied:
        _log.warning("Your saves are now kept in %s. %d files were copied there", home(), copied)


def _copy(path: Path, place: Path) -> None:
    usual = target = home() / place
    if usual.exists():
        if filecmp.cmp(path, usual, shallow=False):
            return
        folder = usual.parent if place.parts[0] in _COLLECTIONS else trash_folder()
        target = files.free_path(folder, place.stem, place.suffix)
    files.copy(path, target)
    if target.parent != usual.parent:
        files.note_origin(target, usual)
    with contextlib.suppress(OSError):  # lists of saves are in order of date
        os.utime(target, ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))
