"""Arrays of 16-bit integers, compressed for a replay file."""

import math
import zlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.storage.text import MEGABYTE

MOST_UNPACKED = 256 * MEGABYTE


def pack(rows: ArrayLike) -> bytes:
    """Compress an array, with each row stored as its difference from the row before."""
    values = np.array(rows, "<i2")
    _check_size(values.nbytes)
    values[1:] -= values[:-1].copy()
    return zlib.compress(values.tobytes(), 3)


def unpack(packed: bytes, *shape: int) -> NDArray[np.int16]:
    """Return the array that `pack` compressed. Raises `ValueError` unless it has this shape."""
    _check_size(size := 2 * math.prod(shape))
    try:
        data = zlib.decompressobj().decompress(packed, size + 1)
    except zlib.error as error:
        raise ValueError(f"the frames are damaged ({error})") from None
    if len(data) != size:
        raise ValueError("the frames and the result do not agree")
    return np.frombuffer(data, "<i2").reshape(shape).cumsum(axis=0, dtype=np.int16)


def _check_size(size: int) -> None:
    if size > MOST_UNPACKED:
        raise ValueError(f"a replay's frames can take at most {MOST_UNPACKED // MEGABYTE} MB")
