"""Joins kernel calls that are repeated with the same arrays, so that Python makes only one call.

Calling a kernel from Python costs as much as running most of a tick's kernels does. So a sequence
of calls is recorded once, with its arguments as 64-bit words, and one kernel then replays it. A
`Step` is any call that takes no arguments.
"""

import itertools
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from operator import is_
from typing import Any, NamedTuple, NoReturn, Self

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core.callconv import RETCODE_NONE, RETCODE_OK
from numba.core.dispatcher import Dispatcher

from evolution.kernels.addresses import call_c
from evolution.kernels.compiling import kernel
from evolution.kernels.tables import Ints

Step = Callable[[], object]

# A recorded call starts with a header of five words: the call's length in words, the address of its
# thunk, the address of its kernel, what a result other than 0 leads to, and its result. Its
# arguments follow.
_LENGTH, _THUNK, _CODE, _SEQUEL, _RESULT, _HEADER = range(6)
_GO_ON, _CALL_BACK, _START_OVER = range(3)
_SUCCESS_CODES = RETCODE_OK.constant, RETCODE_NONE.constant


class HeldCall(partial[Any]):
    """A kernel call that uses raw addresses, and keeps the owner of that memory alive."""

    owner: object

    @classmethod
    def of(cls, owner: object, function: Callable[..., Any], *arguments: object) -> Self:
        """Return `partial(function, *arguments)`, with a reference to `owner`."""
        call = cls(function, *arguments)
        call.owner = owner
        return call

    def __reduce__(self) -> NoReturn:
        raise TypeError("a copy of this call would still point into the original's memory")


@dataclass(frozen=True)
class StepWithCallback:
    """A step that runs `call`, and returns to Python for `answer` only if the result is not 0."""

    call: Callable[[], int]
    answer: Callable[[int], object]  # a callback that is given the result of `call`

    def __call__(self) -> None:
        if number := self.call():
            self.answer(number)


class RepeatWhile(partial[bool]):
    """A kernel call at the end of some steps. For as long as it returns True, they start over."""


def fuse(steps: Iterable[Step]) -> Step:
    """Return one step that runs `steps` in order.

    Consecutive steps that are each a `partial` of a kernel, or a `StepWithCallback` of one, run
    without returning to Python. Their arguments are fixed for good, so a number that changes must
    be passed in an array.
    """
    steps, parts = list(steps), list[Step]()
    if steps and isinstance(steps[-1], RepeatWhile) and not all(map(_is_compiled, steps)):
        return partial(_repeat, fuse(steps[:-1]), steps[-1])
    for compiled, group in itertools.groupby(steps, _is_compiled):
        run = list(group)
        parts += [_Tape(run).step] if compiled else run
    return parts[0] if len(parts) == 1 else partial(_run_in_order, parts)


def fused_from(make: Callable[..., Iterable[Step]]) -> Callable[..., Step]:
    """Return a function that gives the steps of `make(*inputs)`, fused once for the same inputs.

    A fused step holds the addresses of its arrays, so it is stale once one of them is swapped for
    another. The function notices a replaced input and fuses again. That catches every swap, as long
    as `make` takes all its arrays from the inputs, and the inputs are immutable.
    """
    fused_for: tuple[object, ...] = ()
    step: Step = int

    def step_for(*inputs: object) -> Step:
        nonlocal fused_for, step
        if len(inputs) != len(fused_for) or not all(map(is_, inputs, fused_for)):
            step, fused_for = fuse(make(*inputs)), inputs
        return step

    return step_for


def _call_of(step: Step) -> Any:
    return step.call if isinstance(step, StepWithCallback) else step


def _is_compiled(step: Step) -> bool:
    call = _call_of(step)
    return isinstance(call, partial) and isinstance(call.func, Dispatcher) and not call.keywords


def _run_in_order(steps: list[Step]) -> None:
    for step in steps:
        step()


def _repeat(step: Step, again: RepeatWhile) -> None:
    step()
    while again():
        step()


class _Tape:
    """A sequence of compiled steps, recorded as an array of words that `_replay` runs."""

    def __init__(self, steps: list[Any]) -> None:
        words: list[int] = []
        known: dict[int, tuple[object, list[int]]] = {}  # steps share most of their arrays
        self._answers = {}  # each step's callback, by the index of its call's first word
        for step in steps:
            call, sequel = _call_of(step), _START_OVER if isinstance(step, RepeatWhile) else _GO_ON
            if isinstance(step, StepWithCallback):
                self._answers[len(words)], sequel = step.answer, _CALL_BACK
            key, arguments = _encoded(call.args, known)
            entry = _entry_of(call.func, call.args, key)
            assert len(arguments) == entry.words, f"numba passes {call.func} other arguments"
            words += [_HEADER + len(arguments), entry.thunk, entry.code, sequel, 0, *arguments]
        self._words = np.array(words, np.int64)
        self._replay_all = HeldCall.of(steps, _replay, self._words, 0)

    @property
    def step(self) -> Step:
        """The step that runs the whole sequence."""
        return self._play if self._answers else self._replay_all

    def _play(self) -> None:
        """Replay the calls, pausing to run the callback of each step that returns non-zero."""
        words, at = self._words, 0
        while (at := _replay(words, at)) < len(words):
            self._answers[at](words.item(at + _RESULT))
            at += words.item(at + _LENGTH)


