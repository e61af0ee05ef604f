"""What all the game's JSON files share: a format version, a kind and a size limit."""

import contextlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from game.errors import InputError
from game.records import FileRecord
from game.storage.decoding import reading
from game.storage.files import write_file
from game.storage.migrations.chain import Format, Keys
from game.storage.text import MEGABYTE, read_text

MAX_BYTES = 64 * MEGABYTE

T = TypeVar("T")


class Document(FileRecord, frozen=True):
    """The keys that every JSON file starts with: its format version and its kind."""

    format: int
    kind: str


class _Envelope(msgspec.Struct):
    """A `Document`'s two keys, read with any type so that a wrong value can be explained."""

    format: Any = None
    kind: Any = None


@contextlib.contextmanager
def reading_document(
    path: Path, record: type[T], form: Format, limit: int = MAX_BYTES
) -> Iterator[T]:
    """Yield a JSON file as a `record`, after upgrading it to the current format version.

    `limit` is the largest size allowed, in bytes. Any error about bad data, in the file or in the
    block, becomes an `InputError` that names the file.
    """
    data = read_text(path, limit).encode()
    with reading(path):
        yield decode_document(data, record, form)


def decode_document(data: bytes, record: type[T], form: Format) -> T:
    """Return JSON as a `record`, after upgrading it to the current format version.

    Raises `ValueError` if the data is not a valid file of the format `form`.
    """
    if not re.match(rb"\s*\{", data):
        raise ValueError(f"not a Drillyard {form.noun}, which is a JSON object")
    try:
        envelope = msgspec.json.decode(data, type=_Envelope)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError as error:
        raise ValueError(_syntax_error(data, str(error))) from None
    if envelope.format is None:
        raise ValueError(f"not a Drillyard {form.noun}: the key 'format' is missing")
    if envelope.kind != form.kind:
        raise ValueError(
            f"kind is {envelope.kind!r:.40}, and only a {form.kind!r} can be used here"
        )
    if form.check(envelope.format) < form.version:
        keys: Keys = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
        form.upgrade(keys, envelope.format)
        data = msgspec.json.encode(keys)
    return msgspec.json.decode(data, type=record)


def write_document(document: Document, path: Path, remedy: str = "") -> None:
    """Write `document` as JSON.

    If the file would be too large to open again, raise an `InputError` that suggests `remedy`.
    """
    data = msgspec.json.encode(document) + b"\n"
    if len(data) > MAX_BYTES:
        limit = f"{MAX_BYTES // MEGABYTE} MB"
        raise InputError(f"{path}: not saved, as it is over the limit of {limit}; {remedy}")
    write_file(path, data)


def copy_as(record: type[T], source: object, /, **overrides: Any) -> T:
    """Build a `record` from the `overrides` fields, copying the others by name from `source`."""
    shared = (name for name in inspect.signature(record).parameters if hasattr(source, name))
    return record(**{name: getattr(source, name) for name in shared} | overrides)


def _syntax_error(data: bytes, message: str) -> str:
    where = re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", message)
    if where is None:
        return "the file is cut short"
    offset = int(where[2])
    line, column = data.count(b"\n", 0, offset) + 1, offset - data.rfind(b"\n", 0, offset)
    finite = not data.startswith((b"NaN", b"Infinity"), offset)
    cause = f"not valid JSON: {where[1]}" if finite else "NaN and infinite numbers are not allowed"
    return f"line {line}, column {column}: {cause}"
