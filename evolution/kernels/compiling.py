"""The `kernel` decorator: numba compilation, cached between runs."""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, overload

import numba

from evolution.kernels.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Without the lock, the threads that carry work to other processes need not wait for their turn.
_ALWAYS = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}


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
    compiled = numba.njit(forceinline=inline, _nrt=allocates, **_ALWAYS)(function)
    with contextlib.suppress(RuntimeError):  # the user has no home folder
        compiled._cache = KernelCache(function)
    return compiled
