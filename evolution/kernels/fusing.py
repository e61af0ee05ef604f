"""Calls that are made over and over with the same arrays, for the price of one.

Going from Python into a kernel costs as much as most of a tick's kernels do. So a run of calls is
written down once, with its arguments as machine words, and one kernel then replays it.
"""

import itertools
import operator
import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple, NoReturn, Self

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core.callconv import RETCODE_NONE, RETCODE_OK
from numba.extending import intrinsic, is_jitted

from evolution.kernels.compiling import kernel
from evolution.kernels.tables import Ints

Step = Callable[[], object]

_LENGTH, _THUNK, _CODE, _ALERTS, _RESULT, _HEADER = range(6)  # the words before a call's arguments
_RETURNED = RETCODE_OK.constant, RETCODE_NONE.constant


class HeldCall(partial[Any]):
    """A call of a kernel on raw addresses, which keeps their owner alive."""

    owner: object

    @classmethod
    def of(cls, owner: object, function: Callable[..., Any], *arguments: object) -> Self:
        """`partial(function, *arguments)`, holding on to `owner`."""
        call = cls(function, *arguments)
        call.owner = owner
        return call

    def __reduce__(self) -> NoReturn:
        raise TypeError("a copy of this call would still point into the original's memory")


@dataclass(frozen=True)
class Alert:
    """A step that seldom needs Python: only when `call` returns a whole number other than 0."""

    call: Callable[[], int]
    answer: Callable[[int], object]  # is given that number

    def __call__(self) -> None:
        if number := self.call():
            self.answer(number)


def fuse(steps: Iterable[Step]) -> Step:
    """A step that takes these in order. Any that is a `partial` of a kernel never enters Python.

    Such a step's arguments are fixed for good, so a number that changes must be in an array.
    """
    parts: list[Step] = []
    for compiled, group in itertools.groupby(steps, _is_compiled):
        run = list(group)
        parts += [_Tape(run).step] if compiled else run
    return parts[0] if len(parts) == 1 else partial(_take_each, parts)


class FusedSteps:
    """Runs the steps that `make(*inputs)` returns, and fuses them again when an input is replaced.

    A fused step holds the addresses of its arrays, so it is stale once one of them is swapped for
    another. That cannot go unnoticed if `make` takes all its arrays from immutable `inputs`.
    """

    def __init__(self, make: Callable[..., Iterable[Step]]) -> None:
        self._make = make
        self._inputs: tuple[object, ...] = (object(),)  # matches no call, so the first one fuses

    def __call__(self, *inputs: object) -> None:
        if not all(map(operator.is_, inputs, self._inputs)):
            self._step, self._inputs = fuse(self._make(*inputs)), inputs
        self._step()


def _call_of(step: Step) -> Any:
    return step.call if isinstance(step, Alert) else step


def _is_compiled(step: Step) -> bool:
    call = _call_of(step)
    return isinstance(call, partial) and is_jitted(call.func) and not call.keywords


def _take_each(steps: list[Step]) -> None:
    for step in steps:
        step()


class _Tape:
    """Compiled steps, written down."""

    def __init__(self, steps: list[Any]) -> None:
        words: list[int] = []
        self._answers = {}  # by the place of their calls
        for step in steps:
            call, alerts = _call_of(step), isinstance(step, Alert)
            if alerts:
                self._answers[len(words)] = step.answer
            entry, arguments = _entry_of(call.func, call.args), list(_words_of(call.args))
            assert len(arguments) == entry.words, f"numba passes {call.func} other arguments"
            words += [_HEADER + len(arguments), entry.thunk, entry.code, alerts, 0, *arguments]
        self._words = np.array(words, np.int64)
        self._replay = HeldCall.of(steps, _replay, self._words)

    @property
    def step(self) -> Step:
        return self._play if self._answers else partial(self._replay, 0)

    def _play(self) -> None:
        words, at = self._words, 0
        while (at := self._replay(at)) < len(words):
            self._answers[at](words.item(at + _RESULT))
            at += words.item(at + _LENGTH)


