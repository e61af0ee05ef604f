"""The `kernel` decorator: numba compilation with a cache that cannot go stale."""

import hashlib
import inspect
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the machine code for later runs."""
    return _compile(function, counted=True)


def lean(function: Function) -> Function:
    """A `kernel` that allocates no arrays, and so need not count references to the ones it uses.

    The counting is atomic, and takes most of the time of a small kernel called in a loop.
    """
    return _compile(function, counted=False)


def routine(function: Function) -> Function:
    """A `lean` kernel that is called, not copied into its callers, which is quicker to compile."""
    return _compile(function, counted=False, inlined=False)


def _compile(function: Function, counted: bool, inlined: bool = True) -> Function:
    # A helper may be in a sibling folder, so a module goes by its second-level package.
    below_second_level = max(function.__module__.count(".") - 2, 0)
    folder = cache_folder(Path(inspect.getfile(function)).parents[below_second_level])
    # numba reads the folder while decorating, so other users of numba never see ours.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        options = {"error_model": "numpy", "forceinline": inlined, "_nrt": counted}
        compiled = numba.njit(cache=folder is not None, **options)(function)
    finally:
        numba.config.CACHE_DIR = previous
    return cast(Function, compiled)


@cache
def cache_folder(package: Path) -> Path | None:
    """Where the kernels of `package` are cached, or None if that place is not writable.

    numba notices a change only in a kernel's own file, not in a helper or constant that it
    imports. So the folder is named after all the sources that a kernel may draw on: those in and
    below its own folder, and the top level of this library.
    """
    digest = hashlib.blake2b(digest_size=8)
    for source in sorted({*package.rglob("*.py"), *Path(__file__).parent.glob("*.py")}):
        digest.update(source.read_bytes())
    try:
        root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("drillyard", False)
        folder = Path(root) / f"{package.name}-{digest.hexdigest()}"
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):  # RuntimeError: the user has no home folder
        return None
    return folder
