"""Checks a command's output files before the work, and writes them without losing any team."""

import contextlib
import logging
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import typer

from game.cli.console import say
from game.errors import InputError
from game.storage import files, library
from game.storage.documents import MAX_BYTES
from game.storage.places import home
from game.storage.text import read_text

_log = logging.getLogger(__name__)


def file_option(metavar: str, about: str) -> Any:
    """Return a typer option that names a file to write, with `about` as its help text."""

    def parse(text: str) -> Path:
        if os.path.basename(text) in ("", ".", ".."):  # noqa: PTH119 (Path drops a final slash)
            raise InputError(f"{text}: cannot be written: it is a folder, so add a file's name")
        return Path(text)

    return typer.Option(metavar=metavar, help=about, parser=parse)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Raise `InputError` if an output cannot be written, is an input, or is named twice.

    Call this before doing any work. A path of None is skipped.
    """
    taken = {files.identity(path) for path in inputs if path is not None}
    for path in filter(None, outputs):
        files.check_writable(path)
        if files.identity(path) in taken:
            raise InputError(f"{path}: this command already uses that file for something else")
        taken.add(files.identity(path))


def keep_any_team(path: Path | None) -> None:
    """Back up a file that is about to be replaced, if it may hold genomes, and tell the user.

    The copy goes to the trash, or beside the file if the trash cannot be written.
    """
    if path is not None and _holds_brains(path):
        places = library.trash_path(path.stem, path.suffix), _beside(path, "old")
        copy = _first_that_works(lambda place: files.copy(path, place), places)
        say(f"{path} may hold a team. That is being replaced, and a copy of it is in {copy}")


def save_somewhere(write: Callable[[Path], object], path: Path) -> Path:
    """Call `write(path)`, trying other places if that fails, and return the path that worked.

    The other places are beside `path`, in the player's data folder, and in a temporary folder.
    """

    def replace(place: Path) -> None:
        keep_any_team(place)
        write(place)

    def places() -> Iterator[Path]:
        yield path
        if not files.is_device(path):
            yield _beside(path, "rescued")
        yield files.free_path(home() / "rescued", path.stem, path.suffix)
        with contextlib.suppress(OSError):
            yield files.free_path(
                Path(tempfile.mkdtemp(prefix="drillyard-")), "rescued", path.suffix
            )

    return _first_that_works(replace, places())


def _holds_brains(path: Path) -> bool:
    """Return whether a file may hold genomes.

    A file that is damaged or too large to read counts as holding them, unless it is empty or a CSV.
    """
    try:
        text = "" if files.is_device(path) else read_text(path, MAX_BYTES)
    except InputError:
        return files.is_file(path) and path.stat().st_size > 0 and path.suffix.lower() != ".csv"
    return bool(re.search(r'(?i)"genomes"|genomestart', text))


def _beside(path: Path, remark: str) -> Path:
    return files.free_path(path.parent, f"{path.stem} {remark}", path.suffix)


def _first_that_works(write: Callable[[Path], object], places: Iterable[Path]) -> Path:
    """Call `write` with each of the `places` until one succeeds, and return that place.

    The first place's error is logged as a warning if a later place works, and raised if none does.
    """
    errors: list[InputError] = []
    for place in places:
        try:
            write(place)
        except InputError as error:
            errors.append(error)
        else:
            if errors:
                _log.warning("%s. It is saved in %s instead", errors[0], place)
            return place
    raise errors[0]
