"""Fused expressions that compare pixels as NumPy does.

Left to itself, an expression compares integers with a float in float32, which can make unequal
values equal.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from climg._expression import Expression, term_of
from climg._pixels import FLOAT64

_MIRRORED = {"greater": "less", "greater_equal": "less_equal"}

# Integers compare with a fraction as they do with this whole number.
_ROUNDINGS = {
    "less": math.ceil,
    "less_equal": math.floor,
    "greater": math.floor,
    "greater_equal": math.ceil,
}


def between_images(
    name: str, first: np.dtype[Any], second: np.dtype[Any]
) -> Callable[[Expression, Expression], Expression]:
    """Compare images with pixels of these types."""
    widens = "f" in (first.kind, second.kind) and np.result_type(first, second) == FLOAT64
    return lambda a, b: _compare(name, a.astype(FLOAT64) if widens else a, b)


def with_number(name: str, dtype: np.dtype[Any], number: Any) -> Callable[[Expression], Expression]:
    """Compare an image, whose pixels are of `dtype`, with a number."""
    if dtype.kind == "f" or number != number:
        number = float(number)
    elif not -(2**63) <= number < 2**64:
        number = math.inf if number > 0 else -math.inf
    elif name in _ROUNDINGS:
        number = _ROUNDINGS[name](number)
    else:
        number = int(number) if number == int(number) else math.nan
    return lambda a: _compare(name, a, number)


def _compare(name: str, a: Any, b: Any) -> Expression:
    name, a, b = (_MIRRORED[name], b, a) if name in _MIRRORED else (name, a, b)
    return Expression((name, term_of(a), term_of(b)), True)
