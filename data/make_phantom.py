"""Writes synthetic-head.tif: a head made of ellipsoids. It is nobody's scan.

Usage: python make_phantom.py [OUTPUT]    (needs numpy and tifffile)
"""

import sys
from pathlib import Path

import numpy as np
import tifffile
from numpy.typing import NDArray

SHAPE = (120, 160, 160)
VOXEL_MM = 1.5

# Centre and semi-axes (z, y, x) in half-widths of the volume, and a brightness like that of a
# T1-weighted scan. Each part is painted over those before it.
PARTS = {
    "scalp": ((0.0, 0.0, 0.0), (0.92, 0.86, 0.68), 2600),
    "nose": ((-0.45, -0.8, 0.0), (0.22, 0.16, 0.09), 2200),
    "skull": ((0.0, 0.0, 0.0), (0.86, 0.81, 0.63), 250),
    "face": ((-0.5, -0.3, 0.0), (0.28, 0.36, 0.36), 1300),
    "fluid": ((0.2, 0.02, 0.0), (0.6, 0.72, 0.56), 550),
    "grey matter": ((0.2, 0.02, 0.0), (0.56, 0.69, 0.53), 1500),
    "left white matter": ((0.22, 0.02, -0.23), (0.42, 0.54, 0.21), 2100),
    "right white matter": ((0.22, 0.02, 0.23), (0.42, 0.54, 0.21), 2100),
    "left ventricle": ((0.2, 0.0, -0.11), (0.12, 0.28, 0.05), 550),
    "right ventricle": ((0.2, 0.0, 0.11), (0.12, 0.26, 0.06), 550),
    "cerebellum": ((-0.42, 0.38, 0.0), (0.2, 0.22, 0.32), 1700),
    "left eye": ((-0.25, -0.62, -0.24), (0.13, 0.1, 0.1), 700),
    "right eye": ((-0.25, -0.62, 0.24), (0.13, 0.1, 0.1), 700),
    "lesion": ((0.35, 0.3, 0.25), (0.05, 0.04, 0.04), 3800),
}


def phantom() -> NDArray[np.uint16]:
    grid = np.meshgrid(*(np.linspace(-1, 1, n) for n in SHAPE), indexing="ij", sparse=True)
    volume = np.zeros(SHAPE)
    for centre, semi_axes, brightness in PARTS.values():
        radius = sum(((g - c) / s) ** 2 for g, c, s in zip(grid, centre, semi_axes, strict=True))
        volume[radius <= 1] = brightness
    # A coil's uneven sensitivity gives a top-hat some background to remove.
    return np.rint(volume * (1 + 0.15 * grid[1])).astype(np.uint16)


def main() -> None:
    tifffile.imwrite(
        sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("synthetic-head.tif"),
        phantom(),
        imagej=True,
        compression="zlib",
        predictor=True,
        resolution=(1 / VOXEL_MM, 1 / VOXEL_MM),
        metadata={"axes": "ZYX", "spacing": VOXEL_MM, "unit": "mm"},
    )


if __name__ == "__main__":
    main()
