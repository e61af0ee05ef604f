"""Short cuts that call pymunk's C functions directly, without its Python wrappers.

This is the only file that touches pymunk's private interface. Wherever a short cut is not known to
work, the function that offers it returns None. The caller then uses pymunk's public interface,
which gives the same results.
"""

import os
import platform
import sys
import sysconfig
from functools import cache
from typing import Any, NamedTuple

import numba
import numpy as np
import pymunk
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from pymunk import batch

from evolution.kernels import Floats, Ints, Step, Table, kernel, table
from evolution.kernels.addresses import call_c, emit_call
from evolution.kernels.fusing import HeldCall

PUBLIC_QUERY_SWITCH = "DRILLYARD_PUBLIC_RAYS"

# On these systems and machines, a cpVect is passed as two doubles in registers.
_SYSTEMS = ("linux", "darwin")
_MACHINES = ("x86_64", "aarch64", "arm64")
# On x64 Windows it is passed as a pointer. `platform.machine()` is no use for this test, because
# under an emulator it names the real hardware.
_BY_POINTER = sysconfig.get_platform() == "win-amd64"
# A cpSegmentQueryInfo, in 8-byte words: the shape, the point (2), the normal (2), alpha.
_INFO_WORDS, _ALPHA = 6, 5
_STEPPING = (
    *("cpSpaceEachBody", "cpSpaceStep"),
    *("pmSpaceBodySetIteratorFuncBatched", "pmSpaceBodyGetIteratorFuncBatched"),
)


class RayQuery(NamedTuple):
    """A request to test one ray against one shape. `ray` and `shape` are indices."""

    ray: int
    shape: int
    start_x: float
    start_y: float
    end_x: float
    end_y: float


def shape_address(shape: pymunk.Shape) -> int:
    """Return the C pointer to `shape`, which is valid for as long as the shape lives."""
    from pymunk._chipmunk_cffi import ffi

    return int(ffi.cast("uintptr_t", shape._shape))


def batch_stepper(
    space: pymunk.Space,
    seconds: float,
    sent: tuple[batch.BodyFields, batch.Buffer],
    received: tuple[batch.BodyFields, batch.Buffer],
) -> Step | None:
    """Return one kernel call that writes a batch to the bodies, steps `space`, and reads a batch.

    `sent` and `received` each give a batch's fields and its buffer. The call skips pymunk's
    bookkeeping for callbacks, so the space must have none. Return None if the short cut is
    unavailable.
    """
    if numba.config.DISABLE_JIT or os.environ.get(PUBLIC_QUERY_SWITCH):
        return None
    try:
        from pymunk._chipmunk_cffi import ffi, lib

        batches = [
            ffi.new(
                "pmBatchedData *",
                {"fields": fields.value, "floatArray": data._float_arr, "intArray": data._int_arr},
            )
            for fields, data in (sent, received)
        ]
        counts = [ffi.buffer(ffi.addressof(each.floatArray, "num")) for each in batches]
        pointers = [*(ffi.addressof(lib, name) for name in _STEPPING), space._space]
        addresses = tuple(int(ffi.cast("intptr_t", each)) for each in pointers)
    except (ImportError, AttributeError, KeyError, TypeError):
        return None
    views = [np.frombuffer(each, np.intc) for each in (*map(ffi.buffer, batches), *counts)]
    return HeldCall.of((space, sent, received), _step, addresses, seconds, *views)


@kernel
def _step(
    addresses: tuple[int, ...],
    seconds: float,
    sent: Ints,
    received: Ints,
    written: Ints,
    read: Ints,
) -> None:
    each_body, step, setter, getter, space = addresses
    written[0] = read[0] = 0
    call_c(each_body, (space, setter, sent.ctypes.data))
    call_c(step, (space, seconds))
    call_c(each_body, (space, getter, received.ctypes.data))


def query_address() -> int | None:
    """Return the address of `cpShapeSegmentQuery`, or None if kernels cannot call it here.

    A call from a kernel takes a twentieth of the time of a call from Python.
    """
    known = _BY_POINTER or (
        sys.platform in _SYSTEMS and platform.machine() in _MACHINES and sys.maxsize > 2**32
    )
    if not known or numba.config.DISABLE_JIT or os.environ.get(PUBLIC_QUERY_SWITCH):
        return None
    return _checked_address()


@cache
def _checked_address() -> int | None:
    """Return the C query's address if it matches the public query on a hit and a miss, or None."""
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
    queries, clear = table(RayQuery, 2), np.ones(2)
    queries[0], queries[1] = RayQuery(0, 0, -5, 1, 20, 3), RayQuery(1, 0, -5, 1, -9, 30)
    run_queries(address, shapes, queries, clear)
    hit = wall.segment_query((-5, 1), (20, 3))
    return address if hit and clear.tolist() == [hit.alpha, 1] else None


@kernel
def run_queries(address: int, shapes: Ints, queries: Table, clear: Floats) -> None:
    """For each query, lower `clear[ray]` to the share of the ray that lies before the shape.

    `shapes` holds C pointers. `address` must be an argument, because the cache of compiled code
    would keep a global's value from an earlier run.
    """
    for query in queries:
        start, end = (query.start_x, query.start_y), (query.end_x, query.end_y)
        share = _clear_share(address, shapes[query.shape], *start, *end)
        clear[query.ray] = min(clear[query.ray], share)


def _vector(builder: Any, x: Any, y: Any) -> list[Any]:
    """Return the LLVM arguments that pass one cpVect to a C function."""
    if not _BY_POINTER:
        return [x, y]
    # The callee may overwrite its copy, so every call fills it again.
    copy = cgutils.alloca_once(builder, ir.ArrayType(x.type, 2))
    copy.align = 16
    builder.store(cgutils.pack_array(builder, [x, y]), copy)
    return [copy]


def _typed_call(_context: Any, address: Any, shape: Any, ax: Any, ay: Any, bx: Any, by: Any) -> Any:
    """Generate a call of `cpShapeSegmentQuery(shape, a, b, 0, &info)`.

    The generated code returns `info.alpha`, which is 1 for a miss.
    """

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        double = ir.DoubleType()
        info = cgutils.alloca_once(builder, double, size=_INFO_WORDS)
        start, end = _vector(builder, *arguments[2:4]), _vector(builder, *arguments[4:6])
        passed = [arguments[1], *start, *end, double(0), info]
        emit_call(builder, arguments[0], ir.IntType(8), passed)
        alpha = builder.gep(info, [ir.IntType(32)(_ALPHA)], source_etype=double)
        return builder.load(alpha, typ=double)

    return numba.types.float64(address, shape, ax, ay, bx, by), generate


_clear_share = intrinsic(_typed_call)
