"""Names, writes, moves and copies files so that a failure loses nothing."""

import codecs
import contextlib
import itertools
import logging
import os
import re
import secrets
import shutil
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path, PureWindowsPath
from typing import BinaryIO, TextIO, cast

from game.errors import InputError

_log = logging.getLogger(__name__)

_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def check_writable(path: Path) -> None:
    """Raise `InputError` if `path` cannot be written. This only checks, and changes nothing."""
    with cannot_be("written", path, OSError, ValueError):
        if path.is_dir():
            raise IsADirectoryError("it is a folder")
        if os.name == "nt":
            check_windows_name(PureWindowsPath(path))
        folder = next((parent for parent in path.resolve().parents if parent.exists()), None)
        if folder is None:
            raise ValueError("there is no such drive")
        if not folder.is_dir():
            raise InputError(f"{path}: cannot be written: {folder} is not a folder")
        if not is_device(path):
            probe = _temporary_in(folder)
            probe.touch()
            probe.unlink()


def check_windows_name(path: PureWindowsPath) -> None:
    """Raise `ValueError` for a path that Windows refuses, or would not treat as a plain file."""
    for part in path.parts[bool(path.anchor) :]:
        if letter := re.search(r'[<>:"|?*\x00-\x1f]', part):
            raise ValueError(f"a name cannot have {letter[0]!r} in it on this system")
        if _RESERVED_ON_WINDOWS.fullmatch(part.partition(".")[0].strip().lower()):
            raise ValueError("this system keeps that name for a device")


def write_file(path: Path, content: str | bytes) -> None:
    """Replace `path` with `content`, text as UTF-8. If that fails, the old file is left whole."""
    with writing_bytes(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    """Yield a UTF-8 text file that replaces `path` only if the `with` block succeeds."""
    with writing_bytes(path) as file:
        yield cast(TextIO, codecs.getwriter("utf-8")(file))


@contextlib.contextmanager
def writing_bytes(path: Path) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` only if the `with` block ends without an error.

    A pipe or a device is written to directly. Raises `InputError` if the writing fails.
    """
    with cannot_be("written", path, OSError):
        if is_device(path):
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()  # replace the file that a symbolic link points to, not the link
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = _temporary_in(target.parent)
        try:
            with temporary.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
            _log.debug("Wrote %s", target)
        finally:
            temporary.unlink(missing_ok=True)


def is_file(path: Path) -> bool:
    """Return whether `path` exists and is not a folder. An invalid name gives False."""
    # Path's own methods can raise an error for an invalid name.
    return os.path.exists(path) and not os.path.isdir(path)  # noqa: PTH110, PTH112


def identity(path: Path) -> object:
    """Return a key that is equal for all paths to the same file, whether or not it exists yet."""
    with contextlib.suppress(OSError, ValueError):
        if (status := path.stat()).st_ino:  # some network drives give every file inode 0
            return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


def stamp(path: Path | None) -> tuple[int, int] | None:
    """Return a value that changes whenever the file is rewritten, or None if there is no file."""
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_ino) if status else None


def file_stem(name: str) -> str:
    """Return `name` reduced to a file name, without a suffix, that every file system accepts."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall(r"[a-z0-9]+", plain))[:48].strip("-") or "team"
    return f"{stem}-team" if _RESERVED_ON_WINDOWS.fullmatch(stem) else stem


def free_path(folder: Path, name: str, suffix: str, built_in: Collection[str] = ()) -> Path:
    """Return an unused path in `folder`, named after `name`.

    A name that is among the `built_in` names gets the prefix "my", since a look-up by name would
    otherwise find the built-in file first.
    """
    name = f"my {name}" if file_stem(name) in built_in else name
    numbers = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (folder / f"{file_stem(name)}{number}{suffix}" for number in numbers)
    return next(path for path in paths if not is_file(path))


def move(path: Path, target: Path) -> None:
    """Move the file at `path` to `target`, making its folder if need be."""
    with cannot_be("moved", path, OSError):
        target.parent.mkdir(parents=True, exist_ok=True)
        path.replace(target)


def copy(path: Path, target: Path) -> None:
    """Copy the file at `path` to `target`, whole or not at all."""
    with cannot_be("read", path, OSError), path.open("rb") as old, writing_bytes(target) as new:
        shutil.copyfileobj(old, new)


def is_device(path: Path) -> bool:
    """Return whether `path` is a pipe or a device (like /dev/null), which must not be replaced."""
    return path.is_char_device() or path.is_fifo()


def _temporary_in(folder: Path) -> Path:
    return folder / f".drillyard-{secrets.token_hex(6)}.tmp"


@contextlib.contextmanager
def cannot_be(done: str, path: Path, *errors: type[Exception]) -> Iterator[None]:
    """Turn any of `errors` into an `InputError`: "<path>: cannot be <done>"."""
    try:
        yield
    except errors as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"{path}: cannot be {done}: {cause.lower()}") from None
