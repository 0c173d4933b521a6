"""Edge filters, Laplacians and the magnitude of a gradient."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from climg._fuse import fuse
from climg._operands import as_array
from climg._pixels import FLOAT64
from climg.ndimage._gaussian import gaussian_filter
from climg.ndimage._linear import Kernel, correlate1d, weigh
from climg.ndimage._passes import apply
from climg.ndimage._repeats import repeatable
from climg.ndimage._support import (
    INT64,
    Axes,
    Modes,
    Output,
    Target,
    as_image,
    check_axes,
    conversion,
    per_axis,
    working_type,
)

_SECOND_DIFFERENCE = (1, -2, 1)


def _edges(
    smoothing: Sequence[int], input: Any, axis: int, output: Output, mode: Modes, cval: float
) -> Any:
    """A difference along one axis, smoothed along all others."""
    image = as_image(input)
    [axis] = check_axes(axis, image.ndim)
    modes = per_axis(mode, image.ndim, "mode")
    lines = {axis: (-1, 0, 1)} | {other: smoothing for other in range(image.ndim) if other != axis}
    kernels = [
        Kernel.of(line, [along], image.ndim, 0, modes[along]) for along, line in lines.items()
    ]
    return weigh(kernels, image, Target.of(output, image), cval)


@repeatable
def prewitt(
    input: Any, axis: int = -1, output: Output = None, mode: Modes = "reflect", cval: float = 0.0
) -> Any:
    """Prewitt's derivative along one axis, as `scipy.ndimage.prewitt`."""
    return _edges((1, 1, 1), input, axis, output, mode, cval)


@repeatable
def sobel(
    input: Any, axis: int = -1, output: Output = None, mode: Modes = "reflect", cval: float = 0.0
) -> Any:
    """Sobel's derivative along one axis, as `scipy.ndimage.sobel`."""
    return _edges((1, 2, 1), input, axis, output, mode, cval)


@fuse
def _add(total: Any, term: Any) -> Any:
    return total + term


@fuse
def _add_square(total: Any, term: Any, dtype: np.dtype[Any]) -> Any:
    return total + np.square(term.astype(dtype))


@fuse
def _root(total: Any) -> Any:
    return np.sqrt(total)


def _over_axes(
    derivative: Callable[[int, str], Any],
    image: Any,
    target: Target,
    mode: Modes,
    axes: Axes,
    *,
    magnitude: bool,
    truncate: bool,
) -> Any:
    """The sum of a derivative along each axis with its mode, or the root of the sum of squares."""
    chosen = check_axes(axes, image.ndim)
    if target.is_empty or not chosen:
        return target.copy_of(image)

    total = None
    for axis, border in zip(chosen, per_axis(mode, len(chosen), "mode"), strict=True):
        term = as_array(derivative(axis, border))
        if magnitude:
            dtype = term.dtype if term.dtype.kind == "f" else FLOAT64
            total = _add_square(0 if total is None else total, term, dtype)
        else:
            total = term if total is None else _add(total, term)
    result: Any = _root(total) if magnitude else total
    return apply([*conversion(result.dtype, target.dtype, truncate=truncate)], result, target)


@repeatable
def laplace(
    input: Any,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    *,
    axes: Axes = None,
) -> Any:
    """The sum of the second differences along each axis, as `scipy.ndimage.laplace`."""
    image = as_image(input)
    target = Target.of(output, image)
    chosen = check_axes(axes, image.ndim)
    # SciPy truncates each difference. Where that changes nothing, one kernel can do them all.
    is_float = target.dtype.kind == "f"
    is_whole = image.dtype.kind != "f" and cval % 1 == 0
    if isinstance(mode, str) and 1 <= len(chosen) <= 3 and (is_float or is_whole):
        cross = np.zeros((3,) * len(chosen))
        for axis in range(cross.ndim):
            np.moveaxis(cross, axis, -1)[(1,) * (cross.ndim - 1)] += _SECOND_DIFFERENCE
        return weigh([Kernel.of(cross, chosen, image.ndim, 0, mode)], image, target, cval)

    def difference(axis: int, border: str) -> Any:
        dtype = target.dtype if is_float else INT64
        return correlate1d(image, _SECOND_DIFFERENCE, axis, dtype, border, cval)

    return _over_axes(difference, image, target, mode, axes, magnitude=False, truncate=True)


def _of_gaussian(
    order: int,
    input: Any,
    sigma: float | Sequence[float],
    output: Output,
    mode: Modes,
    cval: float,
    axes: Axes,
    options: dict[str, Any],
) -> Any:
    image = as_image(input)
    target = Target.of(output, image)
    working = working_type(image.dtype, target.dtype, keep=False)

    def derivative(axis: int, border: str) -> Any:
        orders = [order * (other == axis) for other in range(image.ndim)]
        return gaussian_filter(image, sigma, orders, working, border, cval, **options)

    return _over_axes(derivative, image, target, mode, axes, magnitude=order == 1, truncate=False)


def gaussian_laplace(
    input: Any,
    sigma: float | Sequence[float],
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    *,
    axes: Axes = None,
    **kwargs: Any,
) -> Any:
    """The Laplacian of the blurred image, as `scipy.ndimage.gaussian_laplace`."""
    image = as_image(input)
    chosen = check_axes(axes, image.ndim)
    if len(chosen) < image.ndim:
        # SciPy blurs along the other axes in `gaussian_gradient_magnitude`, but not here.
        sigmas = dict(zip(chosen, per_axis(sigma, len(chosen), "sigma"), strict=True))
        sigma = [sigmas.get(axis, 0) for axis in range(image.ndim)]
    return _of_gaussian(2, image, sigma, output, mode, cval, axes, kwargs)


def gaussian_gradient_magnitude(
    input: Any,
    sigma: float | Sequence[float],
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    *,
    axes: Axes = None,
    **kwargs: Any,
) -> Any:
    """The slope of the blurred image, as `scipy.ndimage.gaussian_gradient_magnitude`."""
    return _of_gaussian(1, input, sigma, output, mode, cval, axes, kwargs)


def _of_callback(
    callback: Callable[..., Any],
    input: Any,
    output: Output,
    mode: Modes,
    cval: float,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any] | None,
    axes: Axes,
    *,
    magnitude: bool,
) -> Any:
    image = as_image(input)
    target = Target.of(output, image)

    def derivative(axis: int, border: str) -> Any:
        return callback(image, axis, target.dtype, border, cval, *arguments, **(keywords or {}))

    return _over_axes(derivative, image, target, mode, axes, magnitude=magnitude, truncate=True)


def generic_laplace(
    input: Any,
    derivative2: Callable[..., Any],
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Mapping[str, Any] | None = None,
    *,
    axes: Axes = None,
) -> Any:
    """The sum of what `derivative2` returns for each axis, as `scipy.ndimage.generic_laplace`."""
    extras = extra_arguments, extra_keywords
    return _of_callback(derivative2, input, output, mode, cval, *extras, axes, magnitude=False)


def generic_gradient_magnitude(
    input: Any,
    derivative: Callable[..., Any],
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Mapping[str, Any] | None = None,
    *,
    axes: Axes = None,
) -> Any:
    """The length of a gradient, as `scipy.ndimage.generic_gradient_magnitude`."""
    extras = extra_arguments, extra_keywords
    return _of_callback(derivative, input, output, mode, cval, *extras, axes, magnitude=True)
