"""Turns the files and folders that were handed in into entries, leaving out what cannot play."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from game.competition.entries import Entrant, enter
from game.errors import InputError
from game.storage.decoding import reading
from game.storage.files import cannot_be
from game.storage.library import find_team
from game.storage.results import is_output
from game.storage.text import read_text
from game.training.team import Team
from game.worlds.levels import BattleMap

_TRAINING_COMMAND = re.compile(r"(drillyard|run_game\.py)\S*\s+train\b")
_LONGEST_NOTE = 10_000  # bytes


class Intake:
    """Opens the teams and folders that `names` lists, with `open_team`.

    What a tournament writes in its folder `out` is passed over, as is a note of the command that
    trained a team. Raises `InputError` only if a name is neither a file, a folder nor a team.
    """

    def __init__(
        self, names: Sequence[str], open_team: Callable[[Path], Team], out: Path | None = None
    ) -> None:
        self.files: list[Path] = []
        """Every file that was handed in. An entry's number is its position here."""
        self.teams: dict[int, Team] = {}
        """The teams that opened, by entry number."""
        self.rejected: list[str] = []
        """Why each file or folder was left out. Each reason starts with the path."""
        self._open_team, self._out = open_team, out
        paths = [Path(name) if os.path.lexists(name) else find_team(name) for name in names]
        for path in paths:
            with self._leaving_out(path):
                if path.is_dir():
                    self._add_folder(path)
                elif not self._is_output(path):
                    self._add_file(path)

    def entries(self, level: BattleMap, size: int) -> list[Entrant]:
        """Return the entries of the teams that can fight on `level`, and reject the others."""
        entries = []
        for number, team in self.teams.items():
            with self._leaving_out(path := self.files[number]), reading(path):
                entries.append(enter(number, path, team, level, size))
        return entries

    def _add_folder(self, folder: Path) -> None:
        with cannot_be("read", folder, OSError):
            paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        before = len(self.teams) + len(self.rejected)
        for path in paths:
            if not self._is_output(path):
                with self._leaving_out(path):
                    self._add_file(path, in_folder=True)
        if len(self.teams) + len(self.rejected) == before and not self._is_output(folder):
            raise InputError(f"{folder}: there is no team in this folder")

    def _add_file(self, path: Path, in_folder: bool = False) -> None:
        self.files.append(path)
        if in_folder and path.is_dir():
            raise InputError(f"{path}: is a folder. To enter its files, name it too")
        if in_folder and not path.is_file():  # reading a pipe might never end
            raise InputError(f"{path}: is not an ordinary file")
        try:
            self.teams[len(self.files) - 1] = self._open_team(path)
        except InputError:
            if not _is_command_note(path):
                raise

    def _is_output(self, path: Path) -> bool:
        return self._out is not None and is_output(path, self._out)

    @contextlib.contextmanager
    def _leaving_out(self, path: Path) -> Iterator[None]:
        """Reject `path` if the block raises any error, even one that no reader expects."""
        try:
            yield
        except InputError as error:
            self.rejected.append(str(error))
        except Exception as error:
            self.rejected.append(f"{path}: cannot be used: {error!r:.200}")


def _is_command_note(path: Path) -> bool:
    """Return whether a file that is not a team holds the command that trained one."""
    if ".json" in map(str.lower, path.suffixes) or not path.is_file():
        return False
    with contextlib.suppress(InputError):
        if _TRAINING_COMMAND.search(read_text(path, _LONGEST_NOTE)):
            return True
    return path.stem.lower() == "command"
