"""Keeps other processes out of a folder that a tournament or a club is using."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from game.errors import InputError
from game.storage import files


@contextlib.contextmanager
def folder_lock(folder: Path, name: str, refusal: str) -> Iterator[None]:
    """Hold the lock file `name` in `folder`, which is made if need be.

    Raises `InputError` with the `refusal` if another process holds it, without waiting.
    """
    lock = FileLock(folder / name, timeout=0)
    with files.cannot_be("written", folder, OSError):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"{folder}: {refusal}") from None
    try:
        yield
    finally:
        lock.release()
