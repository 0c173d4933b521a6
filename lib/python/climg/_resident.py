"""Arrays that stay on a device."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from climg import _core
from climg._context import Selector, context_for, report
from climg._layout import BOOL, DTYPES, LETTERS, Layout, Shape, layout_of, native

Spacing = float | str | Sequence[float | str | None] | None


class DeviceArray:
    """An immutable array on a device, from `upload` or from an operation on another.

    Nothing waits for its pixels until `numpy.asarray`, `download` or `synchronize`.
    """

    __slots__ = ("_boolean", "_context", "_image", "_layout", "_shape")

    def __init__(
        self,
        context: _core.Context,
        image: _core.Image,
        layout: Layout,
        shape: Shape,
        boolean: bool,
    ) -> None:
        self._context = context
        self._image = image
        self._layout = layout
        self._shape = shape
        self._boolean = boolean

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return BOOL if self._boolean else DTYPES[self._image.info.type]

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def axes(self) -> str:
        """A letter of "TCZYX" for each axis."""
        return "".join(LETTERS[place] for place in self._layout.places)

    @property
    def spacing(self) -> tuple[float | None, ...]:
        """The voxel size along z, y and x in `unit`, with None where it is unknown."""
        return tuple(self._image.info.spacing)

    @property
    def unit(self) -> str:
        return self._image.info.unit

    @property
    def device(self) -> _core.Device:
        return self._context.device

    def download(self, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Wait for the pixels, and return them in `out` or in a new array."""
        layout = self._layout
        if out is None:
            array: Any = self._image.download(layout.code, self._boolean)
            return layout.gather(array, self._shape) if layout.merges else np.asarray(array)
        check_out(out, self._shape, self.dtype)
        if layout.merges or not out.dtype.isnative:
            out[...] = self.download()
        else:
            self._image.download_into(out, layout.code)
        return out

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a DeviceArray cannot become a NumPy array without a copy")
        return np.asarray(self.download(), dtype)

    def __len__(self) -> int:
        return self._shape[0]

    def __repr__(self) -> str:
        return f"<climg.DeviceArray {self._shape} {self.dtype} on {self.device.name}>"

    def _image_as(self, layout: Layout, shape: Shape, spacing: Spacing) -> _core.Image:
        """The image with other labels. Only another order in memory needs a trip to the host."""
        if layout is self._layout and spacing is None:
            return self._image
        info = self._image.info
        if spacing is None:
            spacing = [None if size is None else f"{size!r}{info.unit}" for size in info.spacing]
        if _memory_order(layout, shape) == _memory_order(self._layout, self._shape):
            return self._image.relabel(_core.Info(layout.spread(shape), info.type, spacing))
        return send(self._context, self.download().reshape(shape), layout, spacing)


def send(
    context: _core.Context, array: NDArray[Any], layout: Layout, spacing: Spacing = None
) -> _core.Image:
    return context.upload(layout.merged(native(array)), layout.code, spacing)


def _memory_order(layout: Layout, shape: Shape) -> list[int]:
    """The axes longer than 1, slowest first, counted from the last as in broadcasting."""
    return [axis - len(shape) for axis in layout.order if shape[axis] > 1]


def check_out(out: object, shape: Shape, dtype: np.dtype[Any]) -> None:
    """Raise unless `out` can take a result of this shape and type."""
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out is a {type(out).__name__}; expected a NumPy array")
    if out.shape != shape or out.dtype.newbyteorder("=") != dtype:
        raise ValueError(f"out is {out.shape} {out.dtype}; expected {shape} {dtype}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")


def upload(
    array: ArrayLike | DeviceArray,
    *,
    axes: str | None = None,
    spacing: Spacing = None,
    device: Selector = None,
) -> DeviceArray:
    """Copy an array to a device, where the results of operations on it then stay.

    `axes` and `spacing` are as for any operation, and travel with the array.
    """
    context = context_for(device)
    if isinstance(array, DeviceArray):
        layout = array._layout if axes is None else layout_of(array.ndim, axes)
        image = array._image_as(layout, array.shape, spacing)
        if context is not array._context:
            image = send(context, array.download(), layout).relabel(image.info)
    else:
        array = np.asarray(array)
        layout = layout_of(array.ndim, axes)
        image = send(context, array, layout, spacing)
    report(context)
    return DeviceArray(context, image, layout, array.shape, array.dtype == BOOL)
