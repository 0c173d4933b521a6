"""SciPy's answers on any GPU, at any image size.

    import climg
    stack = climg.read_tiff("stack.tif")
    climg.write_tiff("flat.tif", climg.tophat(stack, radius="2um", footprint="ball"))

A NumPy array gives a NumPy array, a `DeviceArray` from `upload` stays on the device, and a Dask
array gives a lazy one. `climg.ndimage` stands in for `scipy.ndimage`.
"""

from climg import _accessor, _core, _operations, ndimage
from climg._context import (
    Notice,
    current_device,
    select_device,
    statistics,
    synchronize,
    trim,
    wait_for_compiler,
)
from climg._core import Device, DeviceError, FileError, Statistics, devices
from climg._device_array import DeviceArray, upload
from climg._expression import Expression
from climg._fuse import calc, fuse
from climg._image_array import ImageArray
from climg._operations import *  # noqa: F403
from climg._tables import write_csv
from climg._tiff import read_tiff, write_tiff

_accessor.register_with_xarray()

__version__: str = _core.version

__all__ = [
    "Device",
    "DeviceArray",
    "DeviceError",
    "Expression",
    "FileError",
    "ImageArray",
    "Notice",
    "Statistics",
    "calc",
    "current_device",
    "devices",
    "fuse",
    "ndimage",
    "read_tiff",
    "select_device",
    "statistics",
    "synchronize",
    "trim",
    "upload",
    "wait_for_compiler",
    "write_csv",
    "write_tiff",
]
__all__ += _operations.__all__
