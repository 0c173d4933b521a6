"""Runs an operation on NumPy, resident or Dask arrays."""

from __future__ import annotations

import sys
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from climg import _core
from climg._context import Selector, context_for, report
from climg._dimensions import layout_from, names_of
from climg._job import Job, Spacing, Step
from climg._layout import BOOL, Shape, layout_of
from climg._resident import DeviceArray, check_out, run_on_device


class Lazy(Protocol):
    """A Dask array, described so that type checkers need no Dask."""

    def __dask_graph__(self) -> Any: ...


LazyT = TypeVar("LazyT", bound=Lazy)

AS_BOOLEAN: Step = ("fused", ("not_equal", ("input", 0), ("cast", 0, 0)))


def is_lazy(array: object) -> bool:
    module = sys.modules.get("dask.array")
    return module is not None and isinstance(array, module.Array)


def as_array(array: object) -> Any:
    """Resident and Dask arrays as they are, and anything else as a NumPy array."""
    if type(array) is np.ndarray or isinstance(array, DeviceArray) or is_lazy(array):
        return array
    return np.asarray(array)


def run_on_host(
    job: Job,
    context: _core.Context,
    arrays: list[NDArray[Any]],
    shape: Shape,
    out: NDArray[Any] | None = None,
) -> Any:
    if out is not None:
        return _run_into(job, context, arrays, shape, out)
    steps, layout, spacing, boolean = job
    if layout.merges:
        arrays = [layout.merged(array) for array in arrays]
    result: Any = context.run(steps, arrays, layout.code, spacing, boolean)
    report(context)
    if result.ndim != len(shape) or layout.merges:
        layout, shape = layout.of_result(result.shape, shape)
        return layout.gather(result, shape)
    return result


def _run_into(
    job: Job, context: _core.Context, arrays: list[NDArray[Any]], shape: Shape, out: NDArray[Any]
) -> NDArray[Any]:
    steps, layout, spacing, boolean = job
    is_plain = isinstance(out, np.ndarray) and out.ndim == len(shape) and not layout.merges
    if not is_plain or (out.dtype == BOOL) != boolean:
        # The library, which checks the usual case itself, knows nothing of these.
        layout, expected, dtype = job.describe(arrays, shape)
        check_out(out, expected, dtype)
        if layout is not job.layout or not layout.is_dense(out):
            out[...] = run_on_host(job, context, arrays, shape)
            return out
        arrays = [layout.merged(array) for array in arrays]
    context.run_into(steps, arrays, layout.code, spacing, layout.merged(out))
    if not out.dtype.isnative:
        out.byteswap(inplace=True)
    report(context)
    return out


def run(job: Job, image: Any, out: NDArray[Any] | None = None, device: Selector = None) -> Any:
    """Run a job on one array that has been through `as_array`."""
    if isinstance(image, DeviceArray):
        if device is not None and context_for(device) is not image._context:
            raise ValueError(f"device is {device!r}, but the image is on {image.device.name}")
        resident = image._image_as(job.layout, image._shape, job.spacing)
        return run_on_device(job, image._context, [resident], image._shape, out)
    if isinstance(image, np.ndarray):
        return run_on_host(job, context_for(device), [image], image.shape, out)
    from climg import _dask

    return _dask.by_region(job, image, out, device)


def run_named(
    name: str,
    arguments: dict[str, Any],
    image: Any,
    out: NDArray[Any] | None,
    axes: str | None,
    spacing: Spacing,
    device: Selector,
) -> Any:
    """The body of every generated function."""
    if type(image) is np.ndarray:
        layout = layout_of(image.ndim, axes)
        boolean = image.dtype == BOOL
    elif isinstance(image, DeviceArray):
        layout = image._layout if axes is None else layout_of(image.ndim, axes)
        boolean = image._boolean
    else:
        names, image = names_of(image), as_array(image)
        layout = layout_from(names, image.shape, axes)
        boolean = image.dtype == BOOL
    if arguments.get("type") is not None:
        arguments["type"] = np.dtype(arguments["type"]).name
    job = Job(((name, arguments),), layout, spacing)
    if boolean and job.describe([image], image.shape)[2] == np.uint8:
        # Overshoot and fill values must not leave other bytes in a bool.
        job = job._replace(steps=(*job.steps, AS_BOOLEAN), boolean=True)
    return run(job, image, out, device)
