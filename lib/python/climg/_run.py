"""Runs an operation on NumPy, resident or Dask arrays."""

from __future__ import annotations

from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from climg import _core
from climg._context import Selector, context_for, report
from climg._dask import by_region, is_lazy, lazy_table
from climg._dimensions import names_of, placement_from
from climg._host import run_on_host
from climg._job import Job, Spacing, Step
from climg._pixels import BOOL
from climg._placement import Placement, T, placement_of
from climg._resident import DeviceArray, arranged_by_name, run_on_device, send


class Lazy(Protocol):
    """A Dask array, described so that type checkers need no Dask."""

    def __dask_graph__(self) -> Any: ...


LazyT = TypeVar("LazyT", bound=Lazy)

AS_BOOLEAN: Step = ("fused", ("not_equal", ("input", 0), ("cast", 0, 0)))


def as_array(array: object) -> Any:
    """Resident and Dask arrays as they are, and anything else as a NumPy array."""
    if type(array) is np.ndarray or isinstance(array, DeviceArray) or is_lazy(array):
        return array
    return np.asarray(array)


def run(
    job: Job, images: list[Any], out: NDArray[Any] | None = None, device: Selector = None
) -> Any:
    """Run a job on arrays that have been through `as_array`, and have an axis for each place.

    The result is lazy if any of them is, or else resident if any of them is.
    """
    resident = None
    for image in images:
        if isinstance(image, DeviceArray):
            resident = image
        elif not isinstance(image, np.ndarray):
            return by_region(job, images, out, device)
    if resident is None:
        return run_on_host(job, context_for(device), images, images[0].shape, out)
    context = resident._context if device is None else context_for(device)
    operands = [
        _resident_operand(job, image, context)
        if isinstance(image, DeviceArray)
        else send(context, image, job.placement, job.spacing)
        for image in images
    ]
    return run_on_device(job, context, operands, images[0].shape, out)


def run_named(
    step: Step,
    images: list[Any],
    out: NDArray[Any] | None,
    axes: str | None,
    spacing: Spacing,
    device: Selector,
    gives_mask: bool = False,
) -> Any:
    """The body of every generated function that gives an image."""
    # The usual two cases come first, since the rest would add microseconds to every call.
    image: Any = images[0] if len(images) == 1 else None
    if type(image) is np.ndarray and image.dtype != BOOL:
        job = Job((step,), placement_of(image.ndim, axes), spacing, gives_mask)
        if not job.placement.merges:
            return run_on_host(job, context_for(device), images, image.shape, out)
    elif type(image) is DeviceArray and device is None and not image._boolean:
        placement = image._placement if axes is None else placement_of(image.ndim, axes)
        if not placement.merges:
            job = Job((step,), placement, spacing, gives_mask)
            operand = image._image_as(placement, image._shape, spacing)
            return run_on_device(job, image._context, [operand], image._shape, out)

    job, images = _job_for(step, images, axes, spacing, gives_mask)
    if not gives_mask and _stays_boolean(job, images):
        # Overshoot and fill values must not leave other bytes in a bool.
        job = job._replace(steps=(step, AS_BOOLEAN), boolean=True)
    return run(job, images, out, device)


def measure_named(
    step: Step, images: list[Any], axes: str | None, spacing: Spacing, device: Selector
) -> Any:
    """The body of every generated function that gives a table."""
    job, images = _job_for(step, images, axes, spacing, False)
    if any(map(is_lazy, images)):
        return lazy_table(job, images, device)
    contexts = [image._context for image in images if isinstance(image, DeviceArray)]
    context = contexts[0] if contexts and device is None else context_for(device)
    operands = [
        _resident_operand(job, image, context)
        if isinstance(image, DeviceArray)
        else job.placement.merged(image)
        for image in images
    ]
    table = context.measure(job.steps, operands, job.placement.code, spacing)
    report(context)
    return table


def _resident_operand(job: Job, image: DeviceArray, context: _core.Context) -> _core.Image:
    if context is not image._context:
        raise ValueError(
            f"the call is on {context.device.name}, but the image is on {image.device.name}"
        )
    if job.placement is image._placement and job.spacing is None:
        return image._image
    shape = (1,) * (len(job.placement.places) - len(image._shape)) + image._shape
    return image._image_as(job.placement, shape, job.spacing)


def _job_for(
    step: Step, images: list[Any], axes: str | None, spacing: Spacing, boolean: bool
) -> tuple[Job, list[Any]]:
    images, placement = _placed(images, axes)
    job = Job((step,), placement, spacing, boolean)
    if placement.merges:
        _check_frames(job, images)
    return job, images


def _placed(images: list[Any], axes: str | None) -> tuple[list[Any], Placement]:
    """The array that says most about its axes decides. Others may lack the first axes."""
    if not images:
        raise ValueError("got no images; expected at least one")
    images = [image if names_of(image) else as_array(image) for image in images]
    leader = max(images, key=lambda i: (i.ndim, bool(names_of(i)), type(i) is DeviceArray))
    if isinstance(leader, DeviceArray) and axes is None:
        placement = leader._placement
    else:
        placement = placement_from(names_of(leader), leader.shape, axes)
    if len(images) > 1:
        images = arranged_by_name(images)[0]
    return [_padded(as_array(image), leader.ndim) for image in images], placement


def _padded(image: Any, ndim: int) -> Any:
    """A resident array cannot be indexed, so it gains its axes in `_resident_operand`."""
    is_whole = image.ndim == ndim or isinstance(image, DeviceArray)
    return image if is_whole else image[(None,) * (ndim - image.ndim)]


def _check_frames(job: Job, images: list[Any]) -> None:
    """Several axes of frames are one to the library, which must therefore leave it as it is."""
    axes = [axis for axis, place in enumerate(job.placement.places) if place == T]
    frames = {tuple(image.shape[axis] for axis in axes if axis < image.ndim) for image in images}
    infos = [job.info(image) for image in images]
    if len(frames) > 1 or _core.Operation(job.steps).mixes_frames(infos):
        raise ValueError(
            f"the axes {axes} are all frames, so it is not clear which one is t; reshape the array "
            "so that only one axis is, or give one letter for each axis with axes="
        )


def _stays_boolean(job: Job, images: list[Any]) -> bool:
    name, arguments = job.steps[0]
    return (
        all(image.dtype == BOOL for image in images)
        and all(
            arguments[p.name] is None for p in _core.find_entry(name).parameters if p.is_pixel_type
        )
        and job.describe(images, images[0].shape)[2] == np.uint8
    )
