"""Runs an operation on NumPy, stored, resident or Dask arrays."""

from __future__ import annotations

from typing import Any, Protocol, TypeVar

import numpy as np

from climg import _core
from climg._context import Selector, context_for, report
from climg._dask import by_region, lazy_table
from climg._device_array import DeviceArray, run_resident
from climg._host import for_core, resident_operand, run_on_host
from climg._image_array import ImageArray, relabelled, unlabelled
from climg._indexing import axis_numbers, without
from climg._job import Job, Step
from climg._metadata import Metadata, Spacing
from climg._operands import Annotated, Operands
from climg._outcome import Outcome
from climg._pixels import BOOL, is_lazy
from climg._placement import LETTERS, T, placement_of
from climg._progress import Progress, as_report
from climg._resident import send
from climg._stored import Stored, as_output


class Lazy(Protocol):
    """A Dask array, described so that type checkers need no Dask."""

    def __dask_graph__(self) -> Any: ...


LazyT = TypeVar("LazyT", bound=Lazy)

AS_BOOLEAN: Step = ("fused", ("not_equal", ("input", 0), ("cast", 0, 0)))


def run(job: Job, images: list[Any], out: Any = None, device: Selector = None) -> Any:
    """Run a job on arrays that have been through `as_operand`, and have an axis for each place.

    The result is lazy if any of them is, or else resident if any of them is.
    """
    resident = None
    for image in images:
        if isinstance(image, DeviceArray):
            resident = image
        elif is_lazy(image):
            return by_region(job, images, out, device)
    context = context_for(device) if resident is None or device is not None else resident._context
    if resident is None or isinstance(out, Stored):
        return run_on_host(job, context, images, images[0].shape, out)
    operands = [
        resident_operand(job, image, context)
        if isinstance(image, DeviceArray)
        else send(context, np.asarray(image), job.placement, job.spacing, job.metadata_of(number))
        for number, image in enumerate(images)
    ]
    return run_resident(job, context, operands, images[0].shape, out)


def run_named(
    step: Step,
    images: list[Any],
    out: Any,
    axes: str | None,
    spacing: Spacing,
    device: Selector,
    progress: Progress,
    gives_mask: bool = False,
) -> Any:
    """The body of a generated function that gives an image."""
    # The usual two cases come first, since the rest would add microseconds to every call.
    is_usual = len(images) == 1 and progress is None and (out is None or type(out) is np.ndarray)
    image: Any = images[0] if is_usual else None
    if type(image) is np.ndarray and image.dtype != BOOL:
        job = Job((step,), placement_of(image.ndim, axes), spacing, gives_mask)
        if not job.placement.merges:
            return run_on_host(job, context_for(device), images, image.shape, out)
    elif type(image) is DeviceArray and device is None and not image._boolean:
        placement = image._placement if axes is None else placement_of(image.ndim, axes)
        if not placement.merges:
            job = Job((step,), placement, spacing, gives_mask)
            operand = image._image_as(placement, image._shape, spacing)
            return run_resident(job, image._context, [operand], image._shape, out)

    operands = Operands.of(images, axes)
    job = job_for(step, operands, spacing, progress, gives_mask)
    return described(run(job, operands.arrays, as_output(out), device), job, operands, out)