@kernel
def _replay(words: Ints, at: int) -> int:
    """Make the recorded calls from word `at` on.

    Return the index of the first step that has a callback and a result other than 0, or
    `len(words)` if there is none.
    """
    while at < len(words):
        call = words[at:]
        if call_c(call[_THUNK], (call[_CODE], call[_RESULT:].ctypes.data)) not in _SUCCESS_CODES:
            raise RuntimeError("a kernel in a fused step raised an error")
        sequel = call[_SEQUEL] if call[_RESULT] else _GO_ON
        if sequel == _CALL_BACK:
            break
        at = 0 if sequel == _START_OVER else at + call[_LENGTH]
    return at


def _encoded(value: Any, known: dict[int, tuple[object, list[int]]]) -> tuple[object, list[int]]:
    """Return a key for numba's type of `value`, and the words that numba would pass for it.

    Finding the type itself is far slower. `known` has earlier answers for arrays, by their `id`.
    """
    if isinstance(value, np.ndarray):
        if id(value) not in known:
            unowned = 0, 0  # with no owner, the array's references are not counted
            words = [*unowned, value.size, value.itemsize, value.ctypes.data]
            key = value.dtype, value.ndim, value.flags.c_contiguous, value.flags.f_contiguous
            known[id(value)] = (key, value.flags.writeable), [*words, *value.shape, *value.strides]
        return known[id(value)]
    if isinstance(value, tuple):
        keys: list[object] = [type(value)]
        words = []
        for item in value:
            item_key, item_words = _encoded(item, known)
            keys.append(item_key)
            words += item_words
        return tuple(keys), words
    return type(value), [_bits_of(value) if isinstance(value, float) else int(value)]


def _bits_of(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


class _Entry(NamedTuple):
    """What is needed to call a kernel that has been compiled for particular argument types."""

    thunk: int  # the address of the function that unpacks the arguments and calls `code`
    code: int  # the address of the kernel's machine code
    words: int  # the number of words that the arguments take
    engine: object  # it holds the thunk, and if two threads race, may not be the cached one


_entries: dict[tuple[object, object], _Entry] = {}


def _entry_of(function: Any, arguments: tuple[Any, ...], type_key: object) -> _Entry:
    """Compile a kernel for the types of `arguments` if need be, and return how to call it."""
    if (key := (function, type_key)) not in _entries:
        folded = function._compiler.fold_argument_types(tuple(map(numba.typeof, arguments)), {})[1]
        # A direct call gives `*args` the type of a plain tuple, and this must share its code.
        starred = numba.types.StarArgTuple | numba.types.StarArgUniTuple
        types = tuple(numba.types.Tuple(t.types) if isinstance(t, starred) else t for t in folded)
        function.compile(types)
        compiled = function.overloads[types]
        result = compiled.signature.return_type
        if not isinstance(result, numba.types.NoneType | numba.types.Number | numba.types.Boolean):
            raise TypeError(f"a fused step has no room for the {result} that {function} returns")
        prototype = compiled.target_context.call_conv.get_function_type(result, types)
        code = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        kinds = tuple(ir.IntType(64) if each.is_pointer else each for each in prototype.args[2:])
        engine = _thunk_for(kinds)
        thunk = engine.get_function_address("thunk")
        _entries.setdefault(key, _Entry(thunk, code, len(kinds), engine))
    return _entries[key]


@cache
def _thunk_for(kinds: tuple[Any, ...]) -> Any:
    """Compile `thunk(code, words)`, which calls `code` with arguments of the LLVM types `kinds`.

    The thunk reads the arguments from `words[1:]`. Every numba function first takes two pointers,
    one for its result and one for an error, and both are pointed at `words[0]`. Return the LLVM
    engine that holds the machine code.
    """
    loads = "\n".join(
        f"%at{n} = getelementptr i64, ptr %words, i64 {n + 1}\n%word{n} = load {kind}, ptr %at{n}"
        for n, kind in enumerate(kinds)
    )
    passed = "".join(f", {kind} %word{n}" for n, kind in enumerate(kinds))
    module = binding.parse_assembly(f"""
        define i32 @thunk(ptr %code, ptr %words) {{
            {loads}
            %status = call i32 %code(ptr %words, ptr %words{passed})
            ret i32 %status
        }}""")
    machine = binding.Target.from_default_triple().create_target_machine(opt=1, jit=True)
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine
