"""A tournament's folder, which holds the results so far, the replays and the published tables.

Every write of a tournament is made here. No file in the folder is overwritten: whatever is in the
way moves to a subfolder `earlier-1`, `earlier-2` and so on.
"""

import contextlib
import itertools
import logging
import os
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

import msgspec

from game.limits import RawName, Word
from game.modes.match import BattleResult
from game.records import FileRecord
from game.storage import files
from game.storage.films import FILM_SUFFIX
from game.storage.locks import folder_lock
from game.storage.places import files_in, home
from game.storage.replays import SUFFIX

_log = logging.getLogger(__name__)

STANDINGS, GAMES, REPORT, PLAYER = "standings.csv", "games.csv", "report.html", "watch.html"
TABLES = STANDINGS, GAMES, REPORT, PLAYER
REPLAYS, FILMS = "replays", "films"
_JOURNAL = "results.jsonl"
_LOCK = ".tournament.lock"
_EARLIER = "earlier-"
_TORN = ".drillyard-*.tmp"  # what a run leaves behind if it is killed while it writes


class PlayedGame(FileRecord, frozen=True):
    """A finished game, which is one line of the journal.

    The line needs no format version, because no other release would ask for the same `key`.
    """

    key: Word  # a hash of everything that the game depends on, the program included
    tournament_seed: int
    result: BattleResult
    replay: RawName = ""  # the name of the replay's file, if there is one


class ResultStore:
    """The results in `folder`. Each is on the disk once it is added, so a crash loses none."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._journal = folder, folder / _JOURNAL
        self.games: dict[str, PlayedGame] = {}
        """The finished games by key, oldest first. A game whose replay has gone is not finished."""
        self._lines = self._read_journal()
        for game in filter(None, self._lines):
            if all(map(files.is_file, self._files_of(game))):
                self.games[game.key] = game

    def add(self, game: PlayedGame, replay: bytes, film: bytes) -> None:
        """Store a finished game, with the contents of its replay and its film if it has them."""
        # The line end comes first, so that a line which a crash cut short spoils no other.
        files.append(self._journal, "\n" + msgspec.json.encode(game).decode())
        self._lines.append(game)
        for path, content in zip(self._files_of(game), (replay, film), strict=False):
            self._put(path, content)
        self.games[game.key] = game

    def keep_only(self, keys: Collection[str]) -> None:
        """Move aside the results and replays of all other games, with the tables that show them."""
        kept = {key: game for key, game in self.games.items() if key in keys}
        wanted = {path for game in kept.values() for path in self._files_of(game)}
        found = files_in(self.folder / REPLAYS, SUFFIX) + files_in(self.folder / FILMS, FILM_SUFFIX)
        stale = [path for path in found if path not in wanted]
        known = list(filter(None, self._lines))
        foreign = any(game.key not in keys for game in known) or (self._lines and not known)
        if stale or foreign:
            for path in filter(files.is_file, [*stale, *(self.folder / name for name in TABLES)]):
                self._move_aside(path)
        if foreign:
            files.copy(self._journal, self._earlier / _JOURNAL)
            with files.updating(self._journal):
                files.write_file(self._journal, b"\n".join(map(msgspec.json.encode, kept.values())))
            self._lines = list(kept.values())
        self.games = kept
        for leftover in (t for name in (REPLAYS, FILMS) for t in (self.folder / name).glob(_TORN)):
            with contextlib.suppress(OSError):
                leftover.unlink()

    def publish(self, name: str, text: str) -> None:
        """Write one of the `TABLES`."""
        self._put(self.folder / name, text.encode())

    def forget(self) -> None:
        """Delete the journal, once its results have been handed over and none is still to come."""
        with contextlib.suppress(OSError):
            self._journal.unlink()
            (self.folder / _LOCK).unlink()
            self.folder.rmdir()

    def _files_of(self, game: PlayedGame) -> list[Path]:
        film = game.replay.removesuffix(SUFFIX) + FILM_SUFFIX
        return [self.folder / REPLAYS / game.replay, self.folder / FILMS / film] * bool(game.replay)

    def _put(self, path: Path, content: bytes) -> None:
        if files.is_file(path):
            with contextlib.suppress(OSError):
                if path.stat().st_size == len(content) and path.read_bytes() == content:
                    return
            self._move_aside(path)
        files.write_file(path, content)

    def _move_aside(self, path: Path) -> None:
        files.move(path, self._earlier / path.relative_to(self.folder))

    @cached_property
    def _earlier(self) -> Path:
        """A new subfolder for whatever this run displaces. The user is told on its first use."""
        folders = (self.folder / f"{_EARLIER}{number}" for number in itertools.count(1))
        folder = next(each for each in folders if not os.path.lexists(each))
        _log.warning("The earlier results in %s are moved to %s", self.folder, folder)
        return folder

    def _read_journal(self) -> list[PlayedGame | None]:
        """Return the game on each line of the journal, or None for a line that is damaged."""
        with files.cannot_be("read", self._journal, OSError):
            lines = self._journal.read_bytes().split(b"\n") if self._journal.exists() else []
        return [_decoded(line) for line in lines if line]


def _decoded(line: bytes) -> PlayedGame | None:
    try:
        return msgspec.json.decode(line, type=PlayedGame)
    except (ValueError, RecursionError):
        return None


@contextlib.contextmanager
def open_results(folder: Path) -> Iterator[ResultStore]:
    """Yield the store in `folder`. Raises `InputError` if another tournament is using it."""
    new = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]

    def tidy() -> None:
        with contextlib.suppress(OSError):
            (folder / _LOCK).unlink(missing_ok=True)
            for each in new:
                each.rmdir()  # this succeeds only if nothing was stored

    lock = folder_lock(folder, _LOCK, "another tournament is running there")
    with contextlib.ExitStack() as once_unlocked, lock:
        once_unlocked.callback(tidy)
        yield ResultStore(folder)


def scratch_folder(name: str) -> Path:
    """Return where to keep an unfinished tournament that has no folder of its own."""
    return home() / "tournaments" / name


def is_output(path: Path, folder: Path) -> bool:
    """Return whether `path` is a tournament's `folder`, or something that it writes there."""
    ours = path.name in (*TABLES, REPLAYS, FILMS, _JOURNAL) or path.name.startswith(_EARLIER)
    return files.identity(folder) in map(files.identity, [path, path.parent] if ours else [path])
