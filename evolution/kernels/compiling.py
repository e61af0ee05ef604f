"""The `kernel` decorator: numba compilation, cached between runs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, overload

import numba

from evolution.kernels.cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, allocates: bool = ..., inline: bool = ...) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, allocates: bool = False, inline: bool = True) -> Any:
    """Compile a function on its first call, and keep the machine code for later runs.

    Only a kernel that `allocates` may create arrays. It has to count references to them, which is
    atomic and takes most of the time of a small kernel in a loop. A large kernel with many callers
    compiles sooner if it is not `inline`.
    """
    if function is None:
        return partial(kernel, allocates=allocates, inline=inline)
    folder = cache_folder(function.__module__, Path(function.__code__.co_filename))
    # numba reads the folder while decorating, so other users of numba never see ours.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        options = {"error_model": "numpy", "forceinline": inline, "_nrt": allocates}
        return numba.njit(cache=folder is not None, **options)(function)
    finally:
        numba.config.CACHE_DIR = previous
