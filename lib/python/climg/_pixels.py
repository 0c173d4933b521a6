"""NumPy's types as the library's pixel types."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

# In the order of the library's PixelType.
DTYPES: tuple[np.dtype[Any], ...] = tuple(map(np.dtype, "u1 i1 u2 i2 u4 i4 u8 i8 f4 f8".split()))
FLOAT32, FLOAT64 = DTYPES[-2:]
BOOL = np.dtype(bool)
_TYPES = {BOOL: 0} | {
    dtype.newbyteorder(order): number for number, dtype in enumerate(DTYPES) for order in ("<", ">")
}


def type_of(dtype: np.dtype[Any]) -> int:
    """The library's number for a type. Booleans are uint8 to it."""
    try:
        return _TYPES[dtype]
    except KeyError:
        message = f"got pixels of {dtype}; expected bool, integers, float32 or float64"
        raise TypeError(message) from None


def native(array: NDArray[Any]) -> NDArray[Any]:
    """The array, or a copy in this machine's byte order."""
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder())
