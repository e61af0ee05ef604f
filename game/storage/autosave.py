"""Backup copies of unsaved training. A copy is left behind only if the game crashes."""

import contextlib
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from game.errors import InputError
from game.storage import fighters, files, library, trash
from game.storage.places import files_in, home
from game.storage.trash import Brains

AUTOSAVE_SECONDS = 10.0


def _folder() -> Path:
    return home() / "autosave"


def _lock_of(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)


def recoverable() -> list[library.TeamListing]:
    """Return the squads' autosaves left by games that did not close normally, newest first."""
    return library.list_teams([path for path in _orphans() if not _holds_fighter(path)])


def recover_fighters() -> list[str]:
    """Add any fighters that a crash left unsaved to the saved fighters, and return their names."""
    names = []
    for path in filter(_holds_fighter, _orphans()):
        with contextlib.suppress(InputError):  # it stays where it is, for the next start
            name = fighters.load_fighter(path).name
            files.move(path, fighters.new_fighter_path(name))
            _delete(path)
            names.append(name)
    return names


def _holds_fighter(path: Path) -> bool:
    return trash.label_of(path).kind == "fighter"


def _orphans() -> list[Path]:
    orphans = []
    for path in files_in(_folder(), ".json"):
        try:
            with _lock_of(path):
                orphans.append(path)
        except TimeoutError:  # the game that writes this autosave is still running
            continue
        except OSError:  # a read-only folder, where no game can be saving
            orphans.append(path)
    return orphans


def discard(path: Path) -> None:
    """Move an autosave to the trash. Raises `InputError` if that fails."""
    library.discard(path)
    _delete(path)


def _delete(path: Path) -> None:
    for file in (path, path.with_suffix(".lock")):
        with contextlib.suppress(OSError):
            file.unlink()


class Autosave:
    """The autosave file of one squad or fighter, which is written on a background thread.

    The file has a lock, which the operating system releases if the game crashes. Pass `path` to
    take over an autosave that `recoverable` found.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._due = time.monotonic() + AUTOSAVE_SECONDS
        if path is not None:
            with contextlib.suppress(OSError):  # another copy of the game recovered it first
                self.path, self._lock = path, _lock_of(path)
                self._lock.acquire()
                self._file = files.StateFile(path).claim()
                return
        self.path = _folder() / f"{secrets.token_hex(8)}.json"
        self._lock, self._file = _lock_of(self.path), files.StateFile(self.path)

    def save(self, brains: Brains) -> None:
        """Start writing in the background. Raises `InputError` if the last write failed."""
        earlier, self._writing = self._writing, self._writer.submit(self._write, brains)
        if earlier is not None and earlier.done():
            earlier.result()

    def save_if_due(self, unsaved: Callable[[], Brains | None]) -> None:
        """Every `AUTOSAVE_SECONDS`, `save` what `unsaved` returns, unless that is None."""
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + AUTOSAVE_SECONDS
            if brains := unsaved():
                self.save(brains)

    def wait(self) -> None:
        """Wait for the latest write to finish. Raises `InputError` if it failed."""
        writing, self._writing = self._writing, None
        if writing is not None:
            writing.result()

    def clear(self) -> None:
        """Delete the autosave. Call this once the squad has been saved or abandoned."""
        with contextlib.suppress(InputError):
            self.wait()
        self._lock.release(force=True)
        _delete(self.path)

    def _write(self, brains: Brains) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.is_locked:
                self._lock.acquire()
        except OSError as error:
            raise InputError(f"{self.path.parent}: cannot be written: {error.strerror}") from None
        with self._file.rewriting():
            trash.save_brains(brains, self.path)


class RunningLock:
    """A lock held while the game runs. `alone` is false if another copy of the game holds it."""

    def __init__(self) -> None:
        self.alone = True
        self._lock = _lock_of(home() / "running")
        try:
            self._lock.acquire()
        except TimeoutError:
            self.alone = False
        except OSError:  # the folder is read-only, so two games cannot overwrite each other's files
            return

    def end(self) -> None:
        """Release the lock, as the game is closing."""
        self._lock.release(force=True)
