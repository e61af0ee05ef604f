"""What commands print. Results go to standard output, and everything else to standard error."""

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO, cast

import typer
from rich import box, progress
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from game.errors import printable

INTERRUPTED = 130
"""The exit status after Ctrl-C."""

_LONGEST_WORD = 20  # that a table keeps on one line


def say(message: str) -> None:
    """Tell the user something that is not the result."""
    with contextlib.suppress(RuntimeError):  # a signal's handler has broken into another write
        _ForgivingStream(sys.stderr).write(_encodable(message, sys.stderr) + "\n")


def show(
    as_json: bool,
    figures: Mapping[str, Any],
    lines: Iterable[str] = (),
    table: Sequence[Sequence[str]] = (),
) -> None:
    """Print the result: `figures` for a program, or else a `table` and `lines` for a person."""
    out: Any = _ForgivingStream(sys.stdout)
    if table and not as_json:
        grid = Table(*map(_column_for, zip(*table, strict=True)), box=box.SIMPLE_HEAD)
        for row in table[1:]:
            grid.add_row(*(Text(_encodable(cell, sys.stdout)) for cell in row))
        Console(file=out).print(grid, crop=False)
    for line in [json.dumps(figures, allow_nan=False)] if as_json else lines:
        out.write(_encodable(line, sys.stdout) + "\n")
    if out.error:
        if not isinstance(out.error, BrokenPipeError):
            say(f"Error: the result cannot be printed: {out.error.strerror}")
        raise typer.Exit(1)


def _column_for(cells: Sequence[str]) -> Column:
    """A table that is too wide for the terminal must not lose digits."""
    longest = max(map(cell_len, " ".join(cells).split()), default=0)
    return Column(cells[0], overflow="fold", min_width=min(longest, _LONGEST_WORD))


@contextlib.contextmanager
def progress_bar(label: str, total: float, done: int = 0) -> Iterator[Callable[..., None]]:
    """Shows a bar, and yields `advance(steps=1, note=None)` to move it."""
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        progress.TextColumn("{task.fields[note]}", markup=False),
    )
    console = Console(file=cast(TextIO, _ForgivingStream(sys.stderr)))
    with progress.Progress(*columns, console=console, redirect_stdout=False) as bar:
        task = bar.add_task(_encodable(label, sys.stderr), total=total, completed=done, note="")

        def advance(steps: float = 1, note: str | None = None) -> None:
            bar.advance(task, steps)
            if note is not None:
                bar.update(task, note=note)

        yield advance


class _ForgivingStream:
    """A standard stream whose reader may leave, or whose disk may fill, without ending the work."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> None:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            self.error = error
            # Or Python would try again as it exits, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


def _encodable(text: str, stream: TextIO) -> str:
    """Users' text as plain text, even on a terminal that lacks some of its letters."""
    encoding = stream.encoding or "utf-8"
    return printable(text).encode(encoding, "replace").decode(encoding)
