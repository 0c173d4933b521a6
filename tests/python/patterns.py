"""Images that are hard to label and to flood."""

import numpy as np
from scipy import ndimage

SHAPES = [(61, 83), (11, 17, 37)]


def field(shape, sigma=2, seed=0):
    """Smooth noise with a deviation of 1."""
    values = ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal(shape), sigma)
    return values / values.std()


def spiral(shape):
    """One path that winds from the border to the middle, in every other plane."""
    y, x = np.indices(shape[-2:])
    ring = np.minimum(np.minimum(y, shape[-2] - 1 - y), np.minimum(x, shape[-1] - 1 - x))
    plane = (ring % 2 == 0) ^ ((y == ring + 1) & (x == ring))
    mask = np.zeros(shape, bool)
    mask.reshape(-1, *plane.shape)[::2] = plane
    return mask


def masks(shape):
    noise = np.random.default_rng(len(shape)).random(shape)
    grid = np.indices(shape)
    # Across faces, and across corners.
    percolating = (0.593, 0.407) if len(shape) == 2 else (0.312, 0.098)
    return {
        "blobs": field(shape) > 0.5,
        "dense noise": noise < percolating[0],
        "sparse noise": noise < percolating[1],
        "foam": noise < 0.75,
        "spiral": spiral(shape),
        "checkerboard": grid.sum(0) % 2 == 0,
        "lattice": (grid % 5 == 2).sum(0) >= len(shape) - 1,
        "solid": np.ones(shape, bool),
        "empty": np.zeros(shape, bool),
    }


def sparse(labels):
    """The same objects in the same order, with labels up to 2**32 - 1."""
    labels = labels.astype(np.int64)
    step = (2**32 - 1) // labels.max()
    return np.where(labels > 0, 2**32 - 1 - step * (labels.max() - labels), 0)
