"""The arrays that a call is given, made ready for a job."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

import numpy as np

from climg._dimensions import match, names_of, placement_from
from climg._metadata import Described, Metadata
from climg._pixels import as_numpy, is_lazy
from climg._placement import Names, Placement, Shape, placement_of
from climg._resident import Resident
from climg._stored import Stored, is_storage


class Annotated(Described):
    """Any kind of array with a description, such as an xarray's data or a layer of napari.

    An operation on one gives an `Outcome`.
    """

    def __init__(self, array: Any, placement: Placement, metadata: Metadata) -> None:
        self.array = as_operand(array)
        self.shape: Shape = self.array.shape
        self.ndim = len(self.shape)
        self._given = placement, metadata

    def _description(self) -> tuple[Placement, Metadata]:
        return self._given


def as_array(array: object) -> Any:
    """Resident and Dask arrays as they are, and anything else as a NumPy array."""
    if type(array) is np.ndarray or isinstance(array, Resident) or is_lazy(array):
        return array
    return as_numpy(array)


def as_operand(array: object) -> Any:
    """As `as_array`, but what is in storage stays there."""
    if isinstance(array, Annotated):
        return array.array
    if isinstance(array, Stored | Resident):
        return array
    if isinstance(array, str | os.PathLike):
        raise ValueError(
            f"got {array!r}; expected an array, which climg.read_tiff gives for a file"
        )
    if hasattr(array, "keys") and not hasattr(array, "shape"):
        raise TypeError(f"got a {type(array).__name__}; expected one of the arrays in it")
    return Stored(array) if is_storage(array) else as_array(array)


class Operands(NamedTuple):
    arrays: list[Any]  # Those that are not resident have an axis for each place.
    placement: Placement
    metadata: tuple[Metadata | None, ...]
    given: list[Any]

    @classmethod
    def of(cls, given: list[Any], axes: str | None) -> Operands:
        """The array that says most about its axes decides. Others may lack the first axes."""
        if not given:
            raise ValueError("got no images; expected at least one")
        images = [image if names_of(image) else as_operand(image) for image in given]
        leader = max(images, key=lambda i: (i.ndim, bool(names_of(i)), isinstance(i, Resident)))
        placement = placement_for(leader, axes)
        metadata = tuple(metadata_for(image, placement if axes else None) for image in images)
        if len(images) > 1:
            images = arranged_by_name(images)[0]
        arrays = [_padded(as_operand(image), leader.ndim) for image in images]
        return cls(arrays, placement, metadata if any(metadata) else (), given)


def placement_for(image: Any, axes: str | None) -> Placement:
    own = image._description()[0] if isinstance(image, Described) and axes is None else None
    return own or placement_from(names_of(image), image.shape, axes)


def metadata_for(image: Any, placement: Placement | None) -> Metadata | None:
    """What an array knows, and what of that still holds if it is given this placement."""
    own = image._description()[0] if isinstance(image, Described) else None
    return None if own is None else image._metadata_under(placement or own)


def _padded(image: Any, ndim: int) -> Any:
    """A resident array gains its axes only when it is relabelled for the job."""
    is_whole = image.ndim == ndim or isinstance(image, Resident)
    return image if is_whole else image[(None,) * (ndim - image.ndim)]


def broadcast(images: list[Any]) -> tuple[Placement, Shape]:
    """A result's placement and shape. It has the axes of the first resident array of that shape."""
    shape = np.broadcast_shapes(*{image.shape for image in images})
    for image in images:
        if isinstance(image, Resident) and image._shape == shape:
            return image._placement, shape
    return placement_of(len(shape)), shape


def arranged_by_name(images: list[Any]) -> tuple[list[Any], Any]:
    """The arrays with names in the order of the one with the most, and that one."""
    # Of equals, a resident array leads, since it cannot be transposed.
    leader = max(images, key=lambda image: (len(names_of(image)), isinstance(image, Resident)))
    return [_arranged(image, names_of(leader), leader.shape) for image in images], leader


def broadcast_by_name(images: list[Any]) -> tuple[list[Any], Placement, Shape]:
    """As `broadcast`, once the arrays are arranged by name."""
    images, leader = arranged_by_name(images)
    placement, shape = broadcast(images)
    stays = any(isinstance(image, Resident) for image in images)
    is_default = placement.places == placement_of(len(shape)).places
    if stays and is_default and len(names_of(leader)) == len(shape):
        placement = placement_for(leader, None)
    return images, placement, shape


def _arranged(image: Any, onto: Names, onto_shape: Shape) -> Any:
    names = names_of(image)
    if not names:
        return image
    targets = match(names, image.shape, onto, onto_shape)
    if not isinstance(image, Resident):
        new = [axis for axis in range(len(onto)) if axis not in targets]
        padded = as_operand(image)[(None,) * len(new)]
        return padded.transpose([(new + targets).index(axis) for axis in range(len(onto))])
    if targets != list(range(len(onto) - len(names), len(onto))):
        raise ValueError(
            f"a DeviceArray has the dimensions {names}, which are not the last of {onto}; "
            "transpose or expand the array before uploading it"
        )
    return image
