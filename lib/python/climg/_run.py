"""Runs an operation on NumPy, resident or Dask arrays."""

from __future__ import annotations

from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from climg._context import Selector, context_for
from climg._dask import by_region, is_lazy
from climg._dimensions import names_of, placement_from
from climg._host import run_on_host
from climg._job import Job, Spacing, Step
from climg._pixels import BOOL
from climg._placement import placement_of
from climg._resident import DeviceArray, run_on_device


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


def run(job: Job, image: Any, out: NDArray[Any] | None = None, device: Selector = None) -> Any:
    """Run a job on one array that has been through `as_array`."""
    if isinstance(image, DeviceArray):
        if device is not None and context_for(device) is not image._context:
            raise ValueError(f"device is {device!r}, but the image is on {image.device.name}")
        resident = image._image_as(job.placement, image._shape, job.spacing)
        return run_on_device(job, image._context, [resident], image._shape, out)
    if isinstance(image, np.ndarray):
        return run_on_host(job, context_for(device), [image], image.shape, out)
    return by_region(job, [image], out, device)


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
        placement = placement_of(image.ndim, axes)
        boolean = image.dtype == BOOL
    elif isinstance(image, DeviceArray):
        placement = image._placement if axes is None else placement_of(image.ndim, axes)
        boolean = image._boolean
    else:
        names, image = names_of(image), as_array(image)
        placement = placement_from(names, image.shape, axes)
        boolean = image.dtype == BOOL
    if arguments.get("type") is not None:
        arguments["type"] = np.dtype(arguments["type"]).name
    job = Job(((name, arguments),), placement, spacing)
    if boolean and job.describe([image], image.shape)[2] == np.uint8:
        # Overshoot and fill values must not leave other bytes in a bool.
        job = job._replace(steps=(*job.steps, AS_BOOLEAN), boolean=True)
    return run(job, image, out, device)
