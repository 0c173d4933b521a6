"""Arrays that stay on a device."""

from __future__ import annotations

import math
import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from climg import _comparison, _core
from climg._context import Selector, context_for, report
from climg._dimensions import match, names_of, placement_from
from climg._job import Job, Spacing
from climg._pixels import BOOL, DTYPES, native
from climg._placement import LETTERS, Names, Placement, Shape, placement_of


class DeviceArray:
    """An immutable array on a device, from `upload` or from an operation on another.

    Nothing waits for its pixels until `numpy.asarray`, `download` or `synchronize`.

    Comparing it with a Python number or another `DeviceArray` gives a mask on the device.
    """

    __slots__ = ("_boolean", "_context", "_image", "_is_comparison", "_placement", "_shape")

    def __init__(
        self,
        context: _core.Context,
        image: _core.Image,
        placement: Placement,
        shape: Shape,
        boolean: bool,
    ) -> None:
        self._context = context
        self._image = image
        self._placement = placement
        self._shape = shape
        self._boolean = boolean
        self._is_comparison = False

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
        return "".join(LETTERS[place] for place in self._placement.places)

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
        placement = self._placement
        if out is None:
            array: Any = self._image.download(placement.code, self._boolean)
            return placement.gather(array, self._shape) if placement.merges else np.asarray(array)
        check_out(out, self._shape, self.dtype)
        if placement.merges or not out.dtype.isnative:
            out[...] = self.download()
        else:
            self._image.download_into(out, placement.code)
        return out

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a DeviceArray cannot become a NumPy array without a copy")
        return np.asarray(self.download(), dtype)

    def to_dask_array(self) -> Any:
        """Download the pixels into a Dask array. Dask's operators call this on their operands."""
        import dask.array

        return dask.array.from_array(self.download())

    def __len__(self) -> int:
        return self._shape[0]

    def __bool__(self) -> bool:
        """True, so that `if image:` tells an array from None. But `if a == b:` must not be."""
        if self._is_comparison and self.size > 1:
            raise ValueError(
                "the truth value of a comparison with more than one pixel is ambiguous; "
                "use numpy.any or numpy.all"
            )
        return not self._is_comparison or bool(self.download())

    def __contains__(self, value: object) -> bool:
        return bool(np.any(self == value))

    def __lt__(self, other: object) -> Any:
        return self._compare("less", other)

    def __le__(self, other: object) -> Any:
        return self._compare("less_equal", other)

    def __gt__(self, other: object) -> Any:
        return self._compare("greater", other)

    def __ge__(self, other: object) -> Any:
        return self._compare("greater_equal", other)

    def __eq__(self, other: object) -> Any:
        return self._compare("equal", other)

    def __ne__(self, other: object) -> Any:
        return self._compare("not_equal", other)

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"<climg.DeviceArray {self._shape} {self.dtype} on {self.device.name}>"

    def _compare(self, name: str, other: Any) -> Any:
        if isinstance(other, np.generic) or hasattr(other, "__array_ufunc__"):
            _require_same_order(self, other)
            return NotImplemented  # NumPy, Dask and xarray answer with arrays of their own.
        if isinstance(other, numbers.Number):
            images, term = [self], _comparison.with_number(name, self.dtype, other)
        else:
            other = other if isinstance(other, DeviceArray) else np.asarray(other)
            if other.ndim == 0:
                return NotImplemented  # Not pixels, but None or text, say.
            images, term = [self, other], _comparison.between_images(name, self.dtype, other.dtype)
        images, placement, shape = broadcast_by_name(images)
        job = Job((("fused", term),), placement, boolean=True)
        operands = [on_device(image, self._context, placement, shape) for image in images]
        mask: Any = run_on_device(job, self._context, operands, shape)
        mask._is_comparison = True
        return mask

    def _holding(self, pixels: NDArray[Any]) -> DeviceArray:
        """Other pixels of the same shape, on this array's device and with its axes and spacing."""
        image = send(self._context, pixels, self._placement, self._spelled_spacing())
        return DeviceArray(self._context, image, self._placement, self._shape, pixels.dtype == BOOL)

    def _spelled_spacing(self) -> Spacing:
        return [None if size is None else f"{size!r}{self.unit}" for size in self.spacing]

    def _image_as(self, placement: Placement, shape: Shape, spacing: Spacing) -> _core.Image:
        """The image with other labels. Only another order in memory needs a trip to the host."""
        if placement is self._placement and spacing is None:
            return self._image
        info = self._image.info
        if spacing is None:
            spacing = self._spelled_spacing()
        if _memory_order(placement, shape) == _memory_order(self._placement, self._shape):
            return self._image.relabel(_core.Info(placement.spread(shape), info.type, spacing))
        return send(self._context, self.download().reshape(shape), placement, spacing)


