"""How a resident array looks in a notebook."""

from __future__ import annotations

import base64
import html
import math
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from climg._metadata import Metadata
from climg._placement import LETTERS, Z, placement_of
from climg._resident import Resident

_SIDE = 256  # Of the picture, in the screen's pixels.
COLOURS = [(0, 255, 0), (255, 0, 255), (0, 255, 255), (255, 255, 0), (255, 0, 0), (0, 0, 255)]
_RGB = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]


def as_html(array: Resident) -> str:
    placement, metadata = array._description()
    image = array._seen_as(placement_of(5), tuple(placement.spread(array.shape)), metadata)
    # The picture is of the last two spatial axes that have any length.
    long = [place for place in range(Z, 5) if image.shape[place] > 1]
    plane = long[-2:] if len(long) >= 2 else [3, 4]
    width, height = _size_on_screen(image.shape, metadata, plane)
    picture = _png(_composite(_channels(image, plane), metadata))
    rows = "".join(
        f'<tr><th style="text-align:left">{name}</th>'
        f'<td style="text-align:left">{html.escape(value)}</td></tr>'
        for name, value in _facts(array, image.shape, plane).items()
    )
    return (
        '<div style="display:flex;gap:1em;align-items:flex-start">'
        f'<img src="data:image/png;base64,{base64.b64encode(picture).decode()}" alt="Thumbnail" '
        f'style="width:{width}px;height:{height}px;image-rendering:pixelated">'
        f"<table>{rows}</table></div>"
    )


def _facts(array: Resident, five: tuple[int, ...], plane: list[int]) -> dict[str, str]:
    sizes = zip("zyx", array.spacing, strict=True)
    voxel = ", ".join(f"{letter} {size:.4g}" for letter, size in sizes if size)
    unit = array.unit.replace("um", "µm").replace("pixel", "(no unit)")
    shown = ["first frame"] * (five[0] > 1) + ["maximum along z"] * (Z not in plane and five[Z] > 1)
    facts = {
        "DeviceArray": f"{array.dtype}, on {array.device.name}",
        "Axes": ", ".join(f"{a} {n}" for a, n in zip(array.axes, array.shape, strict=True)),
        "Voxel size": f"{voxel} {unit}" if voxel else "unknown",
        "Channels": ", ".join(array.channels),
        "Frame interval": f"{array.frame_interval:g} s" if array.frame_interval else "",
        "Shown": ", ".join(shown),
    }
    return {name: value for name, value in facts.items() if value}


def _size_on_screen(five: tuple[int, ...], metadata: Metadata, plane: list[int]) -> list[int]:
    sizes = [metadata.spacing[place - Z] or 0 for place in plane]
    extents = [five[p] * (size if all(sizes) else 1) for p, size in zip(plane, sizes, strict=True)]
    return [max(round(_SIDE * extent / max(extents)), 16) for extent in reversed(extents)]


def _channels(image: Resident, plane: list[int]) -> NDArray[Any]:
    """A small plane for each channel. Only these leave the device."""
    steps = {
        LETTERS[p].lower(): slice(None, None, math.ceil(image.shape[p] / _SIDE)) for p in plane
    }
    small = image._after(("crop", {"t": 0, "c": slice(min(image.shape[1], len(COLOURS))), **steps}))
    if Z not in plane and small.shape[Z] > 1:
        small = small._after(("project", {"axis": "z"}))
    return small.download().reshape(-1, *(small.shape[place] for place in plane))


def _composite(channels: NDArray[Any], metadata: Metadata) -> NDArray[np.uint8]:
    colours = _RGB if metadata.rgb else COLOURS if len(channels) > 1 else [(255, 255, 255)]
    if len(channels) > 1 and metadata.looks and all(look[0] for look in metadata.looks):
        colours = [(look[0][0], look[0][1], look[0][2]) for look in metadata.looks]
    planes = _stretched(channels[:3]) if metadata.rgb else map(_stretched, channels)
    layers = (plane[..., None] * colour for plane, colour in zip(planes, colours, strict=False))
    return np.clip(sum(layers), 0, 255).round().astype(np.uint8)


def _stretched(pixels: NDArray[Any]) -> NDArray[np.float64]:
    """From 0 to 1, where a few hot pixels do not leave the rest dark."""
    values = pixels.astype(np.float64)
    finite = values[np.isfinite(values)]
    if finite.size == 0:
        return np.zeros_like(values)
    low, high = np.percentile(finite, [0.1, 99.9])
    if low == high:
        low, high = finite.min(), finite.max()
    stretched: NDArray[np.float64] = np.nan_to_num(np.clip(values, low, high) - low)
    return stretched / float(high - low or 1)


def _png(rgb: NDArray[np.uint8]) -> bytes:
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", rgb.shape[1], rgb.shape[0], 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in rgb)),
        b"IEND",
    ]
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
