"""The `kernel` decorator: numba compilation, cached between runs."""

import contextlib
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, TypeVar, overload

import numba
from numba import types
from numba.core.registry import CPUDispatcher

from evolution.kernels.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Without the lock, the threads that carry work to other processes need not wait for their turn.
_ALWAYS = {"nopython": True, "error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}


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
    if numba.config.DISABLE_JIT:
        return function
    options = _ALWAYS | {"forceinline": inline, "_nrt": allocates}
    compiled = _Kernel(function, targetoptions=options)
    with contextlib.suppress(RuntimeError):  # the user has no home folder
        compiled._cache = KernelCache(function)
    return compiled


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """Other kernels call a twin of it that Python cannot, which compiles much sooner."""

    @cached_property
    def _numba_type_(self) -> Any:
        options = self.targetoptions | {"no_cpython_wrapper": True}
        self._twin = _Callee(self.py_func, targetoptions=options)
        return types.Dispatcher(self._twin)


class _Callee(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """numba would compile it again for each constant that it is passed."""
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)
