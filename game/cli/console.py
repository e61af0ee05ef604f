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
from game.names import with_directions_isolated

INTERRUPTED = 130
"""The exit status after Ctrl-C."""

_LONGEST_WORD = 20  # characters; a table never breaks a word up to this length


def say(message: str) -> None:
    """Print a message that is not part of the result to standard error."""
    with contextlib.suppress(RuntimeError):  # raised if a signal handler interrupts another write
        _ForgivingStream(sys.stderr).write(_encodable(message, sys.stderr) + "\n")


def show(
    as_json: bool,
    figures: Mapping[str, Any],
    lines: Iterable[str] = (),
    table: Sequence[Sequence[str]] = (),
) -> None:
    """Print a command's result: `figures` if `as_json`, or else the `table` and then the `lines`.

    The table's first row is its header. Exits with status 1 if the result cannot be printed.
    """
    out: Any = _ForgivingStream(sys.stdout)
    if table and not as_json:
        rows = [[_encodable(cell, sys.stdout) for cell in row] for row in table]
        grid = Table(*map(_column_for, zip(*rows, strict=True)), box=box.SIMPLE_HEAD)
        for row in rows[1:]:
            grid.add_row(*map(Text, row))  # rich would obey the markup in a plain string
        Console(file=out).print(grid, crop=False)
    for line in [json.dumps(figures, allow_nan=False)] if as_json else lines:
        out.write(_encodable(line, sys.stdout) + "\n")
    if out.error:
        if not isinstance(out.error, BrokenPipeError):
            say(f"Error: the result cannot be printed: {out.error.strerror}")
        raise typer.Exit(1)


def _column_for(cells: Sequence[str]) -> Column:
    """Return a column wide enough for its longest word, so a narrow terminal loses no digits."""
    longest = max(map(cell_len, " ".join(cells).split()), default=0)
    return Column(Text(cells[0]), overflow="fold", min_width=min(longest, _LONGEST_WORD))


@contextlib.contextmanager
def progress_bar(label: str, total: float, done: int = 0) -> Iterator[Callable[..., None]]:
    """Show a progress bar, and yield a function `advance(steps=1, note=None)` that moves it."""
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
                bar.update(task, note=_encodable(note, sys.stderr))

        yield advance


class _ForgivingStream:
    """A standard stream that records a write error in `error` instead of raising it.

    A closed pipe or a full disk therefore does not end the work. Right-to-left words are isolated
    here, after rich has measured and wrapped them.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> None:
        if (self._stream.encoding or "utf-8").lower().startswith("utf"):
            text = with_directions_isolated(text)
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            self.error = error
            # Discard further output, or Python would flush again on exit and print an error.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


def _encodable(text: str, stream: TextIO) -> str:
    """Return `text` with control characters, and any that `stream` cannot encode, replaced."""
    encoding = stream.encoding or "utf-8"
    return printable(text).encode(encoding, "replace").decode(encoding)
