"""From SciPy's sizes, footprints, origins and modes to the library's morphology."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from climg import _core
from climg._fuse import fuse
from climg._job import Step
from climg._pixels import BOOL
from climg._placement import Placement
from climg.ndimage._repeats import warn
from climg.ndimage._support import (
    Axes,
    Output,
    Target,
    along_zyx,
    as_image,
    assignment,
    border_of,
    check_axes,
    conversion,
    per_axis,
    placement_for,
)

Sizes = int | Sequence[int]
Modes = str | Sequence[str]

_COMPOUNDS = {compound.name: compound for compound in _core.compounds()}


class Span(NamedTuple):
    """A filter's window along one axis."""

    size: int = 1
    origin: int = 0
    border: str = ""

    def check(self) -> None:
        if not 0 <= self.size // 2 + self.origin < self.size:
            raise ValueError(f"invalid origin {self.origin} for a window of {self.size}")


@dataclass
class Window:
    """A span for each axis of an image and, unless it is a box, which pixels of them count."""

    spans: list[Span]
    mask: NDArray[np.bool_] | None
    cval: float

    def __post_init__(self) -> None:
        for span in self.spans:
            span.check()
        self.borders = sorted({span.border for span in self.spans if span.size > 1})

    def placement(self) -> Placement:
        active = [axis for axis, span in enumerate(self.spans) if span.size > 1]
        return placement_for(len(self.spans), active)

    def fill(self, dtype: np.dtype[Any]) -> float:
        if dtype == BOOL:
            # SciPy compares a box's pixels with the fill as it is, but casts a mask's fill first.
            return int((self.cval if self.mask is None else abs(self.cval)) >= 1)
        return _as_pixel(self.cval, dtype)

    def steps(self, name: str, dtype: np.dtype[Any]) -> list[Step]:
        """One for each border, since a box can be done an axis at a time."""
        spans = along_zyx(self.placement(), self.spans, Span())
        steps: list[Step] = []
        for border in self.borders:
            own = [span if span.border == border else Span() for span in spans]
            size = [span.size for span in own]
            arguments = {"size": size} if self.mask is None else {"mask": self.mask.reshape(size)}
            fill = self.fill(dtype) if "constant" in border else None
            origin = [span.origin for span in own]
            steps.append((name, {**arguments, "origin": origin, "border": border, "fill": fill}))
        return steps


def _as_pixel(value: float, dtype: np.dtype[Any]) -> float:
    """A fill value as SciPy stores it, but saturated."""
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            return float(dtype.type(value))
    if math.isnan(value):
        return 0
    exact = value.item() if isinstance(value, np.generic) else value
    return int(min(max(exact, np.iinfo(dtype).min), np.iinfo(dtype).max))


