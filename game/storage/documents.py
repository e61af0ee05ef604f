"""What all the game's JSON files share: a format version, a kind and a size limit."""

import contextlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from game.errors import InputError
from game.limits import Word
from game.records import FileRecord
from game.storage.decoding import reading
from game.storage.files import write_file
from game.storage.json_parsing import parse_json
from game.storage.migrations.chain import Format, Keys
from game.storage.text import MEGABYTE, read_utf8

MAX_BYTES = 64 * MEGABYTE

_GENOME = b'{"activation":'  # this cannot occur inside a JSON string, whose quotes are escaped

T = TypeVar("T")


class Document(FileRecord, frozen=True):
    """The keys that every JSON file starts with: its format version and its kind."""

    format: int
    kind: Word


class _Envelope(msgspec.Struct):
    """A `Document`'s two keys, read loosely so that a wrong value can be explained."""

    format: int | float | Word | None = None
    kind: Word | None = None


@contextlib.contextmanager
def reading_document(
    path: Path, record: type[T], form: Format, limit: int = MAX_BYTES
) -> Iterator[T]:
    """Yield a JSON file as a `record`, after upgrading it to the current format version.

    `limit` is the largest size allowed, in bytes. Any error about bad data, in the file or in the
    block, becomes an `InputError` that names the file.
    """
    data = read_utf8(path, limit)
    with reading(path):
        data = _upgraded(data, form)  # this frees the old version, which may be large
        yield parse_json(data, record)


def decode_document(data: bytes, record: type[T], form: Format) -> T:
    """Return JSON as a `record`, after upgrading it to the current format version.

    Raises `ValueError` if the data is not a valid file of the format `form`.
    """
    return parse_json(_upgraded(data, form), record)


def encode_document(document: FileRecord) -> bytes:
    """Return a record as JSON, with each genome on a line of its own.

    The result is read back, so that no file is written which breaks a limit and would not open.
    Raises `ValueError` if it does break one.
    """
    data = msgspec.json.encode(document).replace(_GENOME, b"\n" + _GENOME) + b"\n"
    if len(data) > MAX_BYTES:
        raise ValueError(f"larger than the limit of {MAX_BYTES // MEGABYTE} MB")
    parse_json(data, type(document))
    return data


def write_document(document: Document, path: Path, remedy: str = "") -> None:
    """Write `document` as JSON.

    If the file would be too large to open again, raise an `InputError` that suggests `remedy`.
    """
    try:
        with reading(f"{path}: not saved"):
            data = encode_document(document)
    except InputError as error:
        raise InputError(f"{error}; {remedy}" if remedy else error) from None
    write_file(path, data)


def copy_as(record: type[T], source: object, /, **overrides: Any) -> T:
    """Build a `record` from the `overrides` fields, copying the others by name from `source`."""
    shared = (name for name in inspect.signature(record).parameters if hasattr(source, name))
    return record(**{name: getattr(source, name) for name in shared} | overrides)


def _upgraded(data: bytes, form: Format) -> bytes:
    if not re.match(rb"\s*\{", data):
        raise ValueError(f"not a Drillyard {form.noun}, which is a JSON object")
    envelope = parse_json(data, _Envelope)
    if envelope.format is None:
        raise ValueError(f"not a Drillyard {form.noun}: the key 'format' is missing")
    if envelope.kind != form.kind:
        raise ValueError(
            f"kind is {envelope.kind!r:.40}, and only a {form.kind!r} can be used here"
        )
    if form.check(envelope.format) < form.version:
        keys: Keys = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
        form.upgrade(keys, envelope.format)
        return msgspec.json.encode(keys)
    return data
