"""A piece of work, described so that every library can do the same."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from climg._bench.pictures import Pixels, Shape, noise


@dataclass(frozen=True, eq=False)
class Workload:
    name: str
    kind: str  # The method of a peer that does it.
    shape: Shape
    dtype: str
    operation: str  # climg's function,
    options: dict[str, Any]  # and its arguments.
    facts: dict[str, Any] = field(default_factory=dict)  # What the peers need to do the same.
    modes: tuple[str, ...] = ("resident", "host-to-host")
    pictures: Callable[[Shape], list[Pixels]] | None = None  # The inputs, if they are not noise.

    def inputs(self) -> list[Pixels]:
        return self.pictures(self.shape) if self.pictures else [noise(self.shape, self.dtype)]


def footprint(radii: Sequence[int], ball: bool) -> Pixels:
    """A box or an ellipsoid, as an array of booleans."""
    offsets = np.ogrid[tuple(slice(-radius, radius + 1) for radius in radii)]
    distance = sum((offset / max(r, 1)) ** 2 for offset, r in zip(offsets, radii, strict=True))
    return np.asarray(distance <= (1 + 1e-9 if ball else np.inf))


def tophat(name: str, form: str, radius: int | Sequence[int], shape: Shape, dtype: str) -> Workload:
    facts = {"radii": np.broadcast_to(radius, len(shape)).tolist(), "ball": form == "ball"}
    return Workload(
        name, "tophat", shape, dtype, "tophat", {"footprint": form, "radius": radius}, facts
    )


def gaussian(name: str, sigma: float, shape: Shape) -> Workload:
    options = {"sigma": sigma, "border": "nearest"}
    return Workload(name, "gaussian", shape, "float32", "gaussian", options)


def resampling(
    name: str,
    shape: Shape,
    dtype: str,
    operation: str,
    options: dict[str, Any],
    matrix: Pixels,
    offset: Pixels,
    **facts: Any,
) -> Workload:
    facts = {"order": 1, "mode": "constant", "output": shape, **facts}
    facts |= {"matrix": matrix, "offset": offset}
    return Workload(name, "affine", shape, dtype, operation, options, facts)


def magnification(name: str, order: int, shape: Shape) -> Workload:
    doubled = tuple(2 * length for length in shape)
    matrix, offset = np.eye(len(shape)) / 2, np.zeros(len(shape))
    options = {"matrix": matrix.tolist(), "shape": doubled, "order": order}
    return resampling(
        name, shape, "float32", "affine", options, matrix, offset, order=order, output=doubled
    )