@dataclass
class Neighbourhood:
    """The arguments that SciPy's morphological functions share."""

    size: Sizes | None
    footprint: ArrayLike | None
    structure: ArrayLike | None
    mode: Modes
    cval: float
    origin: Sizes
    axes: Axes

    def __post_init__(self) -> None:
        if self.size is None and self.footprint is None and self.structure is None:
            raise ValueError("size, footprint, or structure must be specified")
        if self.size is not None and self.footprint is not None:
            warn("ignoring size because footprint is set")
        self.mask = None if self.footprint is None else np.asarray(self.footprint, bool)
        if self.structure is not None:
            heights = np.asarray(self.structure)
            self.mask = np.ones(heights.shape, bool) if self.mask is None else self.mask
            if self.mask.shape != heights.shape:
                raise RuntimeError(f"structure is {heights.shape}; expected {self.mask.shape}")
            if heights[self.mask].any():
                raise NotImplementedError(
                    "a non-flat structure (one that is not all zeros) is not supported; "
                    "give a flat one as footprint"
                )
        if self.mask is not None and not self.mask.any():
            raise ValueError("All-zero footprint is not supported.")
        self.is_box = self.mask is None or (self.structure is None and bool(self.mask.all()))

    def window(self, ndim: int, *, mirrored: bool = False) -> Window:
        axes = check_axes(self.axes, ndim)
        sizes = per_axis(self.size if self.mask is None else self.mask.shape, len(axes), "size")
        origins = per_axis(self.origin, len(axes), "origin")
        if mirrored:
            origins = [int(n) % 2 - 1 - origin for n, origin in zip(sizes, origins, strict=True)]
        spans = [Span()] * ndim
        if self.is_box or self.mask is None:
            modes = per_axis(self.mode, len(axes), "mode")
            for axis, size, origin, mode in zip(axes, sizes, origins, modes, strict=True):
                if size > 1:
                    spans[axis] = Span(int(size), origin, border_of(mode))
            return Window(spans, None, self.cval)

        if not isinstance(self.mode, str):
            raise RuntimeError("A sequence of modes is not supported for non-separable footprints")
        # As in SciPy, a footprint's axes are in the image's order, whatever that of `axes`.
        if len(axes) < ndim:
            origins = [origin for _, origin in sorted(zip(axes, origins, strict=True))]
        for axis, size, origin in zip(sorted(axes), sizes, origins, strict=True):
            spans[axis] = Span(size, origin, border_of(self.mode))
        return Window(spans, np.flip(self.mask) if mirrored else self.mask, self.cval)

    def filter(
        self, name: str, input: Any, output: Output = None, *, mirrored: bool = False
    ) -> Any:
        """A minimum or maximum filter."""
        image = as_image(input)
        target = Target.of(output, image)
        window = self.window(image.ndim, mirrored=mirrored)
        if target.is_empty or image.ndim == 0:
            return target.filled(image)
        if self.is_box and not window.borders:
            return target.compute(assignment(image.dtype, target.dtype), window.placement(), image)
        cast = conversion(image.dtype, target.dtype, truncate=True)
        # SciPy holds the fill value of a box in the output's type, and of a mask in the input's.
        if self.is_box and target.dtype != BOOL:
            steps = cast + window.steps(name, target.dtype)
        else:
            steps = window.steps(name, image.dtype) + cast
        return target.compute(steps, window.placement(), image)

    def erode(self, input: Any, output: Output = None) -> Any:
        return self.filter("minimum", input, output)

    def dilate(self, input: Any, output: Output = None) -> Any:
        return self.filter("maximum", input, output, mirrored=True)

    def compound(self, name: str, input: Any, output: Output) -> Any:
        """One of the library's compound filters, or its parts where SciPy allows more."""
        image = as_image(input)
        target = Target.of(output, image)
        compound = _COMPOUNDS[name]
        subtracts = compound.difference is not _core.Difference.NONE
        if target.is_empty or image.ndim == 0:
            return target.filled(0 if subtracts else image)
        window = self.window(image.ndim)
        axes = check_axes(self.axes, image.ndim)
        is_plain = image.dtype == target.dtype != BOOL and axes == sorted(axes)
        if is_plain and len(window.borders) == 1:
            return target.compute(window.steps(name, target.dtype), window.placement(), image)

        if not subtracts:
            return self._in_turn(compound.result, image, output)
        larger = self._in_turn(compound.result, image, target.dtype)
        smaller = self._in_turn(compound.other, image, None)
        if compound.difference is _core.Difference.OTHER_MINUS_RESULT:
            larger, smaller = smaller, larger
        common = np.result_type(larger.dtype, smaller.dtype)
        return _difference(larger, smaller, common, target.dtype, out=target.array)

    def _in_turn(self, parts: list[_core.Part], image: Any, output: Output) -> Any:
        for number, part in enumerate(parts, 1):
            apply = self.erode if part is _core.Part.EROSION else self.dilate
            image = apply(image, output if number == len(parts) else None)
        return image


@fuse
def _difference(a: Any, b: Any, common: np.dtype[Any], dtype: np.dtype[Any]) -> Any:
    return ((a.astype(common) if common.kind == "f" else a) - b).astype(dtype)
