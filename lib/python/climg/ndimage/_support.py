"""SciPy's conventions for arguments and outputs. Faults raise the types that SciPy raises."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from climg._job import Job, Step
from climg._operands import as_array
from climg._pixels import BOOL, FLOAT32, FLOAT64, is_pixel_type
from climg._placement import C, Placement, Shape, T, X, Z, placement_at
from climg.ndimage._repeats import compute

Value = TypeVar("Value")

# An array to fill, a type, or None for the input's type.
Output = NDArray[Any] | DTypeLike | None
Axes = int | Sequence[int] | None
Sizes = int | Sequence[int]
Modes = str | Sequence[str]

INT64: np.dtype[Any] = np.dtype(np.int64)

_MODES = ("constant", "nearest", "reflect", "mirror", "wrap", "grid-constant", "grid-wrap")

# A result this far short of a whole number counts as that number when it is truncated, which
# forgives the rounding in a sum of weights.
_MARGIN = 1e-6


class Target(NamedTuple):
    """What the argument `output` asks for."""

    shape: Shape
    dtype: np.dtype[Any]
    array: NDArray[Any] | None = None

    @classmethod
    def of(cls, output: Output, image: Any, shape: Shape | None = None) -> Target:
        shape = image.shape if shape is None else shape
        if not isinstance(output, np.ndarray):
            return cls(shape, _supported(image.dtype if output is None else np.dtype(output)))
        if output.shape != shape:
            raise RuntimeError(f"output shape not correct: got {output.shape}; expected {shape}")
        return cls(shape, _supported(output.dtype), output)

    @property
    def is_empty(self) -> bool:
        return math.prod(self.shape) == 0

    def filled(self, values: Any) -> NDArray[Any]:
        array = np.empty(self.shape, self.dtype) if self.array is None else self.array
        array[...] = values
        return array

    def copy_of(self, image: Any) -> Any:
        """The result where there is nothing to filter, which SciPy assigns as NumPy does."""
        if self.is_empty or image.ndim == 0:
            return self.filled(image)
        return self.compute(
            assignment(image.dtype, self.dtype), placement_for(image.ndim, []), image
        )

    def compute(self, steps: Sequence[Step], placement: Placement, image: Any) -> Any:
        """Run steps that end in this target's type."""
        job = Job(tuple(steps) or (formula("a"),), placement, None, self.dtype == BOOL)
        return compute(job, image, self.array)


def _supported(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if not is_pixel_type(dtype):
        raise NotImplementedError(f"pixels of {dtype} are not supported")
    return dtype.newbyteorder("=")


def as_image(array: object) -> Any:
    image = as_array(array)
    _supported(image.dtype)
    return image


def per_axis(value: Any, count: int, name: str) -> list[Any]:
    if isinstance(value, str) or not np.iterable(value):
        return [value] * count
    values = list(value)
    if len(values) != count:
        raise RuntimeError(f"{name} has {len(values)} values; expected one, or {count}")
    return values


def check_axes(axes: Axes, ndim: int) -> list[int]:
    if axes is None:
        return list(range(ndim))
    given = [operator.index(axis) for axis in (axes if isinstance(axes, Iterable) else [axes])]
    for axis in given:
        if not -ndim <= axis < ndim:
            raise np.exceptions.AxisError(axis, ndim)
    if len({axis % ndim for axis in given}) < len(given):
        raise ValueError(f"axes is {axes}; expected each axis once")
    return [axis % ndim for axis in given]


def border_of(mode: str) -> str:
    if mode == "grid-mirror":
        return "reflect"
    if mode not in _MODES:
        raise RuntimeError(f"boundary mode not supported: {mode!r}; expected {', '.join(_MODES)}")
    return mode


def placement_for(ndim: int, active: Iterable[int], *, alone: bool = False) -> Placement:
    """Make these axes spatial. Unless `alone`, so are the last others that fit."""
    spatial = set(active)
    if len(spatial) > 3:
        raise NotImplementedError(
            f"more than three filtered axes are not supported; got axes {sorted(spatial)}"
        )
    others = [axis for axis in range(ndim) if axis not in spatial]
    while others and len(spatial) < 3 and not alone:
        spatial.add(others.pop())
    places = dict(zip(sorted(spatial, reverse=True), range(X, C, -1), strict=False))
    if others:
        places[others[-1]] = C
    return placement_at(tuple(places.get(axis, T) for axis in range(ndim)))


def along_zyx(placement: Placement, values: Sequence[Value], neutral: Value) -> list[Value]:
    """From a value for each axis of an array, one for each of z, y and x."""
    by_place = dict(zip(placement.places, values, strict=True))
    return [by_place.get(place, neutral) for place in range(Z, X + 1)]


def working_type(
    source: np.dtype[Any], target: np.dtype[Any], *, keep: bool = True, many_taps: bool = True
) -> np.dtype[Any]:
    """The type to ask the library for, which gives floats or else can `keep` the input's."""
    if target == BOOL and many_taps:
        # In float32 the weights can fall short of 1 by more than _MARGIN, leaving holes in a mask.
        return FLOAT64
    if target.kind == "f" or (keep and source.newbyteorder("=") == target != BOOL):
        return target
    return FLOAT32 if target.itemsize <= 2 and source.itemsize < 8 else FLOAT64


def formula(text: str, names: str = "a") -> Step:
    """A step that computes an expression of images, each named by a letter."""
    return ("fused", ("text", text, {name: ("input", i) for i, name in enumerate(names)}))


def whole_part(dtype: np.dtype[Any], margin: float = _MARGIN) -> Step:
    """A step that truncates a computed float to integers or to bool."""
    if dtype == BOOL:
        return formula(f"abs(a) > {1 - margin}")
    return formula(f"{dtype.name}(where(a < 0, a + {0.5 - margin}, a - {0.5 - margin}))")


def assignment(source: np.dtype[Any], target: np.dtype[Any]) -> list[Step]:
    """NumPy's change of type, which SciPy uses where it has nothing to filter."""
    return [formula("a != 0")] if target == BOOL else conversion(source, target, truncate=True)


def conversion(source: np.dtype[Any], target: np.dtype[Any], *, truncate: bool) -> list[Step]:
    """SciPy's change of type: filters truncate floats, and interpolation rounds them."""
    if source.newbyteorder("=") == target:
        return []
    if target == BOOL:
        # SciPy always truncates to bool.
        return [whole_part(BOOL) if source.kind == "f" else formula("a != 0")]
    nearest = f"{target.name}(a)"
    if truncate and source.kind == "f" and target.kind != "f":
        below, above = (f"{target.name}({nearest} {sign} 1)" for sign in "-+")
        return [
            formula(
                f"where(a > 0 and {nearest} > a, {below},"
                f" where(a < 0 and {nearest} < a, {above}, {nearest}))"
            )
        ]
    return [formula(nearest)]
