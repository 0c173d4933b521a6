"""Runs an operation whose second image is laid over the first, as a PSF is.

Such a kernel has spatial axes and perhaps channels, and a voxel size of its own. It is small, so it
is always loaded, and never decides what kind of array the result is.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from climg._context import Selector
from climg._device_array import DeviceArray
from climg._dimensions import names_of
from climg._job import Step
from climg._metadata import UNKNOWN, Spacing
from climg._operands import Operands, as_operand, metadata_for, placement_for
from climg._placement import LETTERS, C, Placement, Shape, T, Z, placement_at
from climg._progress import Progress
from climg._run import described, job_for, run, run_named
from climg._stored import as_output


def run_with_kernel(
    step: Step,
    images: list[Any],
    out: Any,
    axes: str | None,
    spacing: Spacing,
    device: Selector,
    progress: Progress,
) -> Any:
    """The body of a generated function, as `run_named` is."""
    if len(images) == 1:
        return run_named(step, images, out, axes, spacing, device, progress)
    (image,), placement, known, given = Operands.of(images[:1], axes)
    if isinstance(image, DeviceArray) and spacing is not None:
        pixels = image._image_as(placement, image.shape, spacing)
        image = DeviceArray(image._context, pixels, placement, image.shape, image._boolean)
    own = (known[0] if known else None) or UNKNOWN
    metadata = own.with_spacing(spacing), metadata_for(images[1], None)
    kernel = _laid_over(images[1], placement, image.shape)
    operands = Operands([image, kernel], placement, metadata, given)
    job = job_for(step, operands, None, progress, False)
    return described(run(job, operands.arrays, as_output(out), device), job, operands, out)


def _laid_over(kernel: Any, image: Placement, shape: Shape) -> NDArray[Any]:
    """The kernel, with an axis for each of the image's."""
    pixels = np.asarray(as_operand(kernel))
    own = placement_for(kernel, None) if names_of(kernel) else _lined_up(pixels.shape, image)
    five = pixels.transpose(own.order).reshape(own.spread(pixels.shape))
    for place, length in enumerate(five.shape):
        if length > 1 and (place == T or place not in image.places):
            raise ValueError(
                f"the PSF has more axes than the image: it has length {length} along "
                f"{LETTERS[place]}, and the image has the axes {image.letters}"
            )
    return image.align(image.gather(five, tuple(five.shape[p] for p in image.places)), shape)


def _lined_up(shape: Shape, image: Placement) -> Placement:
    """Its axes are the image's last spatial ones. With one more, it has the channels too."""
    for least in (Z, C):
        places = [place for place in image.places if place >= least]
        if 0 < len(shape) <= len(places):
            return placement_at(tuple(places[-len(shape) :]))
    raise ValueError(
        f"the PSF has {'more' if shape else 'fewer'} axes than the image: it has the shape "
        f"{shape}, and the image has the axes {image.letters}"
    )
