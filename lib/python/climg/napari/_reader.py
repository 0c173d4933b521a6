"""Opens TIFF files as layers that have the right scale."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from climg._image_array import ImageArray
from climg._thumbnail import COLOURS
from climg._tiff import read_tiff

LayerData = tuple[Any, dict[str, Any], str]


def reader_for(path: str | list[str]) -> Callable[[str], list[LayerData]] | None:
    """Several files that are to become one stack are left to napari."""
    return _read if isinstance(path, str) else None


def _read(path: str) -> list[LayerData]:
    image, name = read_tiff(path), Path(path).stem
    if "C" not in image._letters():
        return [_layer(image, name)]
    layers = []
    colours = itertools.cycle(bytes(colour) for colour in COLOURS)
    for number, channel in enumerate(np.moveaxis(image, image._letters().index("C"), 0)):
        own = (*channel.channels, "")[0] or f"channel {number}"
        layers.append(
            _layer(
                channel, f"{name} {own}", blending="additive", colormap=f"#{next(colours).hex()}"
            )
        )
    return layers


def _layer(image: ImageArray, name: str, **options: Any) -> LayerData:
    metadata = image._description()[1]
    letters = image._letters().replace("S", "")
    sizes = dict(zip("ZYX", metadata.spacing, strict=True))
    options |= {
        "name": name,
        "rgb": metadata.rgb,
        "axis_labels": tuple(letters.lower()),
        "scale": [sizes.get(letter) or 1 for letter in letters],
        "units": [metadata.unit if sizes.get(letter) else "pixel" for letter in letters],
    }
    for colour, _, _, _, shown in metadata.looks:
        if any(colour):
            options["colormap"] = f"#{colour.hex()}"
        if shown and shown[0] < shown[1]:
            options["contrast_limits"] = shown
    return np.asarray(image), options, "image"
