"""NumPy arrays that carry metadata."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from climg._dimensions import description_of
from climg._indexing import Selection, axis_numbers, rearranged, without
from climg._job import Job, Step
from climg._metadata import UNKNOWN, Described, Metadata, Spacing
from climg._pixels import as_numpy
from climg._placement import LETTERS, Placement, Shape


class _Label(NamedTuple):
    """It counts only while the array has this shape, which can be changed in place."""

    shape: Shape
    placement: Placement
    metadata: Metadata


class _Pixels(NamedTuple):
    """Stands for an array when only its metadata is worked out."""

    shape: Shape
    dtype: np.dtype[Any] = np.dtype(np.float32)


class VoxelSize(tuple[float | None, ...]):
    """Numbers that bring their unit along when they are passed as `spacing`."""

    _unit: str  # The module _core reads it.


class ImageArray(np.ndarray[Any, np.dtype[Any]], Described):
    """A NumPy array that knows its axes, voxel size, channels and frame interval.

    `read_tiff` gives one, operations pass the metadata on, and `write_tiff` saves it. It follows
    slicing, transposing, arithmetic and reductions such as `max(axis=0)`. Whatever else moves
    pixels, such as `reshape`, drops it: `axes` is then None.

        ImageArray(array, axes="TCYX", spacing="0.1um", channels=["DAPI", "GFP"], frame_interval=2)

    shares the memory of `array`, and keeps what that already knows unless it is given anew.
    """

    # No view inherits this, so a way of moving pixels that is not followed below leaves none.
    _label: _Label | None = None

    def __new__(
        cls,
        array: ArrayLike,
        *,
        axes: str | None = None,
        spacing: Spacing = None,
        channels: Sequence[str] | None = None,
        frame_interval: float | None = None,
    ) -> ImageArray:
        pixels = as_numpy(array)
        source = array if hasattr(array, "shape") else pixels
        return labelled(pixels, *description_of(source, axes, spacing, channels, frame_interval))

    @property
    def axes(self) -> str | None:
        """A letter of "TCZYX" for each axis, with "S" for the colours of RGB. None if unknown."""
        return self._letters() or None

    @property
    def spacing(self) -> tuple[float | None, ...]:
        """The voxel size along z, y and x, None where unknown. It keeps `unit` as an argument."""
        sizes = VoxelSize(super().spacing)
        sizes._unit = self.unit
        return sizes

    def __getitem__(self, key: Any) -> Any:
        result = _plain(self)[key]
        placement, metadata = self._description()
        if placement is None or not isinstance(result, np.ndarray) or result.size == 0:
            return result
        selection = Selection.of(key, self.shape)
        if selection is None:
            return result
        if selection.kept != tuple(map(range, self.shape)):
            metadata = self._metadata_after(placement, [selection.crop(placement)])
        return _labelled_if_image(result, rearranged(placement, selection.sources), metadata)

    def transpose(self, *axes: Any) -> Any:
        # NumPy reads the arguments, for an empty array whose lengths are the numbers of its axes.
        order = np.empty(range(self.ndim)).transpose(*axes).shape
        placement, metadata = self._description()
        result = _plain(self).transpose(order)
        return _labelled_if_image(result, placement and rearranged(placement, order), metadata)

    @property
    def T(self) -> Any:
        return self.transpose()

    def swapaxes(self, axis1: Any, axis2: Any) -> Any:
        _plain(self).swapaxes(axis1, axis2)  # For its errors.
        order = list(range(self.ndim))
        order[axis1], order[axis2] = order[axis2], order[axis1]
        return self.transpose(order)

    def squeeze(self, axis: Any = None) -> Any:
        result = _plain(self).squeeze(axis)
        placement = self._description()[0]
        if placement is None or result.ndim == 0:
            return result
        ones = [number for number in axis_numbers(axis, placement) if self.shape[number] == 1]
        return self[without(ones, self.ndim)]

    def copy(self, *args: Any, **kwargs: Any) -> Any:
        return _labelled_if_image(_plain(self).copy(*args, **kwargs), *self._description())

    def astype(self, *args: Any, **kwargs: Any) -> Any:
        result = _plain(self).astype(*args, **kwargs)
        placement, metadata = self._description()
        if result.shape != self.shape or not kwargs.get("subok", True):
            return result
        is_exact = np.can_cast(self.dtype, result.dtype)
        return _labelled_if_image(
            result, placement, metadata if is_exact else metadata.on_another_scale()
        )

    def sort(self, *args: Any, **kwargs: Any) -> None:
        super().sort(*args, **kwargs)
        self._label = None

    def partition(self, *args: Any, **kwargs: Any) -> None:
        super().partition(*args, **kwargs)
        self._label = None

    def __copy__(self) -> Any:
        return self.copy("K")

    def __deepcopy__(self, memo: object) -> Any:
        return self.copy("K")

    def __reduce__(self) -> Any:
        return _labelled_if_image, (_plain(self), *self._description())

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **options: Any) -> Any:
        outs = options.get("out", (None,) * ufunc.nout)
        plain = {
            name: tuple(map(_plain, value)) if name == "out" else _plain(value)
            for name, value in options.items()
        }
        answer = getattr(ufunc, method)(*map(_plain, inputs), **plain)
        if method == "at" or answer is NotImplemented:
            return answer
        results = []
        for result, out in zip(answer if ufunc.nout > 1 else [answer], outs, strict=True):
            description: tuple[Placement | None, Metadata] = (None, UNKNOWN)
            if method == "__call__" and ufunc.signature is None:
                description = shared_description(inputs, np.shape(result))
            elif method == "reduce" and inputs[0] is self:
                description = self._reduced(options.get("axis", 0), np.ndim(result))
            results.append(relabelled(result if out is None else out, *description, out is None))
        return tuple(results) if ufunc.nout > 1 else results[0]

    def _description(self) -> tuple[Placement | None, Metadata]:
        label = self._label
        return (None, UNKNOWN) if label is None or label.shape != self.shape else label[1:]

    def _metadata_after(self, placement: Placement, steps: list[Step]) -> Metadata:
        job = Job(tuple(steps), placement, metadata=(self._description()[1],))
        return Metadata.of(job.output([_Pixels(self.shape)]))

    def _reduced(self, axes: Any, ndim: int) -> tuple[Placement | None, Metadata]:
        placement, metadata = self._description()
        if placement is None or ndim == 0:
            return None, UNKNOWN
        reduced = axis_numbers(axes, placement)
        if letters := [LETTERS[placement.places[axis]] for axis in reduced]:
            steps = [("project", {"axis": letter, "reduction": "sum"}) for letter in letters]
            metadata = self._metadata_after(placement, steps)
        left = [axis for axis in range(self.ndim) if ndim == self.ndim or axis not in reduced]
        return rearranged(placement, left), metadata


def _plain(value: Any) -> Any:
    return value.view(np.ndarray) if isinstance(value, ImageArray) else value


def labelled(array: NDArray[Any], placement: Placement, metadata: Metadata) -> ImageArray:
    image = array.view(ImageArray)
    image._label = _Label(array.shape, placement, metadata)
    return image


def _labelled_if_image(array: Any, placement: Placement | None, metadata: Metadata) -> Any:
    return array if placement is None or array.size == 0 else labelled(array, placement, metadata)


def relabelled(result: Any, placement: Placement | None, metadata: Metadata, is_new: bool) -> Any:
    """A result with this description, if it can carry one. An `out` stays the same object."""
    if is_new:
        is_plain = type(result) is np.ndarray
        return _labelled_if_image(result, placement, metadata) if is_plain else result
    if isinstance(result, ImageArray):
        result._label = None if placement is None else _Label(result.shape, placement, metadata)
    return result


def unlabelled(result: Any) -> Any:
    """A result of which nothing is known. An `out` forgets what it knew of its former pixels."""
    if isinstance(result, ImageArray):
        result._label = None
    return result


def shared_description(inputs: Sequence[Any], shape: Shape) -> tuple[Placement | None, Metadata]:
    """For a result pixel by pixel: all that the inputs of its shape agree on."""
    known = [
        image._description()
        for image in inputs
        if isinstance(image, ImageArray) and image.shape == shape and image.axes
    ]
    if len({placement and placement.places for placement, _ in known}) != 1:
        return None, UNKNOWN
    placement, metadata = known[0]
    metadata = metadata.on_another_scale()
    for _, other in known[1:]:
        metadata = metadata.in_common_with(other.on_another_scale())
    return placement, metadata
