"""What compiled code is written with: the `kernel` decorator, array types, tables and `fuse`."""

from evolution.kernels.compiling import kernel
from evolution.kernels.fusing import Alert, Step, fuse, looped
from evolution.kernels.tables import Flags, Floats, Ints, Row, Table, row_dtype, table

__all__ = [
    "Alert",
    "Flags",
    "Floats",
    "Ints",
    "Row",
    "Step",
    "Table",
    "fuse",
    "kernel",
    "looped",
    "row_dtype",
    "table",
]
