"""Tools for writing compiled code: the `kernel` decorator, array types, tables and `fuse`."""

from evolution.kernels.compiling import kernel
from evolution.kernels.fusing import RepeatWhile, Step, StepWithCallback, fuse, fused_from
from evolution.kernels.tables import Flags, Floats, Ints, Row, Table, row_dtype, table

__all__ = [
    "Flags",
    "Floats",
    "Ints",
    "RepeatWhile",
    "Row",
    "Step",
    "StepWithCallback",
    "Table",
    "fuse",
    "fused_from",
    "kernel",
    "row_dtype",
    "table",
]
