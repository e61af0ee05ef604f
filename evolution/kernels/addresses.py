"""Calls from a kernel to machine code whose address is known only at run time."""

from collections.abc import Sequence
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic


class _Function(ir.Value):  # type: ignore[misc]
    """A pointer to a function, with the type that LLVM's opaque pointers do not carry."""

    def __init__(self, pointer: Any, function_type: Any) -> None:
        self.type, self.get_reference = pointer.type, pointer.get_reference
        self.function_type = function_type


def emit_call(builder: Any, address: Any, result_type: Any, arguments: Sequence[Any]) -> Any:
    """Emit code that calls the C function at the integer `address`, and return its result."""
    function_type = ir.FunctionType(result_type, [each.type for each in arguments])
    pointer = builder.inttoptr(address, ir.PointerType())
    return builder.call(_Function(pointer, function_type), arguments)


def _typed_call(_context: Any, address: Any, arguments: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        passed = [builder.extract_value(values[1], n) for n in range(len(arguments))]
        return emit_call(builder, values[0], ir.IntType(32), passed)

    return numba.types.int32(address, arguments), generate


call_c = intrinsic(_typed_call)
"""In a kernel, `call_c(address, arguments)` calls a C function of pointers and doubles."""
