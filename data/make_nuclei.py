"""Writes synthetic-nuclei.tif: a stack of stained nuclei in their cells. No microscope saw them.

Usage: python make_nuclei.py [OUTPUT]    (needs numpy, scipy and tifffile)
"""

import sys
from pathlib import Path

import numpy as np
import tifffile
from numpy.typing import NDArray
from scipy import ndimage  # type: ignore[import-untyped]

SHAPE = (16, 160, 208)
VOXEL_UM = (2.0, 0.6, 0.6)
DIAMETER_UM = 12.0
COUNT = 48


def place_nuclei(
    shape: tuple[int, ...], voxel: tuple[float, ...], count: int, random: np.random.Generator
) -> NDArray[np.uint16]:
    """Labels of ellipsoids that may touch, and press a little into each other."""
    places = np.moveaxis(np.indices(shape), 0, -1) * voxel
    extent = places.reshape(-1, len(shape))[-1]
    labels = np.zeros(shape, np.uint16)
    nearest = np.ones(shape)
    centres: list[NDArray[np.float64]] = []
    while len(centres) < count:
        centre = random.uniform(DIAMETER_UM / 3, extent - DIAMETER_UM / 3)
        if any(np.linalg.norm(centre - other) < 0.95 * DIAMETER_UM for other in centres):
            continue
        centres.append(centre)
        turn = np.linalg.qr(random.standard_normal((len(shape), len(shape))))[0]
        radii = DIAMETER_UM / 2 * random.uniform(0.8, 1.2, len(shape))
        reach = np.linalg.norm((places - centre) @ turn / radii, axis=-1)
        labels[reach < nearest] = len(centres)
        nearest = np.minimum(nearest, reach)
    return labels


def photograph(
    dye: NDArray[np.float64], voxel: tuple[float, ...], random: np.random.Generator
) -> NDArray[np.uint16]:
    """Adds a grain, the blur of a lens, a glow that rises to the right, and the noise of light."""
    grain = ndimage.gaussian_filter(random.standard_normal(dye.shape), 0.8 / np.array(voxel))
    light = ndimage.gaussian_filter(dye * (1 + 0.15 * grain / grain.std()), 0.6 / np.array(voxel))
    glow = np.linspace(8, 30, dye.shape[-1])
    return np.asarray(random.poisson(np.maximum(light, 0) + glow), np.uint16)


def make(
    shape: tuple[int, ...] = SHAPE,
    voxel: tuple[float, ...] = VOXEL_UM,
    count: int = COUNT,
    seed: int = 1,
) -> tuple[NDArray[np.uint16], NDArray[np.uint16], NDArray[np.uint16]]:
    """The true labels, the stain of the nuclei, and a marker that half of the cells make."""
    random = np.random.default_rng(seed)
    labels = place_nuclei(shape, voxel, count, random)
    stain = np.append(0, random.uniform(50, 150, count))[labels]
    cells = ndimage.gaussian_filter(labels % 2 * 120.0, 2 / np.array(voxel))
    return labels, photograph(stain, voxel, random), photograph(cells, voxel, random)


if __name__ == "__main__":
    tifffile.imwrite(
        sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("synthetic-nuclei.tif"),
        np.stack(make()[1:], axis=1),
        imagej=True,
        compression="zlib",
        resolution=(1 / VOXEL_UM[2], 1 / VOXEL_UM[1]),
        metadata={
            "axes": "ZCYX",
            "spacing": VOXEL_UM[0],
            "unit": "um",
            "Labels": ["DAPI", "GFP"] * SHAPE[0],
        },
    )
