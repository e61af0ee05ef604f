"""Keeps compiled kernels between runs. Whatever is wrong with it, the cost is one more compile.

It stands in for numba's own cache, which cannot be trusted in three ways. That notices a change
only in a kernel's own file, so here a module's folder is named after all the source that it draws
on. Its index can point two processes at one file, so here each signature has a file of its own.
And it loads whatever it finds, so here each file starts with a checksum.
"""

import contextlib
import hashlib
import itertools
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

# numba names machine code by two counters that start afresh in each process. Code that was cached
# by two processes could so share a name, and the linker would then keep only one of the two.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(60))

_only_loading = ContextVar("only_loading", default=False)

_CHECKSUM = 16  # bytes
_IMPORT = re.compile(rb"(?m)^(?:from ([\w.]+) )?import (\([^)]*\)|.*)")


class NotCompiledError(Exception):
    """A kernel is not in the cache, and is not to be compiled now."""


@contextlib.contextmanager
def only_loading() -> Iterator[None]:
    """In this block, a kernel that would have to be compiled raises `NotCompiledError`."""
    token = _only_loading.set(True)
    try:
        yield
    finally:
        _only_loading.reset(token)


class KernelCache:
    """The machine code of one function, in the form that numba's dispatcher asks for."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._code = function.__code__
        self.cache_path = cache_folder(function.__module__, Path(self._code.co_filename))

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The code for these argument types, or None if there is no sound copy of it."""
        rtsys.initialize(context)  # numba would also import its whole compiler, for half a second
        path = self._path(signature, context.codegen())
        with contextlib.suppress(OSError):
            data = path.read_bytes()
            if data[:_CHECKSUM] == _checksum(path, data[_CHECKSUM:]):
                stored, parts = pickle.loads(data[_CHECKSUM:])
                if stored == signature:
                    return compiler.CompileResult._rebuild(context, *parts)
        if _only_loading.get():
            raise NotCompiledError(self._code.co_name)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Store newly compiled code, if there is room and it holds no address of this process."""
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


def _checksum(path: Path, data: bytes) -> bytes:
    """It covers the name too, as another kernel's file may be sound and take the same types."""
    return _digest(f"{path.parent.name}/{path.name}".encode() + data)


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=_CHECKSUM).digest()


@cache
def cache_folder(module: str, source: Path) -> Path:
    """The folder for the kernels of a module. It may not exist, or be writable."""
    package = module.partition(".")[0]
    roots = {package: source.parents[module.count(".")], "evolution": Path(__file__).parents[2]}
    digest, waiting, seen = hashlib.blake2b(digest_size=8), [source], {source}
    for path in waiting:
        text, imported = _read(path, *roots.items())
        digest.update(text)
        waiting += [each for each in imported if each not in seen]
        seen.update(imported)
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("drillyard", False)
    return Path(root) / f"{module}-{digest.hexdigest()}"


@cache
def _read(source: Path, *roots: tuple[str, Path]) -> tuple[bytes, list[Path]]:
    """A file's bytes, and the files that it imports from the packages under these `roots`."""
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
