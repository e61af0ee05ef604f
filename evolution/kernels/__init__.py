"""What compiled code is written with: the `kernel` decorator, array types and tables."""

from evolution.kernels.compiling import kernel
from evolution.kernels.tables import Flags, Floats, Ints, Row, Table, row_dtype, table

__all__ = ["Flags", "Floats", "Ints", "Row", "Table", "kernel", "row_dtype", "table"]
