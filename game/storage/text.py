"""Reads the text of a file, which may be gzipped, up to a limit on its size."""

import gzip
import io
import zlib
from pathlib import Path

import chardet

from game.errors import InputError
from game.storage.files import cannot_be

MEGABYTE = 1024 * 1024


def read_text(path: Path, limit: int) -> str:
    """Return the text of a plain or gzipped file, with LF line ends.

    Raises `InputError` if the file is unreadable, empty, not text, or larger than `limit` bytes.
    """
    with cannot_be("read", path, OSError, ValueError), path.open("rb") as file:
        data = file.read(limit + 1)
    if data.startswith(b"\x1f\x8b") and len(data) <= limit:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{path}: the gzip data is damaged ({error})") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // MEGABYTE} MB")
    era = chardet.EncodingEra.MODERN_WEB  # the encodings that current editors write, on any system
    guess = chardet.detect(data, encoding_era=era, max_bytes=limit, prefer_superset=True)
    text = data.decode(guess["encoding"], "replace").lstrip("\ufeff") if guess["encoding"] else "\0"
    if "\0" in text:
        raise InputError(f"{path}: not a text file")
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
