"""What commands print. Results go to standard output, and everything else to standard error."""

import contextlib
import json
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO

from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from game.errors import printable

INTERRUPTED = 130
"""The exit status after Ctrl-C."""


def say(message: str) -> None:
    """Tell the user something that is not the result."""
    _write(message, sys.stderr)


def show(
    as_json: bool,
    figures: Mapping[str, Any],
    lines: Iterable[str] = (),
    table: Sequence[Sequence[str]] = (),
) -> None:
    """Print the result: `figures` for a program, or else a `table` and `lines` for a person."""
    if as_json:
        print(json.dumps(figures, allow_nan=False))
        return
    if table:
        grid = Table(*table[0], box=box.SIMPLE_HEAD)
        for row in table[1:]:
            grid.add_row(*(Text(_encodable(cell, sys.stdout)) for cell in row))
        Console().print(grid)
    for line in lines:
        _write(line, sys.stdout)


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
    with progress.Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(_encodable(label, sys.stderr), total=total, completed=done, note="")

        def advance(steps: float = 1, note: str | None = None) -> None:
            bar.advance(task, steps)
            if note is not None:
                bar.update(task, note=note)

        yield advance


@contextlib.contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Turns Ctrl-C into an event, so that work can stop at a point where it is whole."""
    interrupted = threading.Event()
    numbers = (signal.SIGINT, signal.SIGTERM)
    previous = [signal.signal(number, lambda *_: interrupted.set()) for number in numbers]
    try:
        yield interrupted
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler)


def _write(text: str, stream: TextIO) -> None:
    print(_encodable(text, stream), file=stream)


def _encodable(text: str, stream: TextIO) -> str:
    """Users' text as plain text, even on a terminal that lacks some of its letters."""
    encoding = stream.encoding or "utf-8"
    return printable(text).encode(encoding, "replace").decode(encoding)
