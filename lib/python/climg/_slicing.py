"""Parts of resident arrays."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

from climg._indexing import Selection, as_slice, rearranged
from climg._job import Step
from climg._metadata import UNKNOWN
from climg._placement import LETTERS, Placement, Shape, T, placement_at, placement_of
from climg._resident import Self


def along(array: Self, axis: int, step: Callable[[str], Step]) -> Self:
    """The result of a step that shortens one axis, and is made for that axis's letter."""
    placement, metadata = array._description()
    place = placement.places[axis]
    if place != T or not placement.merges:
        return array._after(step(LETTERS[place].lower()))
    # This axis of frames becomes the channels, between all slower and all faster ones.
    shape = list(array.shape)
    before = math.prod(shape[a] for a in range(axis) if placement.places[a] == T)
    y, x = placement.spread(shape)[3:]
    parted = (before, shape[axis], array.size // (before * shape[axis] * y * x), y, x)
    result = array._seen_as(placement_of(5), parted, UNKNOWN)._after(step("c"))
    shape[axis] = result.shape[1]
    return result._seen_as(placement, tuple(shape), metadata)


def sliced(array: Self, key: Any) -> Any:
    """`array[key]`: on the device, unless it is a number or what only NumPy can make."""
    selection = Selection.of(key, array.shape)
    if selection is None or 0 in selection.shape:
        return array.download()[key]
    part = array
    if selection.kept != tuple(map(range, array.shape)):
        part = array._after(selection.crop(array._placement))
    for axis, kept in enumerate(selection.kept):
        is_merged = array._placement.merges and array._placement.places[axis] == T
        if is_merged and kept != range(array.shape[axis]):
            part = along(part, axis, functools.partial(_crop, kept))
    if not selection.shape:
        return part.download().item()
    result = _with_axes(part, selection.sources, selection.shape)
    result._is_condition = array._is_condition
    return result


def _crop(kept: range, letter: str) -> Step:
    return "crop", {letter: as_slice(kept)}


def _with_axes(array: Self, sources: tuple[int | None, ...], shape: Shape) -> Self:
    """Drops and adds axes of length 1."""
    own, metadata = array._description()
    if placement := rearranged(own, sources):
        return array._seen_as(placement, shape, metadata)
    # No axis is spatial, so they get the places of a plain array's, in their order in memory.
    memory = Placement(tuple(T if axis is None else own.places[axis] for axis in sources))
    plain = placement_of(len(shape)).places
    return array._seen_as(placement_at(tuple(plain[i] for i in memory.inverse)), shape, UNKNOWN)
