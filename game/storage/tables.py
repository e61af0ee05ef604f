"""CSV files for spreadsheets."""

import contextlib
import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from game.storage.files import writing

AddRow = Callable[[Iterable[object]], object]


@contextlib.contextmanager
def writing_csv(path: Path | None, header: Sequence[str]) -> Iterator[AddRow]:
    """A function that adds a row to the file at `path`, or does nothing if there is no path."""
    if path is None:
        yield lambda row: None
        return
    with writing(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        yield lambda row: writer.writerow(map(_as_text, row))


def _as_text(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula else cell
