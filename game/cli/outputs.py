"""Checks a command's output files before the work, and finds them another place if need be."""

import contextlib
import logging
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import typer

from game.errors import InputError
from game.storage import files
from game.storage.places import home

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


def save_somewhere(write: Callable[[Path], object], path: Path) -> Path:
    """Call `write(path)`, trying other places if that fails, and return the path that worked.

    The other places are beside `path`, in the player's data folder, and in a temporary folder.
    The first error is logged as a warning if a later place works, and raised if none does.
    """

    def places() -> Iterator[Path]:
        yield path
        if not files.is_device(path):
            yield files.free_path(path.parent, f"{path.stem} rescued", path.suffix)
        yield files.free_path(home() / "rescued", path.stem, path.suffix)
        with contextlib.suppress(OSError):
            yield files.free_path(
                Path(tempfile.mkdtemp(prefix="drillyard-")), "rescued", path.suffix
            )

    errors: list[InputError] = []
    for place in places():
        try:
            write(place)
        except InputError as error:
            errors.append(error)
        else:
            if errors:
                _log.warning("%s. It is saved in %s instead", errors[0], place)
            return place
    raise errors[0]