def run_along_axis(
    step: Step,
    images: list[Any],
    out: Any,
    axes: str | None,
    spacing: Spacing,
    device: Selector,
    progress: Progress,
    parameter: str,
    keepdims: bool = True,
) -> Any:
    """The same for an operation with a parameter that chooses an axis, which may be a number."""
    name, arguments = step
    chosen = arguments[parameter]
    if keepdims and chosen in ("t", "c", "z", "y", "x"):
        return run_named(step, images, out, axes, spacing, device, progress)
    operands = Operands.of(images, axes)
    letters = operands.placement.letters.lower()
    if chosen is None:
        chosen = next(p.fallback for p in _core.find_entry(name).parameters if p.name == parameter)
    if isinstance(chosen, str):
        letter = "c" if chosen in ("s", "S") else chosen.strip().lower()
    elif hasattr(chosen, "__index__"):
        letter = letters[axis_numbers(chosen, operands.placement)[0]]
    else:
        raise TypeError(f"{parameter} is {chosen!r}; expected a number, or a letter of {LETTERS}")
    job = job_for((name, arguments | {parameter: letter}), operands, spacing, progress, False)
    if keepdims or letter not in letters:
        return described(run(job, operands.arrays, as_output(out), device), job, operands, out)

    axis = letters.index(letter)
    target = np.asarray(out) if isinstance(out, ImageArray) else as_output(out)
    if isinstance(target, np.ndarray | Stored):
        if target.ndim != len(letters) - 1:
            raise ValueError(f"out has {target.ndim} axes; expected {len(letters) - 1}")
        target = target[(slice(None),) * axis + (None,)]
    result = described(run(job, operands.arrays, target, device), job, operands, None)
    if isinstance(result, Outcome):
        return result.without(axis)
    if out is None:
        return result[without([axis], len(letters))]
    if isinstance(result, ImageArray):
        placement, metadata = result[without([axis], len(letters))]._description()
        return relabelled(out, placement, metadata, False)
    return unlabelled(out)


def measure_named(
    step: Step,
    images: list[Any],
    axes: str | None,
    spacing: Spacing,
    device: Selector,
    progress: Progress,
) -> Any:
    """The body of a generated function that gives a table."""
    operands = Operands.of(images, axes)
    job, images = _job(step, operands, spacing, progress), operands.arrays
    if any(map(is_lazy, images)):
        return lazy_table(job, images, device)
    contexts = [image._context for image in images if isinstance(image, DeviceArray)]
    context = contexts[0] if contexts and device is None else context_for(device)
    table = context.measure(job, for_core(job, context, images))
    report(context)
    return table


def job_for(
    step: Step, operands: Operands, spacing: Spacing, progress: Progress, gives_mask: bool
) -> Job:
    job = _job(step, operands, spacing, progress)
    if gives_mask:
        return job._replace(boolean=True)
    if _stays_boolean(job, operands.arrays):
        # Overshoot and fill values must not leave other bytes in a bool.
        return job._replace(steps=(step, AS_BOOLEAN), boolean=True)
    return job


def described(result: Any, job: Job, operands: Operands, out: Any) -> Any:
    """The result with its metadata, if it is of a kind that the inputs call for."""
    if not job.metadata:
        return result if out is None else unlabelled(out)
    if isinstance(operands.given[0], Annotated):
        return Outcome.of(result, job, operands.arrays)
    if not any(isinstance(image, ImageArray) for image in (*operands.given, out)):
        return result if out is None else out
    info = job.output(operands.arrays)
    placement = job.placement.of_result(info.shape, operands.arrays[0].shape)[0]
    return relabelled(result if out is None else out, placement, Metadata.of(info), out is None)


def _job(step: Step, operands: Operands, spacing: Spacing, progress: Progress) -> Job:
    job = Job((step,), operands.placement, spacing, False, operands.metadata, as_report(progress))
    if job.placement.merges:
        _check_frames(job, operands.arrays)
    return job


def _check_frames(job: Job, images: list[Any]) -> None:
    """Several axes of frames are one to the library, which must therefore leave it as it is."""
    axes = [axis for axis, place in enumerate(job.placement.places) if place == T]
    frames = {tuple(image.shape[axis] for axis in axes if axis < image.ndim) for image in images}
    if len(frames) > 1 or _core.Operation(job.steps).mixes_frames(job.infos(images)):
        raise ValueError(
            f"the axes {axes} are all frames, so it is not clear which one is t; reshape the array "
            "so that only one axis is, or give one letter for each axis with axes="
        )


def _stays_boolean(job: Job, images: list[Any]) -> bool:
    name, arguments = job.steps[0]
    types = [p.name for p in _core.find_entry(name).parameters if p.is_pixel_type]
    return (
        all(image.dtype == BOOL for image in images)
        and all(arguments.get(name) is None for name in types)
        and job.describe(images, images[0].shape)[2] == np.uint8
    )
