"""Terms of fused expressions that compare pixels as NumPy does.

Left to itself, an expression compares integers with a float in float32, which can make unequal
values equal.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from climg._job import Term
from climg._pixels import FLOAT64, type_of

_FIRST, _SECOND = ("input", 0), ("input", 1)

_MIRRORED = {"greater": "less", "greater_equal": "less_equal"}

# Integers compare with a fraction as they do with this whole number.
_ROUNDINGS = {
    "less": math.ceil,
    "less_equal": math.floor,
    "greater": math.floor,
    "greater_equal": math.ceil,
}


def between_images(name: str, first: np.dtype[Any], second: np.dtype[Any]) -> Term:
    """Compare the first image with the second."""
    widens = "f" in (first.kind, second.kind) and np.result_type(first, second) == FLOAT64
    return _term(name, ("cast", _FIRST, type_of(FLOAT64)) if widens else _FIRST, _SECOND)


def with_number(name: str, dtype: np.dtype[Any], number: Any) -> Term:
    """Compare the first image, whose pixels are of `dtype`, with a number."""
    if dtype.kind == "f" or number != number:
        number = float(number)
    elif not -(2**63) <= number < 2**64:
        number = math.inf if number > 0 else -math.inf
    elif name in _ROUNDINGS:
        number = _ROUNDINGS[name](number)
    else:
        number = int(number) if number == int(number) else math.nan
    return _term(name, _FIRST, number)


def _term(name: str, a: Term, b: Term) -> Term:
    return (_MIRRORED[name], b, a) if name in _MIRRORED else (name, a, b)
