"""Writes synthetic-light-sheet.tif and synthetic-time-lapse.tif. No microscope saw either.

Usage: python make_recordings.py    (needs numpy, scipy and tifffile)
"""

from pathlib import Path

import numpy as np
import tifffile
from numpy.typing import NDArray
from scipy import ndimage  # type: ignore[import-untyped]

PIXEL_UM = 0.15
CAMERA_OFFSET = 100


def fibres(shape: tuple[int, ...], count: int, random: np.random.Generator) -> NDArray[np.float64]:
    """Thin lines that bend gently, with a brightness of about 1 for each pixel of their length."""
    steps = 3 * max(shape)
    dye = np.zeros(shape)
    for _ in range(count):
        heading = ndimage.gaussian_filter1d(random.standard_normal((steps, len(shape))), 120, 0)
        heading *= shape
        path = np.cumsum(heading / np.linalg.norm(heading, axis=1, keepdims=True) / 4, axis=0)
        path += random.uniform(0.15, 0.85, len(shape)) * shape - path[steps // 2]
        dye += np.histogramdd(path, shape, [(0, length) for length in shape])[0] / 4
    return dye


def light_sheet(random: np.random.Generator) -> NDArray[np.uint16]:
    """The stage moves 0.3 um between planes, at 30 degrees to the sheet."""
    planes, rows, columns, shear = 40, 110, 150, 0.3 * np.cos(np.radians(30)) / PIXEL_UM
    sample = fibres((planes, rows + int(planes * shear), columns), 26, random)
    light = ndimage.gaussian_filter(sample, np.array([0.35, 0.25, 0.25]) / PIXEL_UM)
    seen = [ndimage.shift(plane, (-z * shear, 0), order=1)[:rows] for z, plane in enumerate(light)]
    return np.asarray(random.poisson(4000 * np.array(seen)) + CAMERA_OFFSET, np.uint16)


def time_lapse(random: np.random.Generator) -> NDArray[np.uint16]:
    """A dim sample that wanders off by about ten pixels."""
    sample = ndimage.gaussian_filter(fibres((200, 240), 22, random), 1)
    drift = np.cumsum(random.normal((0.4, -0.6), 0.5, (16, 2)), axis=0)
    frames = [ndimage.shift(sample, by, order=1)[25:-25, 25:-25] for by in drift]
    return np.asarray(random.poisson(40 * np.array(frames) + 3) + CAMERA_OFFSET, np.uint16)


def save(name: str, pixels: NDArray[np.uint16], **metadata: object) -> None:
    tifffile.imwrite(
        Path(__file__).with_name(name),
        pixels,
        imagej=True,
        compression="zlib",
        resolution=(1 / PIXEL_UM, 1 / PIXEL_UM),
        metadata={"unit": "um", **metadata},
    )


if __name__ == "__main__":
    generator = np.random.default_rng(1)
    save("synthetic-light-sheet.tif", light_sheet(generator), axes="ZYX", spacing=0.3)
    save("synthetic-time-lapse.tif", time_lapse(generator), axes="TYX", finterval=30)
