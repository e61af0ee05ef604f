"""A spare copy of unsaved work, which outlives the game only if the game dies."""

import contextlib
import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from game.errors import InputError
from game.storage import library
from game.storage.places import files_in, home
from game.storage.teams import save_team
from game.training.team import Team


def _folder() -> Path:
    return home() / "autosave"


def _lock_of(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)


def recoverable() -> list[library.TeamListing]:
    """The autosaves of games that ended without tidying up, newest first."""
    orphans = []
    for path in files_in(_folder(), ".json"):
        try:
            with _lock_of(path):
                orphans.append(path)
        except TimeoutError:  # its game is still running
            continue
        except OSError:  # a read-only folder, where no game can be saving
            orphans.append(path)
    return library.list_teams(orphans)


def discard(path: Path) -> None:
    """Move an autosave to the trash. Raises `InputError` if that fails."""
    library.discard(path)
    _delete(path)


def _delete(path: Path) -> None:
    for file in (path, path.with_suffix(".lock")):
        with contextlib.suppress(OSError):
            file.unlink()


class Autosave:
    """One squad's autosave. It holds a lock, which the system drops if the game dies.

    Give `path` to take over a recovered one.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        if path is not None:
            with contextlib.suppress(OSError):  # another copy of the game recovered it first
                self.path, self._lock = path, _lock_of(path)
                self._lock.acquire()
                return
        self.path = _folder() / f"{secrets.token_hex(8)}.json"
        self._lock = _lock_of(self.path)

    def save(self, team: Team) -> None:
        """Start writing in the background. Raises `InputError` if the write before it failed."""
        earlier, self._writing = self._writing, self._writer.submit(self._write, team)
        if earlier is not None and earlier.done():
            earlier.result()

    def wait(self) -> None:
        """Let the latest write finish. Raises `InputError` if it failed."""
        writing, self._writing = self._writing, None
        if writing is not None:
            writing.result()

    def clear(self) -> None:
        """Delete the copy, as the work is saved or given up."""
        with contextlib.suppress(InputError):
            self.wait()
        self._lock.release(force=True)
        _delete(self.path)

    def _write(self, team: Team) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.is_locked:
                self._lock.acquire()
        except OSError as error:
            raise InputError(f"{self.path.parent}: cannot be written: {error.strerror}") from None
        save_team(team, self.path)


class RunningLock:
    """A lock held while the game runs. `alone` is false if another copy already holds it."""

    def __init__(self) -> None:
        self.alone = True
        self._lock = _lock_of(home() / "running")
        try:
            self._lock.acquire()
        except TimeoutError:
            self.alone = False
        except OSError:  # a folder that cannot be written, so nobody can spoil anything in it
            return

    def end(self) -> None:
        """Release the lock, as the game is closing."""
        self._lock.release(force=True)
