"""What compiled code is written with: the `kernel` decorator, array types, tables and routines."""

from evolution.kernels.compiling import kernel
from evolution.kernels.routines import Step, routine
from evolution.kernels.tables import Flags, Floats, Ints, Row, Table, row_dtype, table

__all__ = [
    "Flags",
    "Floats",
    "Ints",
    "Row",
    "Step",
    "Table",
    "kernel",
    "routine",
    "row_dtype",
    "table",
]
