"""Arrays of any kind as the inputs of functions on masks and labels."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

from climg._operands import as_array
from climg._operations import measure
from climg._pixels import is_lazy
from climg.ndimage._support import as_image

Table = dict[str, NDArray[Any]]


def as_real_image(array: object) -> Any:
    """For the functions in which SciPy, too, refuses complex pixels."""
    image = as_array(array)
    if image.dtype.kind == "c":
        raise TypeError(f"got pixels of {image.dtype}; expected real numbers")
    return as_image(image)


def measure_now(labels: Any, columns: list[str], intensity: Any = None) -> Table:
    """A table in pixels, whatever axes and voxel size the arrays carry, and never a lazy one."""
    axes = "ZYX"[-labels.ndim :]
    table: Any = measure(labels, intensity=intensity, columns=columns, axes=axes, spacing=1)
    computed: Table = table.compute() if is_lazy(labels) or is_lazy(intensity) else table
    return computed
