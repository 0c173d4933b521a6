"""Arrays and their types as the library takes them."""

from __future__ import annotations

import sys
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

# DLPack's numbers for main memory: plain, or pinned by CUDA or ROCm.
_HOST_MEMORY = (1, 3, 11)


def is_pixel_type(dtype: np.dtype[Any]) -> bool:
    return dtype in _TYPES


def type_of(dtype: np.dtype[Any]) -> int:
    """The library's number for a type. Booleans are uint8 to it."""
    try:
        return _TYPES[dtype]
    except KeyError:
        message = f"got pixels of {dtype}; expected bool, integers, float32 or float64"
        raise TypeError(message) from None


def type_name(type: Any, dtype: DTypeLike | None, default: str | None = None) -> str | None:
    """From the arguments `type` and `dtype`, which mean the same."""
    if dtype is not None and type not in (None, default) and np.dtype(type) != dtype:
        raise TypeError(f"type is {type!r} and dtype is {dtype!r}; expected one of them")
    chosen = type if dtype is None else dtype
    return None if chosen is None else np.dtype(chosen).name


def is_lazy(array: object) -> bool:
    """Whether it is Dask's, which is optional and slow to load."""
    module = sys.modules.get("dask.array")
    return module is not None and isinstance(array, module.Array)


def as_numpy(array: Any) -> NDArray[Any]:
    """Anything that NumPy can read, or that lends its memory through DLPack."""
    if hasattr(array, "__array__") or not hasattr(array, "__dlpack__"):
        return np.asarray(array)
    if array.__dlpack_device__()[0] not in _HOST_MEMORY:
        raise TypeError(f"the {type(array).__name__} is on a device; copy it to the CPU first")
    return np.from_dlpack(array)


def check_result(out: Any, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    if out.shape != shape or out.dtype.newbyteorder("=") != dtype:
        raise ValueError(f"out is {out.shape} {out.dtype}; expected {shape} {dtype}")


def check_out(out: object, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    """Raise unless `out` is a NumPy array that can take a result of this shape and type."""
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out is a {type(out).__name__}; expected a NumPy array")
    check_result(out, shape, dtype)
    if not out.flags.writeable:
        raise ValueError("out is read-only")


def native(array: NDArray[Any]) -> NDArray[Any]:
    """The array, or a copy in this machine's byte order."""
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder())
