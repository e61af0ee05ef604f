"""CSV files for spreadsheets."""

import contextlib
import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from game.errors import printable
from game.storage.files import writing

AddRow = Callable[[Iterable[object]], object]


@contextlib.contextmanager
def writing_csv(path: Path | None, header: Sequence[str]) -> Iterator[AddRow]:
    """Yield a function that adds a row to the CSV file at `path`, or does nothing if it is None."""
    if path is None:
        yield lambda row: None
        return
    with writing(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        yield lambda row: writer.writerow(map(_as_text, row))


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a whole table at once."""
    with writing_csv(path, header) as add_row:
        for row in rows:
            add_row(row)


def _as_text(cell: object) -> object:
    """Return a cell that is safe to open in a spreadsheet.

    Text that starts like a formula gets a leading apostrophe, so that it is not evaluated.
    """
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)
