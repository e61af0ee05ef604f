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

# Kernels release the GIL, so the threads that send work to worker processes need not wait for them.
_COMMON_OPTIONS = {
    "nopython": True,
    "error_model": "numpy",
    "nogil": True,
    "no_cfunc_wrapper": True,
}


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, allocates: bool = ..., inline: bool = ...) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, allocates: bool = False, inline: bool = True) -> Any:
    """Compile a function with numba on its first call, and keep the machine code for later runs.

    A kernel may create arrays only if `allocates` is set. It then has to count references to
    arrays, which is atomic and takes most of the time of a small kernel in a loop. A large kernel
    with many callers compiles sooner with `inline=False`.
    """
    if function is None:
        return partial(kernel, allocates=allocates, inline=inline)
    if numba.config.DISABLE_JIT:
        return function
    options = _COMMON_OPTIONS | {"forceinline": inline, "_nrt": allocates}
    compiled = _Kernel(function, targetoptions=options)
    with contextlib.suppress(RuntimeError):  # the user has no home folder
        compiled._cache = KernelCache(function)
    return compiled


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """A compiled function that Python can call.

    Other kernels call a `_Callee` copy instead, which has no Python wrapper and so compiles much
    sooner.
    """

    @cached_property
    def _numba_type_(self) -> Any:
        options = self.targetoptions | {"no_cpython_wrapper": True}
        self._callee = _Callee(self.py_func, targetoptions=options)
        return types.Dispatcher(self._callee)


class _Callee(CPUDispatcher):  # type: ignore[misc]
    """The copy of a kernel that only other kernels can call."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Treat constants as plain types, or numba would compile again for each constant passed."""
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)
