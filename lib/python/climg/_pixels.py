"""NumPy's types as the library's pixel types."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from climg import _core

# A type's place here is the library's number for it.
DTYPES: tuple[np.dtype[Any], ...] = tuple(map(np.dtype, _core.pixel_types()))
FLOAT32: np.dtype[Any] = np.dtype(np.float32)
FLOAT64: np.dtype[Any] = np.dtype(np.float64)
BOOL = np.dtype(bool)
_TYPES = {BOOL: DTYPES.index(np.dtype(np.uint8))} | {
    dtype.newbyteorder(order): number for number, dtype in enumerate(DTYPES) for order in ("<", ">")
}


def is_pixel_type(dtype: np.dtype[Any]) -> bool:
    return dtype in _TYPES


def type_of(dtype: np.dtype[Any]) -> int:
    """The library's number for a type. Booleans are uint8 to it."""
    try:
        return _TYPES[dtype]
    except KeyError:
        message = f"got pixels of {dtype}; expected bool, integers, float32 or float64"
        raise TypeError(message) from None


def type_name(dtype: DTypeLike | None) -> str | None:
    return None if dtype is None else np.dtype(dtype).name


def native(array: NDArray[Any]) -> NDArray[Any]:
    """The array, or a copy in this machine's byte order."""
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder())
