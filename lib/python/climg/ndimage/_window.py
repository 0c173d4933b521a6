"""The pixels that a filter looks at, from SciPy's sizes, footprints, origins and modes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from climg._pixels import BOOL
from climg.ndimage._passes import Pass, Passes, grouped
from climg.ndimage._support import Modes, Sizes, border_of, formula, per_axis


class Span(NamedTuple):
    """A filter's window along one axis."""

    size: int
    origin: int
    border: str

    def check(self) -> None:
        if self.size < 1:
            raise RuntimeError(f"the filter's size is {self.size}; expected at least 1")
        if not 0 <= self.size // 2 + self.origin < self.size:
            raise ValueError(f"invalid origin {self.origin} for a window of {self.size}")


def box_spans(axes: list[int], size: Any, origin: Sizes, mode: Modes) -> dict[int, Span]:
    """The spans of a separable filter, which leaves an axis alone unless its size exceeds 1."""
    given = {"size": size, "origin": origin, "mode": mode}
    columns = [per_axis(value, len(axes), name) for name, value in given.items()]
    spans = {
        axis: Span(int(size), origin, border_of(mode))
        for axis, size, origin, mode in zip(axes, *columns, strict=True)
        if size > 1
    }
    for span in spans.values():
        span.check()
    return spans


def array_spans(
    axes: list[int], ndim: int, shape: Sequence[int], origin: Sizes, mode: Modes
) -> dict[int, Span]:
    """The spans of a footprint or of weights. As in SciPy, their axes are in the image's order."""
    if len(shape) != len(axes):
        raise RuntimeError(f"the filter has {len(shape)} axes; expected {len(axes)}")
    if not isinstance(mode, str):
        raise RuntimeError(f"mode is {mode}; expected only one, as the filter is not separable")
    origins = origins_in_order(axes, ndim, origin)
    spans = [Span(*pair, border_of(mode)) for pair in zip(shape, origins, strict=True)]
    for span in spans:
        span.check()
    return {axis: span for axis, span in zip(sorted(axes), spans, strict=True) if span.size > 1}


def origins_in_order(axes: list[int], ndim: int, origin: Sizes) -> list[int]:
    """In the image's order. SciPy takes them to be in that of `axes` only if some are left out."""
    origins = per_axis(origin, len(axes), "origin")
    return origins if len(axes) == ndim else [o for _, o in sorted(zip(axes, origins, strict=True))]


@dataclass
class Window:
    """The window of a filter that picks one of its pixels. It is a box unless there is a mask."""

    spans: dict[int, Span]
    cval: float
    mask: NDArray[np.bool_] | None = None
    heights: NDArray[np.float64] | None = None

    def fill(self, dtype: np.dtype[Any]) -> float:
        if dtype == BOOL:
            # SciPy compares a box's pixels with the fill as it is, but casts a mask's fill first.
            return int((self.cval if self.mask is None else abs(self.cval)) >= 1)
        return _as_pixel(self.cval, dtype)

    def parts(self) -> list[tuple[str, list[int]]]:
        """The border and axes of each pass of a minimum or maximum. A box may need several."""
        if self.mask is None:
            return grouped({axis: span.border for axis, span in self.spans.items()})
        return [self.whole()]

    def whole(self) -> tuple[str, list[int]]:
        return next((span.border for span in self.spans.values()), "nearest"), sorted(self.spans)

    def passes(self, name: str, dtype: np.dtype[Any]) -> Passes:
        """A morphological filter of pixels of this type."""
        passes: Passes = [self.one_pass(name, dtype, *part) for part in self.parts()]
        if dtype == BOOL and self.heights is not None:
            return [formula("int16(a)"), *passes, formula("a > 0")]
        return passes

    def one_pass(
        self, name: str, dtype: np.dtype[Any], border: str, axes: list[int], **arguments: Any
    ) -> Pass:
        size = [self.spans[axis].size for axis in axes]
        arguments |= {"size": size} if self.mask is None else {"mask": self.mask.reshape(size)}
        if self.heights is not None:
            heights = self.heights if dtype.kind == "f" else np.trunc(self.heights)
            arguments["structure"] = heights.reshape(size)
        fill = self.fill(dtype) if "constant" in border else None
        origin = [self.spans[axis].origin for axis in axes]
        return Pass(name, axes, arguments | {"origin": origin, "border": border, "fill": fill})


def _as_pixel(value: float, dtype: np.dtype[Any]) -> float:
    """A fill value as SciPy stores it, but saturated."""
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            return float(dtype.type(value))
    if math.isnan(value):
        return 0
    exact = value.item() if isinstance(value, np.generic) else value
    return int(min(max(exact, np.iinfo(dtype).min), np.iinfo(dtype).max))
