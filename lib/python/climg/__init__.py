"""SciPy's answers on any GPU, at any image size.

    import climg
    flat = climg.tophat(array, radius=10, footprint="ball")

A NumPy array gives a NumPy array, a `DeviceArray` from `upload` stays on the device, and a Dask
array gives a lazy one. `climg.ndimage` stands in for `scipy.ndimage`.
"""

from climg import _core, _operations, ndimage
from climg._context import (
    Notice,
    current_device,
    select_device,
    statistics,
    synchronize,
    trim,
    wait_for_compiler,
)
from climg._core import Device, DeviceError, Statistics, devices
from climg._fuse import Expression, calc, fuse
from climg._operations import *  # noqa: F403
from climg._resident import DeviceArray, upload

__version__: str = _core.version

__all__ = [
    "Device",
    "DeviceArray",
    "DeviceError",
    "Expression",
    "Notice",
    "Statistics",
    "calc",
    "current_device",
    "devices",
    "fuse",
    "ndimage",
    "select_device",
    "statistics",
    "synchronize",
    "trim",
    "upload",
    "wait_for_compiler",
]
__all__ += _operations.__all__
