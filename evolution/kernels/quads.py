"""Four floats in one processor register, for kernels. In plain Python, a numpy array of four.

numba vectorises only long loops by itself. A quad adds, subtracts, multiplies and divides with
another quad or a float, and gives exactly the results of doing so four times.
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
    """Four noughts."""
    return np.zeros(4)


def load(rows: Floats, row: int) -> Quad:
    """One row of a contiguous (rows, 4) array."""
    return rows[row].copy()


def store(rows: Floats, row: int, value: Quad) -> None:
    """Write one row of a contiguous (rows, 4) array."""
    rows[row] = value


def clipped(value: Quad, limit: float) -> Quad:
    """A quad, or a float, kept between `-limit` and `limit`."""
    return np.clip(value, -limit, limit)


class _QuadType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Quad")


_QUAD = _QuadType()
register_model(_QuadType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _widened(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 4)(None))


def _address(context: Any, builder: Any, kind: Any, rows: Any, row: Any) -> Any:
    start = context.make_array(kind)(context, builder, rows).data
    index = builder.zext(row, ir.IntType(64))
    return builder.bitcast(
        builder.gep(start, [builder.shl(index, index.type(2))]), _VECTOR.as_pointer()
    )


def _zeros(_typing: Any) -> Any:
    return _QUAD(), lambda *_: _VECTOR(None)


def _load(_typing: Any, rows: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, rows, *values), align=8, typ=_VECTOR)

    return (_QUAD(rows, row), generate) if rows.layout == "C" else None


def _store(_typing: Any, rows: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, rows, *values[:2]), align=8)

    return (types.none(rows, row, value), generate) if rows.layout == "C" else None


def _clip(_typing: Any, value: Any, limit: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        result, high = values[0], _widened(builder, values[1]) if value == _QUAD else values[1]
        for bound, beyond in ((builder.fneg(high), "<"), (high, ">")):
            result = builder.select(builder.fcmp_ordered(beyond, result, bound), bound, result)
        return result

    return value(value, types.float64), generate


def _teach(operation: Callable[..., Any], instruction: str) -> None:
    def typed(_typing: Any, left: Any, right: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            return getattr(builder, instruction)(*(_widened(builder, value) for value in values))

        kinds = (kind if kind == _QUAD else types.float64 for kind in (left, right))
        return _QUAD(*kinds), generate

    apply = intrinsic(typed)
    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if _QUAD in (a, b) else None)


_LEAN = {"_nrt": False}
_new, _read, _write, _limit = map(intrinsic, (_zeros, _load, _store, _clip))
overload(zeros)(lambda: lambda: _new())
overload(load, _LEAN)(lambda rows, row: lambda rows, row: _read(rows, row))
overload(store, _LEAN)(lambda rows, row, value: lambda rows, row, value: _write(rows, row, value))
overload(clipped)(lambda value, limit: lambda value, limit: _limit(value, limit))
_teach(operator.add, "fadd")
_teach(operator.sub, "fsub")
_teach(operator.mul, "fmul")
_teach(operator.truediv, "fdiv")
