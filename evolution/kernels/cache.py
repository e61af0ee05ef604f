"""A disk cache of compiled kernels. Any fault in it only costs one more compilation.

It replaces numba's own cache, which is unreliable in three ways:

- numba notices a change only in a kernel's own file. Here, a module's folder is named after a hash
  of its source and all the project's source that it imports.
- numba's index can point two processes at one file. Here, each signature has its own file.
- numba loads whatever it finds. Here, each file starts with a checksum.
"""

import contextlib
import hashlib
import itertools
import logging
import os
import pickle
import re
import secrets
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import bytecode, compiler, serialize
from numba.core.runtime import rtsys

# numba names machine code after two counters that restart in each process. Functions cached by two
# processes could therefore share a name, and the linker would keep only one. A random start for
# one of the counters prevents that.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(60))

_log = logging.getLogger(__name__)
_only_loading = ContextVar("only_loading", default=False)

_SHIPPED = Path(__file__).with_name("shipped")  # a download's kernels, which are only ever read
_CHECKSUM_BYTES = 16
_IMPORT = re.compile(rb"(?m)^(?:from ([\w.]+) )?import (\([^)]*\)|.*)")


class NotCompiledError(Exception):
    """Raised inside `only_loading` when a kernel is not in the cache."""


@contextlib.contextmanager
def only_loading() -> Iterator[None]:
    """Make any kernel that is not cached raise `NotCompiledError`, instead of compiling."""
    token = _only_loading.set(True)
    try:
        yield
    finally:
        _only_loading.reset(token)


class KernelCache:
    """The cached machine code of one function, with the methods that numba's dispatcher calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._code = function.__code__
        self.cache_path = cache_folder(function.__module__, Path(self._code.co_filename))

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the cached code for these argument types, or None if it is missing or damaged.

        Inside `only_loading`, raise `NotCompiledError` instead of returning None.
        """
        rtsys.initialize(context)  # numba's way also imports its compiler, which takes 0.5 s
        path = self._path(signature, context.codegen())
        for place in (_SHIPPED / path.parent.name / path.name, path):
            with contextlib.suppress(OSError):
                data = place.read_bytes()
                if data[:_CHECKSUM_BYTES] == _checksum(path, data[_CHECKSUM_BYTES:]):
                    stored, parts = pickle.loads(data[_CHECKSUM_BYTES:])
                    if stored == signature:
                        return compiler.CompileResult._rebuild(context, *parts)
        if _only_loading.get():
            raise NotCompiledError(self._code.co_name)
        _say_once()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Store newly compiled code, and ignore any failure to write it.

        Code that holds a memory address of this process is not stored.
        """
        if compiled.library.has_dynamic_globals:
            return
        data = serialize.dumps((signature, compiled._reduce()))
        path = self._path(signature, compiled.codegen)
        partial = path.with_suffix(f".{secrets.token_hex(4)}")
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_bytes(_checksum(path, data) + data)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)

    def _path(self, signature: Any, codegen: Any) -> Path:
        tools = sys.implementation.cache_tag, numba.__version__, codegen.magic_tuple()
        key = _digest(repr((self._code.co_firstlineno, signature, tools)).encode())
        return self.cache_path / f"{self._code.co_name}-{key.hex()}.nbc"


@cache
def _say_once() -> None:
    """Explain the wait. Python prints this on standard error, unless logging has been set up."""
    _log.warning("evolution is compiling its kernels. This takes some seconds, once per install.")


def _checksum(path: Path, data: bytes) -> bytes:
    """Return a checksum of a cache file's name and contents.

    The name is included because another kernel's file may be intact and take the same types.
    """
    return _digest(f"{path.parent.name}/{path.name}".encode() + data)


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=_CHECKSUM_BYTES).digest()


@cache
def cache_folder(module: str, source: Path) -> Path:
    """Return the folder for the kernels of a module. The folder may be missing or read-only.

    Its name changes whenever `source` does, or any file that `source` imports, directly or not,
    from its own package or from `evolution`.
    """
    package = module.partition(".")[0]
    roots = {package: source.parents[module.count(".")], "evolution": Path(__file__).parents[2]}
    digest, waiting, seen = hashlib.blake2b(digest_size=8), [source], {source}
    for path in waiting:
        text, imported = _read_with_imports(path, *roots.items())
        digest.update(text)
        waiting += [each for each in imported if each not in seen]
        seen.update(imported)
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("drillyard", False)
    return Path(root) / f"{module}-{digest.hexdigest()}"


@cache
def _read_with_imports(source: Path, *roots: tuple[str, Path]) -> tuple[bytes, list[Path]]:
    """Return a file's bytes, and the files that it imports from the packages in `roots`.

    Each root is a package's name and the folder that contains the package.
    """
    text, packages, imported = source.read_bytes(), dict(roots), set()
    for origin, names in _IMPORT.findall(text):
        for name in re.findall(rb"[\w.]+", names):
            parts = (origin + b"." + name).decode().strip(".").split(".")
            if root := packages.get(parts[0]):  # the name is a module, or else something in one
                path = root.joinpath(*parts)
                choices = [path.with_suffix(".py"), path / "__init__.py"]
                choices += [path.parent.with_suffix(".py"), path.parent / "__init__.py"]
                imported.update([each for each in choices if each.is_file()][:1])
    return text, sorted(imported)
