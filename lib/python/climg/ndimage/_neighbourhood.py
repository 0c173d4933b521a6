"""From the arguments that SciPy's grey morphology shares to the library's operations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from climg import _core
from climg._fuse import fuse
from climg._pixels import BOOL
from climg.ndimage._passes import apply
from climg.ndimage._repeats import warn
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
from climg.ndimage._window import Window, array_spans, box_spans

_COMPOUNDS = {compound.name: compound for compound in _core.compounds()}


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
        self.heights = None
        if self.structure is not None:
            heights = np.asarray(self.structure, np.float64)
            if self.mask is not None and self.mask.shape != heights.shape:
                raise RuntimeError(f"structure is {heights.shape}; expected {self.mask.shape}")
            # A height of minus infinity is the usual way to leave a pixel out.
            self.mask = (heights != -np.inf) & (True if self.mask is None else self.mask)
            self.heights = np.where(self.mask, heights, 0) if heights[self.mask].any() else None
        if self.mask is not None and not self.mask.any():
            raise ValueError("the footprint is all zeros; expected at least one pixel")
        self.is_box = self.mask is None or (self.structure is None and bool(self.mask.all()))

    def window(self, ndim: int, *, mirrored: bool = False) -> Window:
        axes = check_axes(self.axes, ndim)
        sizes = per_axis(self.size if self.mask is None else self.mask.shape, len(axes), "size")
        origins = per_axis(self.origin, len(axes), "origin")
        if mirrored:
            origins = [int(n) % 2 - 1 - origin for n, origin in zip(sizes, origins, strict=True)]
        if self.is_box:
            return Window(box_spans(axes, sizes, origins, self.mode), self.cval)
        mask, heights = (
            np.flip(array) if mirrored and array is not None else array
            for array in (self.mask, self.heights)
        )
        return Window(array_spans(axes, ndim, sizes, origins, self.mode), self.cval, mask, heights)

    def filter(
        self, name: str, input: Any, output: Output = None, *, mirrored: bool = False
    ) -> Any:
        """A minimum or maximum filter."""
        image = as_image(input)
        target = Target.of(output, image)
        window = self.window(image.ndim, mirrored=mirrored)
        if target.is_empty or image.ndim == 0 or (self.is_box and not window.spans):
            return target.copy_of(image)
        cast = conversion(image.dtype, target.dtype, truncate=True)
        # SciPy holds the fill value of a box in the output's type, and of a mask in the input's.
        if self.is_box and target.dtype != BOOL:
            return apply([*cast, *window.passes(name, target.dtype)], image, target)
        return apply([*window.passes(name, image.dtype), *cast], image, target)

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
        is_plain = image.dtype == target.dtype if image.dtype != BOOL else self.heights is not None
        if is_plain and axes == sorted(axes) and len(window.parts()) == 1:
            cast = conversion(image.dtype, target.dtype, truncate=True)
            return apply([*window.passes(name, image.dtype), *cast], image, target)

        if not subtracts:
            return self._in_turn(compound.result, image, output)
        larger = self._in_turn(compound.result, image, target.dtype)
        smaller = self._in_turn(compound.other, image, None)
        if compound.difference is _core.Difference.OTHER_MINUS_RESULT:
            larger, smaller = smaller, larger
        common = np.result_type(larger.dtype, smaller.dtype)
        return _difference(larger, smaller, common, target.dtype, out=target.array)

    def laplace(self, input: Any, output: Output) -> Any:
        image = as_image(input)
        target = Target.of(output, image)
        if target.is_empty or image.ndim == 0:
            return target.filled(0)
        dilated, eroded = self.dilate(image), self.erode(image, target.dtype)
        return _laplace(dilated, eroded, image, target.dtype, out=target.array)

    def _in_turn(self, parts: list[_core.Part], image: Any, output: Output) -> Any:
        for number, part in enumerate(parts, 1):
            stage = self.erode if part is _core.Part.EROSION else self.dilate
            image = stage(image, output if number == len(parts) else None)
        return image


@fuse
def _difference(a: Any, b: Any, common: np.dtype[Any], dtype: np.dtype[Any]) -> Any:
    return ((a.astype(common) if common.kind == "f" else a) - b).astype(dtype)


@fuse
def _laplace(dilated: Any, eroded: Any, image: Any, dtype: np.dtype[Any]) -> Any:
    if dtype.kind == "f":
        return (dilated + eroded - image - image).astype(dtype)
    # In this order, 64-bit integers do not saturate on the way.
    return ((dilated - image) + (eroded - image)).astype(dtype)
