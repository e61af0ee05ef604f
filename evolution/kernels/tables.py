"""The array types that kernels share."""

from functools import cache
from typing import Any, get_type_hints

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

Table = NDArray[Any]
"""An array of records. A kernel reads `table[i].field`; numpy reads the column `table["field"]`."""

Row = Any
"""One record of a table. Writing to it writes to the table."""

_COLUMN_TYPES = {int: np.int64, float: np.float64, bool: np.bool_}


@cache
def row_dtype(row: type) -> np.dtype[Any]:
    """Return the dtype of a table whose records have the annotated fields of the class `row`.

    Each field must be an `int`, a `float`, a `bool` or another such class.
    """
    hints = get_type_hints(row).items()
    fields = [(name, _COLUMN_TYPES.get(kind) or row_dtype(kind)) for name, kind in hints]
    return np.dtype((np.record, np.dtype(fields, align=True)))


def table(row: type, shape: int | tuple[int, ...]) -> Table:
    """Return an array of zeroed records that have the fields of the class `row`."""
    return np.zeros(shape, row_dtype(row))
