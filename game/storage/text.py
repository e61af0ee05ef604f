"""Reads the text of a file, which may be gzipped, up to a limit on its size."""

import codecs
import io
import json
import zlib
from pathlib import Path

from game.errors import InputError
from game.storage.files import cannot_be

MEGABYTE = 1024 * 1024

_NOT_TEXT = "not a text file"
_GZIP_MARK = b"\x1f\x8b"
_MOST_GZIP_PARTS = 10  # a file has one part, unless several files were joined


def read_text(path: Path, limit: int) -> str:
    """Return the text of a file. `read_utf8` says which files are accepted."""
    return read_utf8(path, limit).decode()


def read_utf8(path: Path, limit: int) -> bytes:
    """Return the text of a plain or gzipped file as UTF-8, with LF line ends.

    The file may be in UTF-8 or UTF-16, with or without a byte-order mark. Raises `InputError` if it
    is in any other encoding, or is unreadable, empty, not text, or larger than `limit` bytes.
    """
    with cannot_be("read", path, OSError, ValueError), path.open("rb") as file:
        data = file.read(limit + 1)
    try:
        return unpacked_utf8(data, limit)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def unpacked_utf8(data: bytes, limit: int) -> bytes:
    """Return what `read_utf8` would for a file with these contents, or raise `ValueError`."""
    try:
        if data.startswith(_GZIP_MARK) and len(data) <= limit:
            data = _unzipped(data, limit + 1)
    except zlib.error as error:
        raise ValueError(f"the gzip data is damaged ({error})") from None
    if len(data) > limit:
        raise ValueError(f"larger than the limit of {limit // MEGABYTE} MB")
    data = _as_utf8(data)
    if not data or data.isspace():
        raise ValueError("the file is empty")
    return data


def _unzipped(data: bytes, most: int) -> bytes:
    """Return the first `most` bytes that gzip data holds.

    The `gzip` module would take minutes over a file that is all header, or has a million parts.
    """
    whole = b""
    for _ in range(_MOST_GZIP_PARTS):
        part = zlib.decompressobj(16 + zlib.MAX_WBITS)
        whole += part.decompress(data, most - len(whole))
        if len(whole) < most and not part.eof:
            raise zlib.error("it is cut short")
        if len(whole) == most or not (data := part.unused_data).startswith(_GZIP_MARK):
            return whole
    raise zlib.error(f"it has more than {_MOST_GZIP_PARTS} parts")


def _as_utf8(data: bytes) -> bytes:
    """Convert text a piece at a time, since one emoji makes a whole `str` four times as large."""
    decoder = codecs.getincrementaldecoder(json.detect_encoding(data))()
    lines, converted = io.IncrementalNewlineDecoder(decoder, translate=True), io.BytesIO()
    for start in range(0, len(data), MEGABYTE):
        try:
            text = lines.decode(data[start : start + MEGABYTE], start + MEGABYTE >= len(data))
        except UnicodeDecodeError as error:
            if error.encoding == "utf-8" and b"\0" in data:
                raise ValueError(_NOT_TEXT) from None
            before = error.object[: error.start].decode(error.encoding).encode()
            line = converted.getvalue().count(b"\n") + len((before + b".").splitlines())
            raise ValueError(f"line {line} is not Unicode text; save the file as UTF-8") from None
        if "\0" in text:
            raise ValueError(_NOT_TEXT)
        converted.write((text if start else text.lstrip("\ufeff")).encode())
    return converted.getvalue()
