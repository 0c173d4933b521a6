"""The pixels that workloads run on. Each function gives the same ones every time."""

import functools

import numpy as np

import climg


@functools.lru_cache(maxsize=4)
def noise(shape, dtype, low=0, high=None):
    random = np.random.default_rng(low)
    if np.dtype(dtype).kind == "f":
        return random.random(shape, dtype)
    return random.integers(low, high or np.iinfo(dtype).max + 1, shape, dtype)


@functools.lru_cache(maxsize=2)
def landscape(shape):
    """Smooth hills with a deviation of 1, and the picture that spots() takes of them."""
    random = np.random.default_rng(0)
    hills = climg.gaussian(random.standard_normal(shape, np.float32), sigma=4)
    hills /= hills.std()
    image = 1000 + 400 * hills + 60 * random.standard_normal(shape, np.float32)
    return hills, image.clip(0).astype(np.uint16)


def spots(shape):
    """Hills of about 400 counts on a level of 1000, under noise of 60."""
    return landscape(shape)[1]


def blobs(shape):
    """The tops of those hills, which are 11% of the pixels."""
    return landscape(shape)[0] > 1.2


def labels(shape):
    return climg.label(blobs(shape))


def speckle(shape):
    return noise(shape, "uint8") > 127


def spiral(shape):
    """One path that winds from the border to the middle, in every other plane."""
    y, x = np.ogrid[: shape[-2], : shape[-1]]
    ring = np.minimum(np.minimum(y, shape[-2] - 1 - y), np.minimum(x, shape[-1] - 1 - x))
    mask = np.zeros(shape, bool)
    mask.reshape(-1, *ring.shape)[::2] = (ring % 2 == 0) ^ ((y == ring + 1) & (x == ring))
    return mask


def solid(shape):
    return np.ones(shape, bool)


def pierced(shape):
    """Solid, but for one pixel."""
    mask = solid(shape)
    mask[tuple(length // 3 for length in shape)] = False
    return mask


def basins(shape):
    """What splits the blobs: their negated distance, its labelled maxima, and their mask."""
    mask = blobs(shape)
    depth = climg.distance(mask)
    return [-depth, climg.label(climg.maxima(depth)), mask]
