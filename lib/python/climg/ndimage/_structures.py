"""The structures of binary morphology, which say what a pixel's neighbours are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from climg._placement import Placement
from climg.ndimage._support import Axes, along_zyx, check_axes, per_axis

Origin = int | Sequence[int]


def generate_binary_structure(rank: int, connectivity: int) -> NDArray[np.bool_]:
    """The neighbours that differ along at most `connectivity` axes, as in `scipy.ndimage`."""
    differing = np.count_nonzero(np.indices((3,) * rank) != 1, axis=0)
    return np.asarray(differing <= max(connectivity, 1))


def iterate_structure(structure: ArrayLike, iterations: int, origin: Origin | None = None) -> Any:
    """One structure that does as much as several iterations, as in `scipy.ndimage`."""
    once = np.array(structure)
    if iterations < 2:
        return once
    reached = once != 0
    for _ in range(iterations - 1):
        last, reached = reached, np.zeros(np.add(reached.shape, once.shape) - 1, bool)
        for corner in np.argwhere(once):
            reached[tuple(map(slice, corner, corner + last.shape))] |= last
    if origin is None:
        return reached
    return reached, [iterations * shift for shift in per_axis(origin, once.ndim, "origin")]


class Neighbours(NamedTuple):
    """A structure and its origin, as the way from a pixel to each neighbour."""

    offsets: NDArray[np.intp]  # A row for each neighbour, and a column for each axis of the image.

    @classmethod
    def of(cls, structure: ArrayLike | None, origin: Origin, axes: Axes, ndim: int) -> Neighbours:
        chosen = check_axes(axes, ndim)
        if structure is None:
            structure = generate_binary_structure(len(chosen), 1)
        mask = np.asarray(structure, bool)
        if mask.ndim != len(chosen):
            raise RuntimeError(f"the structure has {mask.ndim} axes; expected {len(chosen)}")
        if mask.size == 0:
            raise RuntimeError(f"the structure's shape is {mask.shape}; expected some pixels")
        offsets = np.zeros((np.count_nonzero(mask), ndim), np.intp)
        offsets[:, sorted(chosen)] = np.argwhere(mask) - [length // 2 for length in mask.shape]
        # SciPy heeds the order of `axes` only for the origin, and only if some axis is left out.
        shifted = chosen if len(chosen) < ndim else sorted(chosen)
        offsets[:, shifted] -= np.array(per_axis(origin, len(chosen), "origin"), np.intp)
        return cls(offsets)

    @property
    def axes(self) -> list[int]:
        """Those along which any neighbour lies."""
        return [axis for axis, along in enumerate(self.offsets.T) if along.any()]

    @property
    def holds_centre(self) -> bool:
        return not self.offsets.any(axis=1).all()

    @property
    def are_faces(self) -> bool:
        """Whether they are the two next pixels along each of `axes`."""
        steps = np.abs(self.offsets).sum(axis=1)
        return bool((steps <= 1).all() and steps.sum() == 2 * len(self.axes) > 0)

    def mirrored(self) -> Neighbours:
        return Neighbours(-self.offsets)

    def with_centre(self) -> Neighbours:
        return Neighbours(np.insert(self.offsets, 0, 0, axis=0))

    def footprint(self, placement: Placement) -> dict[str, Any]:
        """As the library's arguments. The box around them must also hold the pixel itself."""
        first, last = self.offsets.min(axis=0, initial=0), self.offsets.max(axis=0, initial=0)
        mask = np.zeros(last - first + 1, bool)
        mask[tuple((self.offsets - first).T)] = True
        size = along_zyx(placement, mask.shape, 1)
        centre = along_zyx(placement, (-first).tolist(), 0)
        origin = [index - length // 2 for index, length in zip(centre, size, strict=True)]
        return {"origin": origin} | ({"size": size} if mask.all() else {"mask": mask.reshape(size)})
