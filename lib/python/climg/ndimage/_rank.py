"""Filters that pick the pixel of a given rank from each window."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from climg.ndimage._neighbourhood import Neighbourhood
from climg.ndimage._passes import apply
from climg.ndimage._repeats import repeatable, warn
from climg.ndimage._support import (
    Axes,
    Modes,
    Output,
    Sizes,
    Target,
    as_image,
    check_axes,
    conversion,
    per_axis,
)
from climg.ndimage._window import Window, array_spans, origins_in_order


@dataclass
class Ranking:
    """The arguments that the rank filters share."""

    size: Sizes | None
    footprint: ArrayLike | None
    mode: Modes
    cval: float
    origin: Sizes
    axes: Axes

    def pick(self, rank_among: Callable[[int], int], input: Any, output: Output) -> Any:
        """`rank_among` gives the rank from the number of pixels in the window."""
        image = as_image(input)
        target = Target.of(output, image)
        axes = check_axes(self.axes, image.ndim)
        shape, mask = self._footprint(len(axes))
        count = math.prod(shape) if mask is None else int(mask.sum())
        rank = rank_among(count)
        if not -count <= rank < count:
            raise RuntimeError(f"the rank is {rank}, but the footprint has {count} pixels")
        rank %= count

        if rank in (0, count - 1):
            name = "maximum" if rank else "minimum"
            return self._as_neighbourhood(shape, mask, axes, image.ndim).filter(name, image, output)
        spans = array_spans(axes, image.ndim, shape, self.origin, self.mode)
        if target.is_empty:
            return target.filled(image)
        if mask is None and "constant" not in self.mode:
            # Along an axis of length 1, a box only holds each of its pixels several times.
            for axis in [axis for axis in spans if image.shape[axis] == 1]:
                copies = spans.pop(axis).size
                rank, count = rank // copies, count // copies
        window = Window(spans, self.cval, mask)
        if rank == count // 2:
            picking = window.one_pass("median", image.dtype, *window.whole())
        else:
            percent = 100 * (rank + 0.5) / count
            picking = window.one_pass("percentile", image.dtype, *window.whole(), percent=percent)
        cast = conversion(image.dtype, target.dtype, truncate=True)
        return apply([picking, *cast], image, target)

    def _footprint(self, rank: int) -> tuple[tuple[int, ...], Any]:
        """Its shape, and its mask unless it is a box."""
        if self.footprint is not None:
            if self.size is not None:
                warn("ignoring size because footprint is set")
            mask = np.asarray(self.footprint, bool)
            return mask.shape, None if mask.all() else mask
        if self.size is None:
            raise RuntimeError("got neither size nor footprint; expected one of them")
        shape = tuple(map(operator.index, per_axis(self.size, rank, "size")))
        if any(length < 0 for length in shape):
            raise ValueError(f"size is {self.size}; expected no negative length")
        return shape, None

    def _as_neighbourhood(
        self, shape: tuple[int, ...], mask: Any, axes: list[int], ndim: int
    ) -> Neighbourhood:
        """For the lowest and highest rank, which are faster, and separable over a box."""
        mode = self.mode
        if not isinstance(mode, str):
            by_axis = zip(axes, per_axis(mode, len(axes), "mode"), strict=True)
            mode = [own for _, own in sorted(by_axis)]
        origins = origins_in_order(axes, ndim, self.origin)
        size = shape if mask is None else None
        return Neighbourhood(size, mask, None, mode, self.cval, origins, sorted(axes))


@repeatable
def rank_filter(
    input: Any,
    rank: int,
    size: Sizes | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The pixel at index `rank` of each sorted window, as `scipy.ndimage.rank_filter`."""
    ranking = Ranking(size, footprint, mode, cval, origin, axes)
    return ranking.pick(lambda _: operator.index(rank), input, output)


@repeatable
def median_filter(
    input: Any,
    size: Sizes | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The median over a box or footprint, as `scipy.ndimage.median_filter`."""
    ranking = Ranking(size, footprint, mode, cval, origin, axes)
    return ranking.pick(lambda count: count // 2, input, output)


@repeatable
def percentile_filter(
    input: Any,
    percentile: float,
    size: Sizes | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """A percentile of each window, as `scipy.ndimage.percentile_filter`. -10 means 90."""
    if abs(percentile) > 100:
        raise RuntimeError(f"percentile is {percentile}; expected -100 to 100")
    if math.isnan(percentile):
        raise ValueError("percentile is NaN; expected -100 to 100")
    percent = float(percentile) + 100 * (percentile < 0)
    ranking = Ranking(size, footprint, mode, cval, origin, axes)
    return ranking.pick(lambda count: min(int(count * percent / 100), count - 1), input, output)
