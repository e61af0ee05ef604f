"""CSV files for spreadsheets, in which text stays text.

A file is UTF-8 with a byte-order mark, without which Excel garbles accents. Text is quoted, and
numbers are not. Python reads such a file with `encoding="utf-8-sig"`, and pandas needs no option.
"""

import contextlib
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from game.errors import printable
from game.storage.files import writing

AddRow = Callable[[Iterable[object]], object]

# Where the separator is a semicolon, a spreadsheet starts a cell after each one, even inside our
# quotes. Some spreadsheets also accept the full-width forms of the signs that start a formula.
_BEFORE_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')
# There, a quote after a semicolon, even our closing one, would open a cell that takes in more rows.
_BEFORE_QUOTE = re.compile(r'(?<=;)(?="|$)')
# Text such as 007, 3/4, 1e5 or TRUE, which Excel turns into a value whether it is quoted or not.
_LIKE_A_VALUE = re.compile(r"(?i)[^\w']*\d[\d\W]*(e[-+]?\d+)?|true|false")
# A plain number looks the same either way, so it needs no protection.
_PLAIN_NUMBER = re.compile(r"(0|[1-9]\d{0,9})(\.\d*[1-9])?")


@contextlib.contextmanager
def writing_csv(path: Path | None, header: Sequence[str]) -> Iterator[AddRow]:
    """Yield a function that adds a row to the CSV file at `path`, or does nothing if it is None."""
    if path is None:
        yield lambda row: None
        return
    with writing(path) as file:
        yield _start_table(file, header)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a whole table at once."""
    with writing(path) as file:
        file.write(csv_text(header, rows))


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Return the contents of a whole table's file."""
    add_row = _start_table(text := io.StringIO(), header)
    for row in rows:
        add_row(row)
    return text.getvalue()


def _start_table(file: TextIO, header: Sequence[str]) -> AddRow:
    file.write("\ufeff")
    csv.writer(file, lineterminator="\n").writerow(map(_as_text, header))
    writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    return lambda row: writer.writerow(map(_as_text, row))


def _as_text(cell: object) -> object:
    """Return a cell with an apostrophe before any text that a spreadsheet would evaluate."""
    if not isinstance(cell, str):
        return cell
    text = _BEFORE_QUOTE.sub("'", _BEFORE_FORMULA.sub("'", printable(cell)))
    would_change = _LIKE_A_VALUE.fullmatch(text) and not _PLAIN_NUMBER.fullmatch(text)
    return "'" + text if would_change else text