def send(
    context: _core.Context, array: NDArray[Any], placement: Placement, spacing: Spacing = None
) -> _core.Image:
    return context.upload(placement.merged(native(array)), placement.code, spacing)


def on_device(
    image: Any, context: _core.Context, placement: Placement, shape: Shape
) -> _core.Image:
    """An array as an operand of work pixel by pixel, whose result has this placement and shape."""
    if type(image) is not DeviceArray or (placement.merges and image._shape != shape):
        return send(context, placement.align(np.asarray(image), shape), placement)
    if image._context is not context:
        raise ValueError(f"an image is on {image.device.name}, but the call is on another context")
    if image._placement is placement:
        return image._image
    return image._image_as(placement, (1,) * (len(shape) - image.ndim) + image._shape, None)


def run_on_device(
    job: Job,
    context: _core.Context,
    images: Sequence[_core.Image],
    shape: Shape,
    out: NDArray[Any] | None = None,
) -> DeviceArray | NDArray[Any]:
    steps, placement, _, boolean = job
    image = context.run_resident(steps, images)
    report(context)
    result_shape: Any = image.shape_at(placement.code)
    if result_shape is None or placement.merges:
        placement, result_shape = placement.of_result(image.info.shape, shape)
    result = DeviceArray(context, image, placement, result_shape, boolean)
    return result if out is None else result.download(out)


def broadcast(images: list[Any]) -> tuple[Placement, Shape]:
    """A result's placement and shape. It has the axes of the first resident array of that shape."""
    shape = np.broadcast_shapes(*{image.shape for image in images})
    for image in images:
        if type(image) is DeviceArray and image._shape == shape:
            return image._placement, shape
    return placement_of(len(shape)), shape


def arranged_by_name(images: list[Any]) -> tuple[list[Any], Any]:
    """The arrays with names in the order of the one with the most, and that one."""
    # Of equals, a resident array leads, since it cannot be transposed.
    leader = max(images, key=lambda image: (len(_names(image)), type(image) is DeviceArray))
    return [_arranged(image, _names(leader), leader.shape) for image in images], leader


def broadcast_by_name(images: list[Any]) -> tuple[list[Any], Placement, Shape]:
    """As `broadcast`, once the arrays are arranged by name."""
    images, leader = arranged_by_name(images)
    names = _names(leader)
    placement, shape = broadcast(images)
    stays = any(type(image) is DeviceArray for image in images)
    if stays and len(names) == len(shape) and placement.places == placement_of(len(shape)).places:
        placement = (
            leader._placement if type(leader) is DeviceArray else placement_from(names, shape, None)
        )
    return images, placement, shape


def _names(image: Any) -> Names:
    return image._placement.names if type(image) is DeviceArray else names_of(image)


def _require_same_order(image: DeviceArray, other: Any) -> None:
    """xarray sees no names on a `DeviceArray`, and would compare the two by position."""
    ours, theirs = _names(image), _names(other)
    pairs = zip(reversed(ours), reversed(theirs), strict=False)
    if any(name and name != own and name in ours for own, name in pairs):
        raise ValueError(
            f"a DeviceArray has the dimensions {ours}, and the DataArray {theirs}; "
            "transpose the DataArray to match"
        )


def _arranged(image: Any, onto: Names, onto_shape: Shape) -> Any:
    names = _names(image)
    if not names:
        return image
    targets = match(names, image.shape, onto, onto_shape)
    if type(image) is not DeviceArray:
        padded = np.asarray(image)[(None,) * (len(onto) - len(names))]
        return np.moveaxis(padded, range(-len(names), 0), targets)
    if targets != list(range(len(onto) - len(names), len(onto))):
        raise ValueError(
            f"a DeviceArray has the dimensions {names}, which are not the last of {onto}; "
            "transpose or expand the DataArray before uploading it"
        )
    return image


def _memory_order(placement: Placement, shape: Shape) -> list[int]:
    """The axes longer than 1, slowest first, counted from the last as in broadcasting."""
    return [axis - len(shape) for axis in placement.order if shape[axis] > 1]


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

    `axes` and `spacing` are as for any operation, and travel with the array. So do the names of
    an xarray's dimensions.
    """
    context = context_for(device)
    if isinstance(array, DeviceArray):
        placement = array._placement if axes is None else placement_of(array.ndim, axes)
        image = array._image_as(placement, array.shape, spacing)
        if context is not array._context:
            image = send(context, array.download(), placement).relabel(image.info)
    else:
        names, array = names_of(array), np.asarray(array)
        placement = placement_from(names, array.shape, axes)
        image = send(context, array, placement, spacing)
    report(context)
    return DeviceArray(context, image, placement, array.shape, array.dtype == BOOL)
