"""Saves genomes and checkpoints in files, and loads them again."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from evolution.checkpoints import MAX_CHECKPOINT_BYTES, Algorithm, checkpoint, resume
from evolution.genome import MAX_GENOME_BYTES, Genome
from evolution.multiobjective.sorters import Sorter
from evolution.parsing import check_size

T = TypeVar("T")


def save(saved: Genome | Algorithm, path: str | os.PathLike[str]) -> None:
    """Write a genome's JSON, or an algorithm's `checkpoint`, to the file `path`.

    The file is replaced in one step, so a crash or a full disk leaves the earlier one whole.
    """
    replace_file(path, saved.to_json() if isinstance(saved, Genome) else checkpoint(saved))


def replace_file(path: str | os.PathLike[str], text: str) -> None:
    """Write `text` to the file `path`, whole or not at all."""
    target = Path(path).resolve()  # replace the file that a symbolic link points to, not the link
    temporary = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def load_genome(path: str | os.PathLike[str]) -> Genome:
    """Return the genome in the file `path`. Raises `ValueError` if it is damaged or too large."""
    return load_with(Path(path), MAX_GENOME_BYTES, Genome.from_json)


def load_checkpoint(path: str | os.PathLike[str], sorter: Sorter | None = None) -> Any:
    """`resume` the algorithm in the file `path`. Raises `ValueError` as `resume` does."""
    return load_with(Path(path), MAX_CHECKPOINT_BYTES, lambda data: resume(data, sorter))


def load_with(path: Path, limit: int, parse: Callable[[bytes], T]) -> T:
    """Parse a file of at most `limit` bytes, and name the file in any `ValueError`."""
    try:
        check_size("the file", path.stat().st_size, limit)
        with path.open("rb") as file:
            return parse(file.read(limit + 1))  # a pipe has no size to check
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
