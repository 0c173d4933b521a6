"""Runs a job whose result goes to main memory, or to storage."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from climg import _core
from climg._context import report
from climg._job import Job
from climg._pixels import BOOL, check_out, check_result
from climg._placement import Shape
from climg._resident import Resident
from climg._stored import Stored, maps_the_same_bytes


def run_on_host(
    job: Job, context: _core.Context, arrays: list[Any], shape: Shape, out: Any = None
) -> Any:
    """The arrays are NumPy's or stored. If `out` is stored, they may also be resident."""
    if isinstance(out, Stored):
        return _run_into_storage(job, context, arrays, shape, out)
    if out is not None:
        return _run_into(job, context, arrays, shape, out)
    placement = job.placement
    result: Any = context.run(job, for_core(job, context, arrays) if placement.merges else arrays)
    report(context)
    if result.ndim != len(shape) or placement.merges:
        placement, shape = placement.of_result(result.shape, shape)
        return placement.gather(result, shape)
    return result


def for_core(job: Job, context: _core.Context, arrays: list[Any]) -> list[Any]:
    """Arrays of any kind but Dask's, as the module _core takes them."""
    return [
        resident_operand(job, array, context)
        if isinstance(array, Resident)
        else array
        if isinstance(array, Stored)
        else job.placement.merged(array)
        for array in arrays
    ]


def resident_operand(job: Job, image: Resident, context: _core.Context) -> _core.Image:
    if context is not image._context:
        raise ValueError(
            f"the call is on {context.device.name}, but the image is on {image.device.name}"
        )
    shape = (1,) * (len(job.placement.places) - len(image._shape)) + image._shape
    return image._image_as(job.placement, shape, job.spacing)


def _run_into(
    job: Job, context: _core.Context, arrays: list[Any], shape: Shape, out: NDArray[Any]
) -> NDArray[Any]:
    placement = job.placement
    is_plain = isinstance(out, np.ndarray) and out.ndim == len(shape) and not placement.merges
    is_input = isinstance(out, np.memmap) and any(maps_the_same_bytes(out, a) for a in arrays)
    if not is_plain or is_input or (out.dtype == BOOL) != job.boolean:
        # The library, which checks the usual case itself, knows nothing of these.
        placement, expected, dtype = job.describe(arrays, shape)
        check_out(out, expected, dtype)
        if is_input or placement is not job.placement or not placement.is_dense(out):
            out[...] = run_on_host(job, context, arrays, shape)
            return out
        arrays = for_core(job, context, arrays)
    context.run_into(job, arrays, placement.merged(out))
    if not out.dtype.isnative:
        out.byteswap(inplace=True)
    report(context)
    return out


def _run_into_storage(
    job: Job, context: _core.Context, arrays: list[Any], shape: Shape, out: Stored
) -> Any:
    placement, expected, dtype = job.describe(arrays, shape)
    check_result(out, expected, dtype)
    if any(isinstance(array, Stored) and out.is_same_as(array) for array in arrays):
        raise ValueError(
            "out is also an input, whose pixels would be overwritten before they are read; "
            "give another array"
        )
    context.run_into_stored(job, for_core(job, context, arrays), out, placement)
    report(context)
    return out.array
