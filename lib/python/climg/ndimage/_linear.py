"""Convolution, correlation and the mean over a box."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from climg._pixels import BOOL, FLOAT32, FLOAT64
from climg.ndimage._passes import Pass, Passes, apply, grouped
from climg.ndimage._repeats import repeatable
from climg.ndimage._support import (
    INT64,
    Axes,
    Modes,
    Output,
    Sizes,
    Target,
    as_image,
    border_of,
    check_axes,
    whole_part,
)
from climg.ndimage._window import Span, array_spans, box_spans

# Float32 holds every whole number up to this one.
_EXACT_IN_FLOAT32 = 2**24


class Kernel(NamedTuple):
    """Weights, and where they lie on the axes along which there is more than one."""

    weights: NDArray[np.float64]
    spans: dict[int, Span]
    correlate: bool = True

    @classmethod
    def of(
        cls, weights: ArrayLike, axes: list[int], ndim: int, origin: Sizes, mode: Modes
    ) -> Kernel:
        if np.iscomplexobj(weights):
            raise NotImplementedError("complex weights are not supported")
        numbers = np.asarray(weights, np.float64)
        if numbers.size == 0:
            raise RuntimeError("the weights are empty; expected at least one")
        if not np.isfinite(numbers).all():
            raise ValueError("a weight is NaN or infinite; expected finite numbers")
        return cls(numbers, array_spans(axes, ndim, numbers.shape, origin, mode))

    def as_pass(self, cval: float, dtype: np.dtype[Any]) -> Pass:
        spans = self.spans.values()
        arguments = {
            "weights": self.weights.reshape([span.size for span in spans]),
            "correlate": self.correlate,
            "origin": [span.origin for span in spans],
            "border": next((span.border for span in spans), None),
            "fill": cval,
            "type": dtype.name,
        }
        return Pass("convolve", list(self.spans), arguments)


def _largest_whole(dtype: np.dtype[Any], cval: float, spans: Iterable[Span]) -> float:
    """The greatest magnitude that a filter can meet, or infinity if it may meet a fraction."""
    fill = float(cval) if any("constant" in span.border for span in spans) else 0.0
    if dtype.kind == "f" or not fill.is_integer():
        return math.inf
    return max(abs(fill), 2.0 ** (8 * dtype.itemsize))


def weigh(kernels: Sequence[Kernel], image: Any, target: Target, cval: float) -> Any:
    """Apply kernels in turn. As in SciPy, an integer result loses its fraction after each."""
    if target.is_empty:
        return target.filled(image)
    if target.dtype.kind == "f":
        return apply([kernel.as_pass(cval, target.dtype) for kernel in kernels], image, target)

    largest = _largest_whole(image.dtype, cval, (s for k in kernels for s in k.spans.values()))
    for kernel in kernels:
        is_whole = (kernel.weights % 1 == 0).all()
        largest *= max(float(np.abs(kernel.weights).sum()), 1) if is_whole else math.inf
    if largest <= _EXACT_IN_FLOAT32 and target.dtype != BOOL:
        types = [FLOAT32] * (len(kernels) - 1) + [target.dtype]
        return apply(
            [kernel.as_pass(cval, dtype) for kernel, dtype in zip(kernels, types, strict=True)],
            image,
            target,
        )
    passes: Passes = []
    for kernel in kernels[:-1]:
        passes += [kernel.as_pass(cval, FLOAT64), whole_part(INT64)]
    passes += [kernels[-1].as_pass(cval, FLOAT64), whole_part(target.dtype)]
    return apply(passes, image, target)


def _filter(
    input: Any,
    weights: ArrayLike,
    output: Output,
    mode: str,
    cval: float,
    origin: Sizes,
    axes: Axes,
    *,
    correlate: bool,
) -> Any:
    image = as_image(input)
    kernel = Kernel.of(weights, check_axes(axes, image.ndim), image.ndim, origin, mode)
    target = Target.of(output, image)
    if image.ndim == 0:
        return target.filled(image * kernel.weights)
    return weigh([kernel._replace(correlate=correlate)], image, target, cval)


@repeatable
def correlate(
    input: Any,
    weights: ArrayLike,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The weighted sum of each window, as `scipy.ndimage.correlate`."""
    return _filter(input, weights, output, mode, cval, origin, axes, correlate=True)


@repeatable
def convolve(
    input: Any,
    weights: ArrayLike,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The same with mirrored weights, as `scipy.ndimage.convolve`."""
    return _filter(input, weights, output, mode, cval, origin, axes, correlate=False)


@repeatable
def correlate1d(
    input: Any,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Any:
    """A weighted sum along one axis, as `scipy.ndimage.correlate1d`."""
    return _filter(input, weights, output, mode, cval, origin, axis, correlate=True)


@repeatable
def convolve1d(
    input: Any,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Any:
    """A convolution along one axis, as `scipy.ndimage.convolve1d`."""
    return _filter(input, weights, output, mode, cval, origin, axis, correlate=False)


def _mean(spans: dict[int, Span], image: Any, target: Target, cval: float) -> Any:
    """As in SciPy, an integer result loses its fraction after each axis."""
    if target.is_empty or not spans:
        return target.copy_of(image)

    def mean(border: str, axes: list[int], dtype: np.dtype[Any]) -> Pass:
        sizes, origins, _ = zip(*(spans[axis] for axis in axes), strict=True)
        arguments = {"size": sizes, "origin": origins, "border": border, "fill": cval}
        return Pass("mean", axes, arguments | {"type": dtype.name})

    if target.dtype.kind == "f":
        groups = grouped({axis: span.border for axis, span in spans.items()})
        return apply([mean(*group, target.dtype) for group in groups], image, target)

    passes: Passes = []
    largest = _largest_whole(image.dtype, cval, spans.values())
    for axis, span in spans.items():
        # A mean of whole numbers is a multiple of 1 / size, so half of that is the safest margin.
        # Float32 will do if a few of its rounding errors stay within it.
        if 8 * span.size * largest <= _EXACT_IN_FLOAT32:
            passes += [
                mean(span.border, [axis], FLOAT32),
                whole_part(target.dtype, 0.5 / span.size),
            ]
        else:
            passes += [mean(span.border, [axis], FLOAT64), whole_part(target.dtype)]
    return apply(passes, image, target)


@repeatable
def uniform_filter(
    input: Any,
    size: Sizes = 3,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Sizes = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The mean over a box, as `scipy.ndimage.uniform_filter`."""
    image = as_image(input)
    spans = box_spans(check_axes(axes, image.ndim), size, origin, mode)
    return _mean(spans, image, Target.of(output, image), cval)


@repeatable
def uniform_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Any:
    """The mean over `size` pixels along one axis, as `scipy.ndimage.uniform_filter1d`."""
    image = as_image(input)
    [axis] = check_axes(axis, image.ndim)
    span = Span(size, origin, border_of(mode))
    span.check()
    return _mean({axis: span}, image, Target.of(output, image), cval)
