"""Arrays of any kind as the inputs of jobs that take several."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from climg._dask import is_lazy
from climg._job import Job, Step
from climg._operations import measure
from climg._run import as_array, run
from climg.ndimage._support import as_image

Table = dict[str, NDArray[Any]]


def as_real_image(array: object) -> Any:
    """For the functions in which SciPy, too, refuses complex pixels."""
    image = as_array(array)
    if image.dtype.kind == "c":
        raise TypeError(f"got pixels of {image.dtype}; expected real numbers")
    return as_image(image)


def formula_of(text: str, names: str) -> Step:
    """A step that computes an expression of several images, each named by a letter."""
    return ("fused", ("text", text, {name: ("input", i) for i, name in enumerate(names)}))


def run_on_all(job: Job, images: Sequence[Any], out: NDArray[Any] | None = None) -> Any:
    result = run(job, list(images), out)
    return np.ascontiguousarray(result) if out is None and type(result) is np.ndarray else result


def measure_now(labels: Any, columns: list[str], intensity: Any = None) -> Table:
    """A table in pixels, whatever axes and voxel size the arrays carry, and never a lazy one."""
    axes = "ZYX"[-labels.ndim :]
    table: Any = measure(labels, intensity=intensity, columns=columns, axes=axes, spacing=1)
    computed: Table = table.compute() if is_lazy(labels) or is_lazy(intensity) else table
    return computed
