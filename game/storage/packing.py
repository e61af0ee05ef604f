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
    """Compress an array column by column, with each value as its difference from the one above.

    A column is one quantity over time, so its differences repeat far more than a row's do.
    """
    values, packer = np.asarray(rows, "<i2"), zlib.compressobj()
    columns = values.reshape(len(values), math.prod(values.shape[1:])).T
    step = 1 + MEGABYTE // 8 // max(len(values), 1)  # working on a few at a time saves memory
    pieces = (columns[start : start + step] for start in range(0, len(columns), step))
    packed = [packer.compress(np.diff(each, prepend=np.int16(0)).tobytes()) for each in pieces]
    return b"".join([*packed, packer.flush()])


def unpack(packed: bytes, shape: Shape) -> NDArray[np.int16]:
    """Return the array that `pack` compressed. Raises `ValueError` unless it has this shape."""
    columns = decompress(packed, (*shape[1:], shape[0]))
    return np.moveaxis(columns.cumsum(axis=-1, dtype=np.int16, out=columns), -1, 0)


def check_shapes(*shapes: Shape) -> None:
    """Raise `ValueError` if arrays of these shapes would together be too large for a replay."""
    if 2 * sum(map(math.prod, shapes)) > MOST_UNPACKED:
        raise ValueError(f"a replay's frames can take at most {MOST_UNPACKED // MEGABYTE} MB")


def decompress(packed: bytes, shape: Shape) -> NDArray[np.int16]:
    """Return zlib data as an array. Raises `ValueError` unless it fills this shape exactly.

    The array is filled a piece at a time, so that the data is never in memory twice.
    """
    check_shapes(shape)
    values = np.empty(shape, "<i2")
    out, unpacker = values.reshape(-1).view(np.uint8), zlib.decompressobj()
    filled, step = 0, 4_096  # a step can grow a thousandfold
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
    return values
