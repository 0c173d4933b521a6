"""Pixels on a device. What makes them behave like an array is in _device_array.py."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from climg import _core
from climg._context import report
from climg._job import Job, Step
from climg._metadata import Described, Metadata, Spacing
from climg._pixels import BOOL, DTYPES, check_out, native
from climg._placement import Names, Placement, Shape, placement_of

Self = TypeVar("Self", bound="Resident")


class Pending(Protocol):
    """Pixels that are computed when they are first needed."""

    @property
    def info(self) -> _core.Info: ...

    def compute(self) -> _core.Image: ...


class Resident(Described):
    """An image on a device, and how it looks as an array. It is dense, with t slowest."""

    __slots__ = ("_boolean", "_context", "_is_condition", "_pixels", "_placement", "_shape")

    def __init__(
        self,
        context: _core.Context,
        pixels: _core.Image | Pending,
        placement: Placement,
        shape: Shape,
        boolean: bool,
    ) -> None:
        self._context = context
        self._pixels = pixels
        self._placement = placement
        self._shape = shape
        self._boolean = boolean
        self._is_condition = False  # It is a mask that came from an operator.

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
        return BOOL if self._boolean else DTYPES[self._pixels.info.type]

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def axes(self) -> str:
        """A letter of "TCZYX" for each axis, with "S" for the colours of RGB."""
        return self._letters()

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

    @property
    def _image(self) -> _core.Image:
        pixels = self._pixels
        if type(pixels) is not _core.Image:
            pixels = self._pixels = pixels.compute()  # type: ignore[union-attr]
        return pixels

    def _description(self) -> tuple[Placement, Metadata]:
        return self._placement, Metadata.of(self._pixels.info)

    def _metadata_under(self, placement: Placement) -> Metadata:
        """If `upload` was given a voxel size but no axes, the sizes belong to their letters."""
        metadata = super()._metadata_under(placement)
        if self._placement.places != placement_of(self.ndim).places:
            return metadata
        return metadata._replace(spacing=self._description()[1].spacing)

    def _names(self) -> Names:
        return self._placement.names

    def _holding(self: Self, pixels: NDArray[Any]) -> Self:
        """Other pixels of the same shape, on this array's device and with its axes and spacing."""
        placement, metadata = self._description()
        image = send(self._context, pixels, placement, None, metadata.on_another_scale())
        return type(self)(self._context, image, placement, self._shape, pixels.dtype == BOOL)

    def _after(self: Self, *steps: Step) -> Self:
        """The result of steps that keep booleans as they are."""
        job = Job(steps, self._placement, None, self._boolean)
        return run_on_device(type(self), job, self._context, [self._image], self._shape)

    def _seen_as(self: Self, placement: Placement, shape: Shape, metadata: Metadata) -> Self:
        """The same memory as another array, which has as many pixels."""
        info = _core.Info(placement.spread(shape), self._pixels.info.type, None, metadata)
        return type(self)(self._context, self._image.relabel(info), placement, shape, self._boolean)

    def _image_as(self, placement: Placement, shape: Shape, spacing: Spacing) -> _core.Image:
        """The image with other labels. Only another order in memory needs a trip to the host."""
        if placement is self._placement and spacing is None:
            return self._image
        metadata = self._metadata_under(placement).with_spacing(spacing)
        if _memory_order(placement, shape) == _memory_order(self._placement, self._shape):
            return self._seen_as(placement, shape, metadata)._image
        return send(self._context, self.download().reshape(shape), placement, None, metadata)


def send(
    context: _core.Context,
    array: NDArray[Any],
    placement: Placement,
    spacing: Spacing = None,
    metadata: Metadata | None = None,
) -> _core.Image:
    return context.upload(placement.merged(native(array)), placement.code, spacing, metadata)


def on_device(
    image: Any, context: _core.Context, placement: Placement, shape: Shape
) -> _core.Image:
    """An array as an operand of work pixel by pixel, whose result has this placement and shape."""
    if not isinstance(image, Resident) or (placement.merges and image._shape != shape):
        return send(context, placement.align(np.asarray(image), shape), placement)
    if image._context is not context:
        raise ValueError(f"an image is on {image.device.name}, but the call is on another context")
    if image._placement is placement:
        return image._image
    return image._image_as(placement, (1,) * (len(shape) - image.ndim) + image._shape, None)


def run_on_device(
    kind: type[Self], job: Job, context: _core.Context, images: Sequence[_core.Image], shape: Shape
) -> Self:
    placement = job.placement
    image = context.run_resident(job.steps, images, job.progress)
    report(context)
    result_shape: Any = image.shape_at(placement.code)
    if result_shape is None or placement.merges:
        placement, result_shape = placement.of_result(image.info.shape, shape)
    return kind(context, image, placement, result_shape, job.boolean)


def _memory_order(placement: Placement, shape: Shape) -> list[int]:
    """The axes longer than 1, slowest first, counted from the last as in broadcasting."""
    return [axis - len(shape) for axis in placement.order if shape[axis] > 1]
