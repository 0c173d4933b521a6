"""Runs an operation whose second image holds coordinates, laid out as in SciPy.

Their first axis has an entry for each axis of the image that they point into. To the library that
axis is their channels, so both arrays are first given one placement that has an axis for those.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from climg._context import Selector
from climg._dimensions import names_of, placement_from
from climg._job import Job, Spacing, Step
from climg._pixels import BOOL
from climg._placement import C, Placement, T, Y, Z, placement_at
from climg._resident import DeviceArray
from climg._run import AS_BOOLEAN, as_array, run


def run_at_coordinates(
    step: Step,
    images: list[Any],
    out: NDArray[Any] | None,
    axes: str | None,
    spacing: Spacing,
    device: Selector,
) -> Any:
    """The body of a generated function, as `run_named` is."""
    image, coordinates = map(as_array, images)
    if isinstance(image, DeviceArray) and axes is None:
        own = image._placement
    else:
        own = placement_from(names_of(images[0]), image.shape, axes)
    places = _places_of(coordinates, own.places)
    gained = tuple(place for place in (C, Z, Y) if place in places and place not in own.places)
    both = placement_at((*gained, *own.places))
    image = _placed(image, own, both)
    coordinates = _placed(coordinates, placement_at(places), both)
    if both.merges and not isinstance(coordinates, DeviceArray):
        # Frames that span several axes cannot broadcast one axis at a time.
        coordinates = both.align(coordinates, image.shape)

    job = Job((step,), both, spacing)
    if image.dtype == BOOL and job.describe([image, coordinates], image.shape)[2] == np.uint8:
        job = job._replace(steps=(step, AS_BOOLEAN), boolean=True)
    if C not in gained:
        return run(job, [image, coordinates], out, device)
    result = run(
        job, [image, coordinates], out[None] if isinstance(out, np.ndarray) else out, device
    )
    if isinstance(result, DeviceArray):
        rest = placement_at(both.places[1:], () if gained[1:] else own.names)
        return DeviceArray(result._context, result._image, rest, result.shape[1:], result._boolean)
    return result[0] if out is None else out


def _places_of(coordinates: Any, image: tuple[int, ...]) -> tuple[int, ...]:
    """After the first, their axes line up with the last of the image's other than its channels."""
    lined_up = [place for place in image if place != C]
    if T not in image and C not in image:
        lined_up[:0] = [place for place in (Z, Y) if place < min(image)]
    if not 0 < coordinates.ndim <= 1 + len(lined_up):
        raise ValueError(
            f"the coordinates have shape {coordinates.shape}; expected an axis of length 1 to 3, "
            f"and then up to {len(lined_up)} for the result"
        )
    return (C, *lined_up[1 + len(lined_up) - coordinates.ndim :])


def _placed(array: Any, own: Placement, both: Placement) -> Any:
    """The same image, as an array with an axis for each place of `both`."""
    lacking = list(both.places)
    for place in own.places:
        lacking.remove(place)
    padded = placement_at((*lacking, *own.places))
    order = [padded.order[rank] for rank in both.inverse]
    if not isinstance(array, DeviceArray):
        return array[(None,) * len(lacking)].transpose(order)
    lengths = (1,) * len(lacking) + array.shape
    pixels = array._image_as(own, array.shape, None)
    shape = tuple(lengths[axis] for axis in order)
    return DeviceArray(array._context, pixels, both, shape, array._boolean)
