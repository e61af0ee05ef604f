"""Calls pymunk's own C ray query from a kernel, at a twentieth of the cost of a Python call.

This is the one file that touches pymunk's private interface. `query_address` returns None
wherever the call is not known to work, and `RayCaster` then uses the public query instead.
"""

import math
import os
import platform
import sys
from functools import cache
from typing import Any, NamedTuple

import numba
import numpy as np
import pymunk
from llvmlite import ir
from numba.extending import intrinsic

from evolution.arrays import Floats, Ints, Table, table
from evolution.jit import kernel

PUBLIC_QUERY_SWITCH = "DRILLYARD_PUBLIC_RAYS"

# On these a cpVect travels as two doubles in registers. Windows passes it by pointer.
_SYSTEMS = ("linux", "darwin")
_MACHINES = ("x86_64", "aarch64", "arm64")
# A cpSegmentQueryInfo, in 8-byte words: the shape, the point (2), the normal (2), alpha.
_INFO_WORDS, _ALPHA = 6, 5


class Query(NamedTuple):
    """One ray against one shape."""

    ray: int
    shape: int
    start_x: float
    start_y: float
    end_x: float
    end_y: float


def shape_address(shape: pymunk.Shape) -> int:
    """The C pointer to `shape`, valid for as long as the shape lives."""
    from pymunk._chipmunk_cffi import ffi

    return int(ffi.cast("uintptr_t", shape._shape))


def query_address() -> int | None:
    """The address of `cpShapeSegmentQuery`, if kernels can call it here."""
    known = sys.platform in _SYSTEMS and platform.machine() in _MACHINES and sys.maxsize > 2**32
    if not known or numba.config.DISABLE_JIT or os.environ.get(PUBLIC_QUERY_SWITCH):
        return None
    return _checked_address()


@cache
def _checked_address() -> int | None:
    """Find the function, and see that it gives the public query's answers for a hit and a miss."""
    wall = pymunk.Segment(pymunk.Body(body_type=pymunk.Body.STATIC), (1, -7), (9, 8), 2)
    wall.cache_bb()
    try:
        from pymunk._chipmunk_cffi import ffi, lib

        address = int(ffi.cast("uintptr_t", ffi.addressof(lib, "cpShapeSegmentQuery")))
        shapes = np.array([shape_address(wall)])
        layout = ffi.sizeof("cpSegmentQueryInfo"), ffi.offsetof("cpSegmentQueryInfo", "alpha")
    except (ImportError, AttributeError, KeyError, TypeError):
        return None
    if layout != (8 * _INFO_WORDS, 8 * _ALPHA):
        return None
    queries, clear = table(Query, 2), np.ones(2)
    queries[0], queries[1] = Query(0, 0, -5, 1, 20, 3), Query(1, 0, -5, 1, -9, 30)
    run_queries(address, shapes, queries, clear)
    hit = wall.segment_query((-5, 1), (20, 3))
    return address if hit and math.isclose(clear[0], hit.alpha) and clear[1] == 1 else None


@kernel
def run_queries(address: int, shapes: Ints, queries: Table, clear: Floats) -> None:
    """Lower `clear[ray]` to the share of each ray that lies before its shape.

    `address` must be an argument: the cache would keep a global's value from an earlier run.
    """
    info = np.empty(_INFO_WORDS)
    for query in queries:
        start, end = (query.start_x, query.start_y), (query.end_x, query.end_y)
        if _segment_query(address, shapes[query.shape], *start, *end, 0.0, info.ctypes.data):
            clear[query.ray] = min(clear[query.ray], info[_ALPHA])


def _typed_call(
    _context: Any, function: Any, shape: Any, ax: Any, ay: Any, bx: Any, by: Any, r: Any, info: Any
) -> Any:
    """`cpBool cpShapeSegmentQuery(cpShape*, cpVect a, cpVect b, cpFloat radius, info*)`."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, *rest = arguments
        prototype = ir.FunctionType(ir.IntType(8), [argument.type for argument in rest])
        return builder.call(builder.inttoptr(address, prototype.as_pointer()), rest)

    return numba.types.uint8(function, shape, ax, ay, bx, by, r, info), generate


_segment_query = intrinsic(_typed_call)
