"""NumPy's minimum, maximum, sum and mean of resident arrays."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from climg._context import report
from climg._formula import apply
from climg._indexing import Axes, axis_numbers, without
from climg._job import Job
from climg._pixels import BOOL, FLOAT32, FLOAT64
from climg._resident import Self
from climg._slicing import along, sliced

_PROJECTIONS = {"min": "minimum", "max": "maximum"}


def reduced(array: Self, name: str, axes: Axes, dtype: DTypeLike | None, keepdims: bool) -> Any:
    """`name` is min, max, sum or mean. A single value is given as a Python number."""
    numbers = axis_numbers(axes, array._placement)
    if len(numbers) == array.ndim and not keepdims:
        return _of_all(array, name)
    if name in _PROJECTIONS:
        result = _extremum(array, name, numbers)
    else:
        result = _total(array, name, numbers, None if dtype is None else np.dtype(dtype))
    return result if keepdims else sliced(result, without(numbers, array.ndim))


def _of_all(array: Self, name: str) -> float:
    job = Job((("summarize", {}),), array._placement)
    table = array._context.measure(job, [array._image])
    report(array._context)
    if table["count"].sum() < array.size:
        return math.nan  # Which the table skips.
    if name in _PROJECTIONS:
        value: float = getattr(table[name], name)().item()
        return bool(value) if array._boolean else value
    total: float = sum(table["sum"].tolist())
    return total if name == "sum" else total / array.size


def _projected(array: Self, axes: list[int], **options: str) -> Self:
    for axis in axes:
        if array.shape[axis] > 1:
            array = along(array, axis, lambda letter: ("project", {"axis": letter, **options}))
    return array


def _extremum(array: Self, name: str, axes: list[int]) -> Self:
    result = _projected(array, axes, reduction=_PROJECTIONS[name])
    if array.dtype.kind != "f":
        return result
    # A projection skips NaN, and NumPy does not.
    spoilt = _projected(apply(type(array), np.isnan, array), axes, reduction="maximum")
    return apply(type(array), _nan_where, spoilt, result)


def _nan_where(condition: Any, value: Any) -> Any:
    return np.where(condition, math.nan, value)


def _total(array: Self, name: str, axes: list[int], dtype: np.dtype[Any] | None) -> Self:
    own, count = array.dtype, math.prod(array.shape[axis] for axis in axes)
    is_narrow = own == FLOAT32 or own.itemsize <= 2
    if dtype is None and (own.kind == "f" or name == "mean"):
        dtype = FLOAT32 if is_narrow else FLOAT64
    elif dtype is None:
        dtype = np.dtype(np.uint64 if own.kind == "u" else np.int64)
    # Not every device has doubles, so float32 serves wherever it is exact or is what was asked for.
    largest = 1 if own == BOOL else 256**own.itemsize
    suffices = dtype == FLOAT32 or (name == "sum" and own.kind != "f" and largest * count <= 2**24)
    numbers = type(array)(array._context, array._image, array._placement, array.shape, False)
    total = _projected(numbers, axes, reduction=name, type="float32" if suffices else "float64")
    if total.dtype == dtype:
        return total
    return apply(type(array), operator.methodcaller("astype", dtype), total)
