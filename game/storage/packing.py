"""Arrays of 16-bit integers, compressed for a replay file."""

import math
import zlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.storage.text import MEGABYTE

MOST_UNPACKED = 384 * MEGABYTE
"""The most bytes in all of a replay's arrays. Two minutes with 500 a side take 64 MB."""

MAX_EVENTS = 4_000_000

Shape = tuple[int, ...]


def pack(rows: ArrayLike) -> bytes:
    """Compress an array, with each row stored as its difference from the row before."""
    values, packer, packed = np.asarray(rows, "<i2"), zlib.compressobj(3), []
    step = _rows_at_a_time(values)
    for start in range(0, len(values), step):
        before = values[start - 1 : start] if start else np.zeros_like(values[:1])
        differences = np.diff(values[start : start + step], axis=0, prepend=before)
        packed.append(packer.compress(differences.tobytes()))
    return b"".join([*packed, packer.flush()])


def unpack(packed: bytes, shape: Shape) -> NDArray[np.int16]:
    """Return the array that `pack` compressed. Raises `ValueError` unless it has this shape."""
    check_shapes(shape)
    values = np.empty(shape, "<i2")
    _decompress(packed, values.reshape(-1).view(np.uint8))
    step = _rows_at_a_time(values)
    for start in range(0, len(values), step):
        rows = values[max(start - 1, 0) : start + step]
        rows[:] = rows.cumsum(axis=0, dtype=np.int16)
    return values


def check_shapes(*shapes: Shape) -> None:
    """Raise `ValueError` if arrays of these shapes would together be too large for a replay."""
    if 2 * sum(map(math.prod, shapes)) > MOST_UNPACKED:
        raise ValueError(f"a replay's frames can take at most {MOST_UNPACKED // MEGABYTE} MB")


def _rows_at_a_time(values: NDArray[np.int16]) -> int:
    """Return how many rows fit the processor's cache. Working on no more also saves memory."""
    return 1 + MEGABYTE // 4 // max(values[:1].nbytes, 1)


def _decompress(packed: bytes, out: NDArray[np.uint8]) -> None:
    """Fill `out` a piece at a time, so that the data is never in memory twice."""
    unpacker, filled, step = zlib.decompressobj(), 0, 4_096  # a step can grow a thousandfold
    for start in range(0, len(packed), step):
        try:
            piece = unpacker.decompress(packed[start : start + step])
        except zlib.error as error:
            raise ValueError(f"the frames are damaged ({error})") from None
        filled += len(piece)
        if filled <= len(out):
            out[filled - len(piece) : filled] = np.frombuffer(piece, np.uint8)
        if filled > len(out) or unpacker.eof:
            break
    if filled != len(out):
        raise ValueError("the frames and the result do not agree")
