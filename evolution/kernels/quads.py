"""Quads: four floats in one vector register, for use in kernels.

numba vectorises only long loops by itself. A quad can be added to, subtracted from, multiplied by
or divided by another quad or a float, with exactly the results of four separate operations. In
plain Python, a quad is a numpy array of four floats.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from evolution.kernels.tables import Floats

Quad = Any
_VECTOR = ir.VectorType(ir.DoubleType(), 4)


def zeros() -> Quad:
    """Return a quad of four zeros."""
    return np.zeros(4)


def load(rows: Floats, row: int) -> Quad:
    """Return one row of a contiguous array of shape (rows, 4), as a quad."""
    return rows[row].copy()


def store(rows: Floats, row: int, value: Quad) -> None:
    """Write a quad to one row of a contiguous array of shape (rows, 4)."""
    rows[row] = value


def clipped(value: Quad, limit: float) -> Quad:
    """Return a quad, or a float, clipped to between `-limit` and `limit`."""
    return np.clip(value, -limit, limit)


class _QuadType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Quad")


_QUAD = _QuadType()
register_model(_QuadType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _as_vector(builder: Any, value: Any) -> Any:
    """Emit code that repeats a float in all four lanes. A quad is returned as it is."""
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 4)(None))


def _row_address(context: Any, builder: Any, kind: Any, rows: Any, row: Any) -> Any:
    """Emit code for the address of one row of `rows`."""
    start = context.make_array(kind)(context, builder, rows).data
    address = builder.gep(start, [builder.zext(row, ir.IntType(64))], source_etype=_VECTOR)
    address.type = ir.PointerType()  # numba marks it as pointing to a float; LLVM ignores that
    return address


def _zeros(_typing: Any) -> Any:
    return _QUAD(), lambda *_: _VECTOR(None)


def _load(_typing: Any, rows: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(_row_address(context, builder, rows, *values), align=8, typ=_VECTOR)

    return (_QUAD(rows, row), generate) if rows.layout == "C" else None


def _store(_typing: Any, rows: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        builder.store(values[2], _row_address(context, builder, rows, *values[:2]), align=8)

    return (types.none(rows, row, value), generate) if rows.layout == "C" else None


def _clip(_typing: Any, value: Any, limit: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        result, high = values[0], _as_vector(builder, values[1]) if value == _QUAD else values[1]
        for bound, beyond in ((builder.fneg(high), "<"), (high, ">")):
            result = builder.select(builder.fcmp_ordered(beyond, result, bound), bound, result)
        return result

    return value(value, types.float64), generate


def _overload_operator(operation: Callable[..., Any], instruction: str) -> None:
    """Make a Python operator compile to this LLVM instruction when either operand is a quad."""

    def typed(_typing: Any, left: Any, right: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            return getattr(builder, instruction)(*(_as_vector(builder, value) for value in values))

        kinds = (kind if kind == _QUAD else types.float64 for kind in (left, right))
        return _QUAD(*kinds), generate

    apply = intrinsic(typed)
    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if _QUAD in (a, b) else None)


_NO_REFERENCE_COUNTS = {"_nrt": False}
_new, _read, _write, _limit = map(intrinsic, (_zeros, _load, _store, _clip))
overload(zeros)(lambda: lambda: _new())
overload(load, _NO_REFERENCE_COUNTS)(lambda rows, row: lambda rows, row: _read(rows, row))
overload(store, _NO_REFERENCE_COUNTS)(
    lambda rows, row, value: lambda rows, row, value: _write(rows, row, value)
)
overload(clipped)(lambda value, limit: lambda value, limit: _limit(value, limit))
_overload_operator(operator.add, "fadd")
_overload_operator(operator.sub, "fsub")
_overload_operator(operator.mul, "fmul")
_overload_operator(operator.truediv, "fdiv")
