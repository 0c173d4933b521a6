"""The masks and labels that workloads run on. Each function gives the same ones every time."""

import numpy as np

import climg
from climg._bench.pictures import landscape, noise


def blobs(shape):
    """The tops of the landscape's hills, which are 11% of the pixels."""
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
