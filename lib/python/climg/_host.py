"""Runs a job on NumPy arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from climg import _core
from climg._context import report
from climg._job import Job
from climg._pixels import BOOL
from climg._placement import Shape
from climg._resident import check_out


def run_on_host(
    job: Job,
    context: _core.Context,
    arrays: list[NDArray[Any]],
    shape: Shape,
    out: NDArray[Any] | None = None,
) -> Any:
    if out is not None:
        return _run_into(job, context, arrays, shape, out)
    steps, placement, spacing, boolean = job
    if placement.merges:
        arrays = [placement.merged(array) for array in arrays]
    result: Any = context.run(steps, arrays, placement.code, spacing, boolean)
    report(context)
    if result.ndim != len(shape) or placement.merges:
        placement, shape = placement.of_result(result.shape, shape)
        return placement.gather(result, shape)
    return result


def _run_into(
    job: Job, context: _core.Context, arrays: list[NDArray[Any]], shape: Shape, out: NDArray[Any]
) -> NDArray[Any]:
    steps, placement, spacing, boolean = job
    is_plain = isinstance(out, np.ndarray) and out.ndim == len(shape) and not placement.merges
    if not is_plain or (out.dtype == BOOL) != boolean:
        # The library, which checks the usual case itself, knows nothing of these.
        placement, expected, dtype = job.describe(arrays, shape)
        check_out(out, expected, dtype)
        if placement is not job.placement or not placement.is_dense(out):
            out[...] = run_on_host(job, context, arrays, shape)
            return out
        arrays = [placement.merged(array) for array in arrays]
    context.run_into(steps, arrays, placement.code, spacing, placement.merged(out))
    if not out.dtype.isnative:
        out.byteswap(inplace=True)
    report(context)
    return out
