"""Names, writes, moves and copies files so that nothing is lost.

Every file is written through this module. A write happens whole or not at all, and any file that it
replaces is first copied to the trash. Only a `StateFile` replaces a file without keeping a copy.
"""

import codecs
import contextlib
import filecmp
import itertools
import logging
import os
import re
import secrets
import shutil
import stat
import unicodedata
from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from pathlib import Path, PureWindowsPath
from typing import BinaryIO, Self, TextIO, TypeVar, cast

from game.errors import InputError
from game.storage.places import home, origin_note, trash_folder

_log = logging.getLogger(__name__)

_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")

T = TypeVar("T")
ReplacementListener = Callable[[Path, Path], object]
"""A callback that is given the path of a file that was replaced, and the path of its copy."""

_listener: ContextVar[ReplacementListener | None] = ContextVar("listener", default=None)
_being_rewritten: ContextVar["StateFile | None"] = ContextVar("being_rewritten", default=None)
_private = ContextVar("private", default=False)


class StateFile:
    """A file that the program keeps rewriting with its running state, such as a checkpoint.

    The version that this object last wrote or claimed is replaced without a copy. Any other
    version, such as an older file or one that another program saved, goes to the trash as usual.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp: tuple[int, int] | None = None

    @property
    def is_ours(self) -> bool:
        """Whether the file exists, and is the version that was last written or claimed."""
        return self._stamp is not None and self._stamp == stamp(self.path)

    def claim(self) -> Self:
        """Declare that the file as it is now needs no copy. Call this just before reading it."""
        self._stamp = stamp(self.path)
        return self

    @contextlib.contextmanager
    def rewriting(self) -> Iterator[None]:
        """Treat any write to the file in this `with` block as the next version of the state."""
        before = stamp(self.path)
        with _setting(_being_rewritten, self):
            yield
        if stamp(self.path) != before:
            self.claim()


def updating(path: Path) -> contextlib.AbstractContextManager[None]:
    """Return a context for reading a file and writing it back with more in it, keeping no copy."""
    return StateFile(path).claim().rewriting()


def on_replacement(listener: ReplacementListener) -> contextlib.AbstractContextManager[None]:
    """Return a context in which `listener` hears of replaced files. Otherwise, they are logged."""
    return _setting(_listener, listener)


def private() -> contextlib.AbstractContextManager[None]:
    """Return a context in which every file is written so that only its owner can read it."""
    return _setting(_private, True)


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
            temporary.touch(0o600 if _private.get() else 0o666, exist_ok=False)
            with temporary.open("wb") as file:
                yield file
                _flush_to_disk(file)
            if target.exists() and not _private.get():
                shutil.copymode(target, temporary)
            _put_in_place(temporary, path)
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


def saved_at(path: Path) -> float:
    """Return when a file was last written, in seconds since 1970, or 0 if there is no file."""
    return (stamp(path) or (0, 0))[0] / 1e9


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
    """Move `path` to `target`, making its folder if need be. A file there goes to the trash."""
    with cannot_be("moved", path, OSError):
        target.parent.mkdir(parents=True, exist_ok=True)
        _put_in_place(path, target)


def copy(path: Path, target: Path) -> None:
    """Copy the file at `path` to `target`, whole or not at all."""
    with cannot_be("read", path, OSError), path.open("rb") as old, writing_bytes(target) as new:
        shutil.copyfileobj(old, new)


def append(path: Path, text: str) -> None:
    """Add `text` to the end of a file, as UTF-8."""
    with cannot_be("written", path, OSError), path.open("ab") as file:
        file.write(text.encode())
        _flush_to_disk(file)


def keep_copy(path: Path) -> Path:
    """Copy a file to the trash, and return the copy's path. Raises `InputError` if that fails.

    If the trash cannot be written, a file from outside the data folder is copied beside itself.
    """
    try:
        kept = _copy_into(trash_folder(), path, path.stem)
    except InputError:
        if path.resolve().is_relative_to(home().resolve()):
            raise
        return _copy_into(path.parent, path, f"{path.stem} old")
    note_origin(kept, path)
    return kept


def note_origin(trashed: Path, origin: Path) -> None:
    """Record where a file in the trash came from. If that fails, the file is kept all the same."""
    with contextlib.suppress(OSError):
        (note := origin_note(trashed)).parent.mkdir(exist_ok=True)
        note.write_bytes(os.fsencode(origin.resolve()))


def is_device(path: Path) -> bool:
    """Return whether `path` is a pipe or a device (like /dev/null), which must not be replaced."""
    return path.is_char_device() or path.is_fifo()


def _put_in_place(new: Path, path: Path) -> None:
    """Rename `new` to `path`, keeping a copy of any file that would be lost, and saying so."""
    target = path.resolve()
    kept = keep_copy(path) if _would_be_lost(target, new) else None
    try:
        new.replace(target)
    except OSError:
        if kept:  # the old file is still in its place
            kept.unlink()
        raise
    _flush_folder(target.parent)
    if kept and (listener := _listener.get()):
        listener(path, kept)
    elif kept:
        _log.warning("%s was replaced. The old file is kept as %s", path, kept)


def _would_be_lost(old: Path, new: Path) -> bool:
    state = _being_rewritten.get()
    if state and state.is_ours and state.path.resolve() == old:
        return False
    return old.is_file() and old.stat().st_size > 0 and not filecmp.cmp(old, new, shallow=False)


def _copy_into(folder: Path, path: Path, name: str) -> Path:
    """Copy a file to a new one in `folder`, which is named after `name`, and return its path."""
    with cannot_be("written", folder, OSError):
        folder.mkdir(parents=True, exist_ok=True)
        target = free_path(folder, name, path.suffix)
        try:
            target.touch(exist_ok=False)
        except FileExistsError:  # another program has just taken that name
            return _copy_into(folder, path, f"{secrets.token_hex(2)} {name}")
        try:
            target.chmod(path.stat().st_mode | stat.S_IWUSR)  # a private file stays private
            with path.open("rb") as old, target.open("wb") as new:
                shutil.copyfileobj(old, new)
                _flush_to_disk(new)
        except BaseException:
            target.unlink()
            raise
    _flush_folder(folder)
    return target


def _flush_to_disk(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def _flush_folder(folder: Path) -> None:
    """Make the folder's new entries survive a power cut. Windows has no such call."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextlib.contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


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
