"""What NumPy's indices and axis numbers do to the axes of an image."""

from __future__ import annotations

import operator
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from climg._job import Step
from climg._placement import LETTERS, C, Placement, Shape, T, Z, placement_at

Axes = int | str | Sequence[int | str] | None


class Selection(NamedTuple):
    """What a basic index keeps: one of integers, slices, None and the ellipsis."""

    kept: tuple[range, ...]  # Along each axis of the array.
    sources: tuple[int | None, ...]  # For each axis of the result, that of the array, if any.

    @classmethod
    def of(cls, key: Any, shape: Shape) -> Selection | None:
        """None if the index is not a basic one. Raises what NumPy would."""
        items = list(key) if isinstance(key, tuple) else [key]
        if not all(map(_is_basic, items)):
            return None
        np.broadcast_to(0, shape)[key]
        if ... not in items:
            items.append(...)
        at = items.index(...)
        items[at : at + 1] = [slice(None)] * (len(shape) + 1 - len(items) + items.count(None))
        kept: list[range] = []
        sources: list[int | None] = []
        for item in items:
            if item is None:
                sources.append(None)
            elif isinstance(item, slice):
                sources.append(len(kept))
                kept.append(range(shape[len(kept)])[item])
            else:
                kept.append(range(shape[len(kept)])[item:][:1])
        return cls(tuple(kept), tuple(sources))

    @property
    def shape(self) -> Shape:
        return tuple(1 if axis is None else len(self.kept[axis]) for axis in self.sources)

    def crop(self, placement: Placement) -> Step:
        """It leaves out frames that span several axes."""
        return "crop", {
            LETTERS[place].lower(): as_slice(kept)
            for place, kept in zip(placement.places, self.kept, strict=True)
            if place != T or not placement.merges
        }


def _is_basic(item: object) -> bool:
    if item is None or item is Ellipsis:
        return True
    return isinstance(item, slice | int | np.integer) and not isinstance(item, bool)


def as_slice(kept: range) -> slice:
    """For a range that is not empty. Its ends lie within the axis, so `crop` has no notice."""
    stop = kept[-1] + (1 if kept.step > 0 else -1)
    return slice(kept[0], stop if stop >= 0 else None, kept.step)


def without(axes: Collection[int], ndim: int) -> tuple[int | slice, ...]:
    """The index that drops these axes, which have length 1."""
    return tuple(0 if axis in axes else slice(None) for axis in range(ndim))


def rearranged(placement: Placement, sources: Sequence[int | None]) -> Placement | None:
    """The placement of an array with these of its axes. None if that is no longer an image."""
    places = [None if axis is None else placement.places[axis] for axis in sources]
    if all(place is None or place < Z for place in places):
        return None
    filled: list[int] = []
    for place in reversed(places):
        if place is None:
            # As in a plain array, a new axis is the one that comes before the next.
            free = [p for p in range(filled[0] if filled else C + 1) if p not in places + filled]
            place = max(free, default=T)
        filled.insert(0, place)
    if not placement.names:
        return placement_at(tuple(filled))
    names = [
        LETTERS[place] if axis is None else placement.names[axis]
        for axis, place in zip(sources, filled, strict=True)
    ]
    return placement_at(tuple(filled), tuple(names))


def axis_numbers(axes: Axes, placement: Placement) -> list[int]:
    """The axes of an array that NumPy's numbers or our letters stand for. None means all."""
    ndim = len(placement.places)
    if axes is None:
        return list(range(ndim))
    numbers = []
    for axis in axes if isinstance(axes, Sequence) else [axes]:
        if not isinstance(axis, str):
            if not -ndim <= operator.index(axis) < ndim:
                raise np.exceptions.AxisError(axis, ndim)
            numbers.append(int(axis) % ndim)
        elif (letters := placement.letters).count(letter := axis.upper().replace("S", "C")) == 1:
            numbers.append(letters.index(letter))
        else:
            raise ValueError(f"axis is {axis!r}; expected a number, or a letter of {letters}")
    if len(set(numbers)) < len(numbers):
        raise ValueError(f"axis is {axes!r}; expected each axis once")
    return numbers
