"""Tables as arguments, and as files."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from climg import _core


class Columns(Protocol):
    """A dict with an array for each column, or a `pandas.DataFrame`."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


def _as_column(name: object, values: object) -> NDArray[Any]:
    column = np.asarray(values)
    if column.ndim != 1:
        raise ValueError(f"the column {name!r} has {column.ndim} axes; expected 1")
    kinds = {"b": np.int64, "i": np.int64, "u": np.uint64, "f": np.float64}
    return np.ascontiguousarray(column, kinds.get(column.dtype.kind, np.str_))


def as_columns(table: Columns | str) -> dict[str, NDArray[Any]] | str:
    """With the types that the library's columns have. Text is left to it to read as CSV."""
    if isinstance(table, str):
        return table
    if hasattr(table, "__dask_graph__"):
        table = table.compute()  # type: ignore[attr-defined]
    if not hasattr(table, "items"):
        raise TypeError(
            f"the table is a {type(table).__name__}; expected a dict of columns or a DataFrame"
        )
    return {str(name): _as_column(name, values) for name, values in table.items()}


def write_csv(path: str | os.PathLike[str], table: Columns) -> None:
    """Save a table as the program `climg` does.

    Numbers read back exactly, and text that a spreadsheet would run as a formula gets a ' in front.
    The file is replaced only once it is complete.
    """
    columns = as_columns(table)
    if isinstance(columns, str):
        raise TypeError("the table is text; expected write_csv(path, table), in that order")
    _core.write_csv(path, columns)
