"""Parses JSON in bounded time and memory, with errors that name the line.

msgspec builds a whole list before it checks the list's length, and a few megabytes can hold
millions of entries. So the punctuation is counted first, which takes no memory and little time.
"""

import re
from typing import Any, TypeVar

import msgspec

from game.limits import check_count
from game.storage.text import MEGABYTE

# A team of 2,000 soldiers with 150 links each has about 2,000,000 values and 130,000 keys.
MAX_VALUES = 4_000_000
MAX_KEYS = 500_000
# A level of 2,000 walls comes to about 24,000 as TOML, and 14,000 as JSON.
MAX_TABLE_VALUES = 60_000
MAX_TABLE_BYTES = MEGABYTE
# One emoji makes a whole text four times as large in memory, so such texts have their own limit.
_MAX_WIDE_BYTES, _BYTES_FOR_EACH_TEXT = 16 * MEGABYTE, 80
# This matches from a text's first escape or non-ASCII byte to its end, or else a long way into it.
_WIDE_TEXT = re.compile(rb'[\x80-\xff\\](?:(?<=\\).)?(?:[^"\\]++|\\.){0,100000}+', re.DOTALL)

T = TypeVar("T")

RawTable = msgspec.Raw
"""A level or a group of settings inside a JSON file, which stays unparsed until `parse_table`."""

NO_TABLE = RawTable(b"null")


def count_values(data: bytes) -> int:
    """Return a quick upper bound on the number of values inside some JSON."""
    return sum(map(data.count, b",[{"))


def parse_json(data: bytes, kind: type[T]) -> T:
    """Return JSON as a `kind`. Raises `ValueError` if it is malformed, or breaks any limit."""
    check_count(count_values(data), MAX_VALUES, "values")
    check_count(data.count(b":"), MAX_KEYS, "keys")
    _check_wide_texts(data)
    try:
        return msgspec.json.decode(data, type=kind)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError as error:
        raise ValueError(_syntax_error(data, str(error))) from None


def parse_table(raw: RawTable) -> dict[str, Any]:
    """Return a table whose types are not yet known, if it is no larger than a TOML file may be."""
    check_count(len(raw), MAX_TABLE_BYTES, "bytes")
    check_count(count_values(data := bytes(raw)), MAX_TABLE_VALUES, "values")
    return {} if raw == NO_TABLE else parse_json(data, dict[str, Any])


def raw_table(table: object) -> RawTable:
    """Return a table or a record in the form that `parse_table` reads."""
    return msgspec.Raw(msgspec.json.encode(table))


def _check_wide_texts(data: bytes) -> None:
    if data.isascii() and b"\\" not in data:
        return
    size = 0
    for text in _WIDE_TEXT.finditer(data):
        size += _BYTES_FOR_EACH_TEXT + text.end() - data.rfind(b'"', 0, text.start())
        if size > _MAX_WIDE_BYTES:
            raise ValueError(f"its texts take more than the limit of {_MAX_WIDE_BYTES >> 20} MB")


def _syntax_error(data: bytes, message: str) -> str:
    where = re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", message)
    if where is None:
        return "the file is cut short"
    offset = int(where[2])
    line, column = data.count(b"\n", 0, offset) + 1, offset - data.rfind(b"\n", 0, offset)
    finite = not data.startswith((b"NaN", b"Infinity"), offset)
    cause = f"not valid JSON: {where[1]}" if finite else "NaN and infinite numbers are not allowed"
    return f"line {line}, column {column}: {cause}"