@kernel
def _replay(words: Ints, at: int) -> int:
    """Make the calls from word `at` on. Return where an alert stopped them, or else the end."""
    while at < len(words):
        call = words[at:]
        if call_c(call[_THUNK], (call[_CODE], call[_RESULT:].ctypes.data)) not in _RETURNED:
            raise RuntimeError("a kernel in a fused step raised an error")
        if call[_ALERTS] and call[_RESULT]:
            break
        at += call[_LENGTH]
    return at


def _words_of(values: Iterable[Any]) -> Iterator[int]:
    """The arguments as numba passes them from one compiled function to another."""
    for value in values:
        if isinstance(value, np.ndarray):
            unowned = 0, 0  # so its references are not counted
            yield from (*unowned, value.size, value.itemsize, value.ctypes.data)
            yield from value.shape + value.strides
        elif isinstance(value, tuple):
            yield from _words_of(value)
        else:
            yield _bits_of(value) if isinstance(value, float) else int(value)


def _bits_of(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


class _Entry(NamedTuple):
    """The way in to a kernel that has been compiled for some types."""

    thunk: int
    code: int
    words: int


_entries: dict[tuple[object, object], _Entry] = {}


def _entry_of(function: Any, arguments: tuple[Any, ...]) -> _Entry:
    if (key := (function, _kind_of(arguments))) not in _entries:
        types = function._compiler.fold_argument_types(tuple(map(numba.typeof, arguments)), {})[1]
        function.compile(types)
        compiled = function.overloads[types]
        result = compiled.signature.return_type
        if not isinstance(result, numba.types.NoneType | numba.types.Number | numba.types.Boolean):
            raise TypeError(f"a fused step has no room for the {result} that {function} returns")
        prototype = compiled.target_context.call_conv.get_function_type(result, types)
        code = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        kinds = tuple(ir.IntType(64) if each.is_pointer else each for each in prototype.args[2:])
        _entries[key] = _Entry(_thunk_for(kinds).get_function_address("thunk"), code, len(kinds))
    return _entries[key]


def _kind_of(value: Any) -> object:
    """All that numba's type for a value depends on. Finding the type itself is far slower."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        return value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
    return (type(value), *map(_kind_of, value)) if isinstance(value, tuple) else type(value)


@cache
def _thunk_for(kinds: tuple[Any, ...]) -> Any:
    """Machine code for `thunk(code, words)`, which calls `code` on words of these kinds.

    As in all of numba's code, two places come first: one for a result, and one for an error.
    """
    loads = "\n".join(
        f"%at{n} = getelementptr i64, i64* %words, i64 {n + 1}\n"
        f"%to{n} = bitcast i64* %at{n} to {kind}*\n%word{n} = load {kind}, {kind}* %to{n}"
        for n, kind in enumerate(kinds)
    )
    prototype = ", ".join(["i64*", "i64*", *map(str, kinds)])
    passed = "".join(f", {kind} %word{n}" for n, kind in enumerate(kinds))
    module = binding.parse_assembly(f"""
        define i32 @thunk(i32 ({prototype})* %code, i64* %words) {{
            {loads}
            %status = call i32 %code(i64* %words, i64* %words{passed})
            ret i32 %status
        }}""")
    machine = binding.Target.from_default_triple().create_target_machine(opt=1, jit=True)
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine


def _typed_call(_context: Any, address: Any, arguments: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        passed = [builder.extract_value(given[1], n) for n in range(len(arguments))]
        prototype = ir.FunctionType(ir.IntType(32), [each.type for each in passed])
        return builder.call(builder.inttoptr(given[0], prototype.as_pointer()), passed)

    return numba.types.int32(address, arguments), generate


call_c = intrinsic(_typed_call)
"""In a kernel, `call_c(address, arguments)` calls a C function of pointers and doubles."""
