"""For mypy: an operation returns the kind of array that it is given."""

from typing import Any, assert_type

import dask.array as da
import numpy as np
from numpy.typing import NDArray

import climg


def use(array: NDArray[np.uint16], lazy: da.Array) -> None:
    assert_type(climg.tophat(array, radius=(0, 10, 10), footprint="ball"), NDArray[Any])
    assert_type(climg.zoom(climg.upload(array), 2, type=np.float32), climg.DeviceArray)
    assert_type(climg.rotate(lazy, degrees=30), da.Array)
    assert_type(climg.project(climg.read_tiff("a.tif"), 0, reduction="max"), climg.ImageArray)
    climg.tophat(array, footprint="star")  # type: ignore[call-overload]
