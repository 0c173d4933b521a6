"""Arrays that stay on a device."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from climg import _comparison, _core
from climg._context import Selector, context_for, report
from climg._dimensions import description_of, names_of
from climg._formula import apply
from climg._indexing import Axes
from climg._job import Job
from climg._metadata import Spacing
from climg._pixels import BOOL, as_numpy
from climg._placement import Shape, placement_of
from climg._reductions import reduced
from climg._resident import Resident, run_on_device, send
from climg._slicing import sliced
from climg._thumbnail import as_html

Binary = Callable[["DeviceArray", Any], Any]


def _arithmetic(function: Callable[[Any, Any], Any]) -> tuple[Binary, Binary]:
    """An operator, and its twin for when the array is on the right."""

    def forward(self: DeviceArray, other: Any) -> Any:
        other = self._operand(other)
        return other if other is NotImplemented else apply(DeviceArray, function, self, other)

    def reflected(self: DeviceArray, other: Any) -> Any:
        other = self._operand(other)
        return other if other is NotImplemented else apply(DeviceArray, function, other, self)

    return forward, reflected


def _comparing(name: str) -> Binary:
    def compare(self: DeviceArray, other: Any) -> Any:
        other = self._operand(other)
        if other is NotImplemented:
            return other
        if isinstance(other, Resident):
            between = _comparison.between_images(name, self.dtype, other.dtype)
            return apply(DeviceArray, between, self, other)
        return apply(DeviceArray, _comparison.with_number(name, self.dtype, other), self)

    return compare


class DeviceArray(Resident):
    """An immutable array on a device, from `upload` or from an operation on another.

    Slices, reductions along an axis, and operators with Python's numbers or other such arrays stay
    on the device. The operators of a formula run as one kernel, with the types of `fuse`, when
    their result is first needed. Mixed with NumPy's arrays or functions, it gives NumPy's arrays.

    Nothing waits for its pixels until `numpy.asarray`, `download` or `synchronize`.
    """

    __slots__ = ()

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __floordiv__, __rfloordiv__ = _arithmetic(operator.floordiv)
    __mod__, __rmod__ = _arithmetic(operator.mod)
    __pow__, __rpow__ = _arithmetic(operator.pow)
    __and__, __rand__ = _arithmetic(operator.and_)
    __or__, __ror__ = _arithmetic(operator.or_)
    __xor__, __rxor__ = _arithmetic(operator.xor)

    __lt__ = _comparing("less")
    __le__ = _comparing("less_equal")
    __gt__ = _comparing("greater")
    __ge__ = _comparing("greater_equal")
    __eq__ = _comparing("equal")
    __ne__ = _comparing("not_equal")
    __hash__ = object.__hash__

    def __neg__(self) -> DeviceArray:
        return apply(DeviceArray, operator.neg, self)

    def __pos__(self) -> DeviceArray:
        return self

    def __abs__(self) -> DeviceArray:
        return apply(DeviceArray, abs, self)

    def __invert__(self) -> DeviceArray:
        return apply(DeviceArray, operator.invert, self)

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> DeviceArray:
        """Cast. Unlike in NumPy, integers round to nearest and saturate."""
        if np.dtype(dtype) == self.dtype:
            return self
        return apply(DeviceArray, operator.methodcaller("astype", dtype), self)

    def min(self, axis: Axes = None, *, keepdims: bool = False, **options: Any) -> Any:
        """The minimum along some axes, or of all pixels as a Python number."""
        return self._reduce("min", axis, keepdims, options)

    def max(self, axis: Axes = None, *, keepdims: bool = False, **options: Any) -> Any:
        """The maximum along some axes, or of all pixels as a Python number."""
        return self._reduce("max", axis, keepdims, options)

    def sum(self, axis: Axes = None, *, keepdims: bool = False, **options: Any) -> Any:
        """The sum along some axes, or of all pixels as a Python number. It takes a `dtype`."""
        return self._reduce("sum", axis, keepdims, options)

    def mean(self, axis: Axes = None, *, keepdims: bool = False, **options: Any) -> Any:
        """The mean along some axes, or of all pixels as a Python number. It takes a `dtype`."""
        return self._reduce("mean", axis, keepdims, options)

    def any(self, axis: Axes = None, *, keepdims: bool = False, **options: Any) -> Any:
        """Whether any pixel is other than 0."""
        return self._reduce("any", axis, keepdims, options)

    def all(self, axis: Axes = None, *, keepdims: bool = False, **options: Any) -> Any:
        """Whether all pixels are other than 0."""
        return self._reduce("all", axis, keepdims, options)

    def __getitem__(self, key: Any) -> Any:
        return sliced(self, key)

    def __iter__(self) -> Iterator[Any]:
        if self.ndim == 1:
            yield from self.download().tolist()
        else:
            yield from map(self.__getitem__, range(len(self)))

    def __len__(self) -> int:
        return self._shape[0]

    def __bool__(self) -> bool:
        """True, so that `if image:` tells an array from None. But `if a == b:` must not be."""
        if self._is_condition and self.size > 1:
            raise ValueError(
                "the truth value of a comparison with more than one pixel is ambiguous; "
                "use .any() or .all()"
            )
        return not self._is_condition or bool(self.download())

    def __contains__(self, value: object) -> bool:
        return bool(np.any(self == value))

    def __repr__(self) -> str:
        return f"<climg.DeviceArray {self._shape} {self.dtype} on {self.device.name}>"

    def _repr_html_(self) -> str:
        return as_html(self)

    def _operand(self, other: Any) -> Any:
        """What joins this array in a formula, or NotImplemented to let `other` answer."""
        if isinstance(other, Resident | int) or type(other) is float:
            return other
        if isinstance(other, np.generic) or hasattr(other, "__array_ufunc__"):
            _require_same_order(self, other)
            return NotImplemented  # NumPy, Dask and xarray answer with arrays of their own.
        if isinstance(other, numbers.Real):
            return float(other)
        if not isinstance(other, list | tuple | range):
            return NotImplemented
        pixels = np.asarray(other)
        placement = placement_of(pixels.ndim)
        image = send(self._context, pixels, placement)
        return DeviceArray(self._context, image, placement, pixels.shape, pixels.dtype == BOOL)

    def _reduce(self, name: str, axis: Any, keepdims: bool, options: dict[str, Any]) -> Any:
        if options.keys() - ({"dtype"} if name in ("sum", "mean") else set()):
            # NumPy's functions call these methods with `out`, and must keep giving NumPy's arrays.
            return getattr(self.download(), name)(axis=axis, keepdims=keepdims, **options)
        if name in ("any", "all"):
            return self.astype(bool)._reduce("max" if name == "any" else "min", axis, keepdims, {})
        return reduced(self, name, axis, options.get("dtype"), keepdims)


def _require_same_order(image: DeviceArray, other: Any) -> None:
    """xarray sees no names on a `DeviceArray`, and would combine the two by position."""
    ours, theirs = names_of(image), names_of(other)
    pairs = zip(reversed(ours), reversed(theirs), strict=False)
    if any(name and name != own and name in ours for own, name in pairs):
        raise ValueError(
            f"a DeviceArray has the dimensions {ours}, and the {type(other).__name__} {theirs}; "
            f"transpose the {type(other).__name__} to match"
        )


def run_resident(
    job: Job,
    context: _core.Context,
    images: Sequence[_core.Image],
    shape: Shape,
    out: NDArray[Any] | None,
) -> DeviceArray | NDArray[Any]:
    result = run_on_device(DeviceArray, job, context, images, shape)
    return result if out is None else result.download(out)


def upload(
    array: ArrayLike | DeviceArray,
    *,
    axes: str | None = None,
    spacing: Spacing = None,
    device: Selector = None,
) -> DeviceArray:
    """Copy an array to a device, where the results of operations on it then stay.

    `axes` and `spacing` are as for any operation, and travel with the array. So do the names of
    an xarray's dimensions, and all that an `ImageArray` knows.
    """
    context = context_for(device)
    if isinstance(array, DeviceArray):
        placement = array._placement if axes is None else placement_of(array.ndim, axes)
        image = array._image_as(placement, array.shape, spacing)
        if context is not array._context:
            image = send(context, array.download(), placement).relabel(image.info)
    else:
        source, array = array, as_numpy(array)
        placement, metadata = description_of(source if names_of(source) else array, axes)
        image = send(context, array, placement, spacing, metadata)
    report(context)
    return DeviceArray(context, image, placement, array.shape, array.dtype == BOOL)
