"""The pixels that workloads run on. Each function gives the same ones every time."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

import climg

Shape = tuple[int, ...]
Pixels = NDArray[Any]


@functools.lru_cache(maxsize=4)
def noise(shape: Shape, dtype: Any, low: int = 0, high: int | None = None) -> Pixels:
    random = np.random.default_rng(low)
    if np.dtype(dtype).kind == "f":
        return random.random(shape, dtype)
    return random.integers(low, high or np.iinfo(dtype).max + 1, shape, dtype)


@functools.lru_cache(maxsize=2)
def landscape(shape: Shape) -> tuple[Pixels, Pixels]:
    """Smooth hills with a deviation of 1, and the picture that spots() takes of them."""
    random = np.random.default_rng(0)
    hills = climg.gaussian(random.standard_normal(shape, np.float32), sigma=4)
    hills /= hills.std()
    image = 1000 + 400 * hills + 60 * random.standard_normal(shape, np.float32)
    return hills, image.clip(0).astype(np.uint16)


def spots(shape: Shape) -> Pixels:
    """Hills of about 400 counts on a level of 1000, under noise of 60."""
    return landscape(shape)[1]
