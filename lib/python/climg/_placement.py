"""Where the axes of an array are placed among the five of the library's image."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

LETTERS = "TCZYX"
T, C, Z, Y, X = range(5)

Shape = tuple[int, ...]
Names = tuple[str, ...]


class Placement:
    """The image axis of each axis of an array. Several may share T."""

    def __init__(self, places: tuple[int, ...], names: Names = ()) -> None:
        self.places = places
        self.names = names  # Those of the dimensions, if the places were read from them.
        self.order = tuple(sorted(range(len(places)), key=places.__getitem__))
        self.inverse = tuple(map(self.order.index, range(len(places))))
        self.letters = "".join(LETTERS[place] for place in places)
        self.merges = places.count(T) > 1
        # What the module _core is told. Arrays that merge axes reach it with all five.
        self.code = bytes(range(5) if self.merges else places)

    def spread(self, shape: Sequence[int]) -> list[int]:
        """The image's shape for an array's, which may lack the first axes."""
        five = [1, 1, 1, 1, 1]
        for place, length in zip(reversed(self.places), reversed(shape), strict=False):
            five[place] *= length
        return five

    def merged(self, array: NDArray[Any]) -> NDArray[Any]:
        """The array as `code` describes it: a copy only if its frames cannot be merged in place."""
        if not self.merges:
            return array
        return array.transpose(self.order).reshape(self.spread(array.shape))

    def align(self, array: NDArray[Any], shape: Shape) -> NDArray[Any]:
        """Frames that span several axes cannot broadcast one axis at a time, so spell them out."""
        if not self.merges:
            return array
        padded = (1,) * (len(shape) - array.ndim) + array.shape
        lengths = zip(self.places, shape, padded, strict=True)
        return np.broadcast_to(array, [whole if p == T else own for p, whole, own in lengths])

    def of_result(self, five: Shape, source: Shape) -> tuple[Placement, Shape]:
        """The placement and shape of a result, which gains any axis that has grown from nothing."""
        shape = [five[place] for place in self.places]
        if self.merges:
            shape = [n if p == T else five[p] for p, n in zip(self.places, source, strict=True)]
        if math.prod(shape) == math.prod(five):
            return self, tuple(shape)
        places, names = list(self.places), list(self.names)
        for place in (X, Y, Z, C, T):
            if place not in places and five[place] > 1:
                at = next((i for i, other in enumerate(places) if other > place), len(places))
                places.insert(at, place)
                names.insert(at, LETTERS[place])
                shape.insert(at, five[place])
        grown = (
            placement_at(tuple(places), tuple(names)) if self.names else placement_at(tuple(places))
        )
        return grown, tuple(shape)

    def gather(self, five: NDArray[Any], shape: Shape) -> NDArray[Any]:
        """A view of a dense image as an array of this placement."""
        return five.reshape([shape[axis] for axis in self.order]).transpose(self.inverse)

    def empty(self, shape: Shape, dtype: np.dtype[Any]) -> NDArray[Any]:
        """A new array that is a dense image."""
        return self.gather(np.empty(shape, dtype), shape)

    def is_dense(self, array: NDArray[Any]) -> bool:
        return array.transpose(self.order).flags.c_contiguous


placement_at = lru_cache(Placement)


@lru_cache
def placement_of(ndim: int, axes: str | None = None) -> Placement:
    """The placement that `axes` names. Axes before those that it names are batches."""
    if ndim == 0:
        raise ValueError("got an array with no axes; expected an image")
    letters = LETTERS[Z:][-ndim:] if axes is None else axes
    if not isinstance(letters, str):
        raise TypeError(f"axes is {axes!r}; expected letters such as 'TYX'")
    letters = letters.upper()
    if not 0 < len(set(letters) & set(LETTERS + "S")) == len(letters) <= ndim:
        raise ValueError(f"axes is {axes!r}; expected up to {ndim} different letters of {LETTERS}S")
    # S is for TIFF's samples, such as red, green and blue. Beside them, channels are batches.
    if "S" in letters:
        letters = letters.replace("C", "T").replace("S", "C")
    named = [LETTERS.index(letter) for letter in letters]
    batches = [T] * (ndim - len(named))
    if batches and C not in named and T not in named:
        batches[-1] = C
    return placement_at((*batches, *named))
