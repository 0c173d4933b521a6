"""Minimum and maximum filters, and greyscale morphology."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from climg.ndimage._neighbourhood import Neighbourhood
from climg.ndimage._repeats import repeatable
from climg.ndimage._support import Axes, Modes, Output, Sizes, border_of
from climg.ndimage._window import Span


def _along_axis(size: int, axis: int, mode: str, cval: float, origin: int) -> Neighbourhood:
    Span(size, origin, border_of(mode)).check()
    # SciPy filters even with a size of 1 here, as it does with a structure, and so truncates.
    return Neighbourhood(size, None, [0] if size == 1 else None, mode, cval, origin, axis)


def _around(
    size: Sizes | None,
    footprint: ArrayLike | None,
    mode: Modes,
    cval: float,
    origin: Sizes,
    axes: Axes,
) -> Neighbourhood:
    if size is None and footprint is None:
        raise RuntimeError("no footprint provided")
    return Neighbourhood(size, footprint, None, mode, cval, origin, axes)


@repeatable
def minimum_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Any:
    """The minimum over `size` pixels along one axis, as `scipy.ndimage.minimum_filter1d`."""
    return _along_axis(size, axis, mode, cval, origin).filter("minimum", input, output)


@repeatable
def maximum_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Any:
    """The maximum over `size` pixels along one axis, as `scipy.ndimage.maximum_filter1d`."""
    return _along_axis(size, axis, mode, cval, origin).filter("maximum", input, output)


@repeatable
def minimum_filter(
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
    """The minimum over a box or footprint, as `scipy.ndimage.minimum_filter`."""
    return _around(size, footprint, mode, cval, origin, axes).filter("minimum", input, output)


@repeatable
def maximum_filter(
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
    """The maximum over a box or footprint, as `scipy.ndimage.maximum_filter`."""
    return _around(size, footprint, mode, cval, origin, axes).filter("maximum", input, output)


@repeatable
def grey_erosion(
    input: Any,
    size: Sizes | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The minimum of pixel minus height, as `scipy.ndimage.grey_erosion`."""
    around = Neighbourhood(size, footprint, structure, mode, cval, origin, axes)
    return around.erode(input, output)


@repeatable
def grey_dilation(
    input: Any,
    size: Sizes | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The maximum of pixel plus mirrored height, as `scipy.ndimage.grey_dilation`."""
    around = Neighbourhood(size, footprint, structure, mode, cval, origin, axes)
    return around.dilate(input, output)


@repeatable
def grey_opening(
    input: Any,
    size: Sizes | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """Erosion and then dilation, as `scipy.ndimage.grey_opening`."""
    around = Neighbourhood(size, footprint, structure, mode, cval, origin, axes)
    return around.compound("opening", input, output)


@repeatable
def grey_closing(
    input: Any,
    size: Sizes | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """Dilation and then erosion, as `scipy.ndimage.grey_closing`."""
    around = Neighbourhood(size, footprint, structure, mode, cval, origin, axes)
    return around.compound("closing", input, output)


@repeatable
def white_tophat(
    input: Any,
    size: Sizes | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The image minus its opening, as `scipy.ndimage.white_tophat`."""
    around = Neighbourhood(size, footprint, structure, mode, cval, origin, axes)
    return around.compound("tophat", input, output)


@repeatable
def black_tophat(
    input: Any,
    size: Sizes | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The closing minus the image, as `scipy.ndimage.black_tophat`."""
    around = Neighbourhood(size, footprint, structure, mode, cval, origin, axes)
    return around.compound("bottomhat", input, output)


@repeatable
def morphological_gradient(
    input: Any,
    size: Sizes | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """Dilation minus erosion, as `scipy.ndimage.morphological_gradient`."""
    around = Neighbourhood(size, footprint, structure, mode, cval, origin, axes)
    # SciPy ignores a type here.
    return around.compound("gradient", input, output if isinstance(output, np.ndarray) else None)


def morphological_laplace(
    input: Any,
    size: Sizes | None = None,
    footprint: ArrayLike | None = None,
    structure: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """Dilation plus erosion minus twice the image, as `scipy.ndimage.morphological_laplace`."""
    around = Neighbourhood(size, footprint, structure, mode, cval, origin, axes)
    # SciPy ignores a type here.
    return around.laplace(input, output if isinstance(output, np.ndarray) else None)
