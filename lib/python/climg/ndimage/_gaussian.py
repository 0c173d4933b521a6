"""The Gaussian filter and its derivatives."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

from climg._pixels import BOOL
from climg.ndimage._passes import Pass, Passes, apply, grouped
from climg.ndimage._repeats import repeatable
from climg.ndimage._support import (
    INT64,
    Axes,
    Modes,
    Output,
    Target,
    as_image,
    border_of,
    check_axes,
    conversion,
    per_axis,
    whole_part,
    working_type,
)


class Bell(NamedTuple):
    """The kernel along one axis."""

    sigma: float
    order: int
    border: str
    truncate: float


def _bells(
    axes: list[int], sigma: Any, order: Any, mode: Modes, truncate: float, radius: Any
) -> dict[int, Bell]:
    given = {"sigma": sigma, "order": order, "mode": mode, "radius": radius}
    columns = [per_axis(value, len(axes), name) for name, value in given.items()]
    bells = {}
    for axis, width, derivative, border, reach in zip(axes, *columns, strict=True):
        if reach is not None and (not isinstance(reach, numbers.Integral) or reach < 0):
            raise ValueError(f"radius is {reach}; expected a whole number that is not negative")
        if width > 1e-15:
            if derivative < 0:
                raise ValueError(f"order is {order}; expected no negative number")
            cut = truncate if reach is None else reach / width
            bells[axis] = Bell(float(width), operator.index(derivative), border_of(border), cut)
    return bells


@repeatable
def gaussian_filter(
    input: Any,
    sigma: float | Sequence[float],
    order: int | Sequence[int] = 0,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | Sequence[int | None] | None = None,
    axes: Axes = None,
) -> Any:
    """A blur or its derivatives, as `scipy.ndimage.gaussian_filter`. Integers are rounded once."""
    image = as_image(input)
    target = Target.of(output, image)
    bells = _bells(check_axes(axes, image.ndim), sigma, order, mode, truncate, radius)
    if target.is_empty or not bells:
        return target.copy_of(image)

    # The axes that agree in border and truncation share a pass, except in two cases. A mask is
    # truncated after each axis, as in SciPy, since the product of two small weights would vanish
    # in the margin. And after a derivative, a fill value makes the order of the axes matter.
    is_mask = target.dtype == BOOL
    derives = any(bell.order for bell in bells.values())
    fills = cval != 0 and any("constant" in bell.border for bell in bells.values())
    apart = is_mask or (derives and fills)
    groups = grouped({a: (b.border, b.truncate, a if apart else None) for a, b in bells.items()})
    working = working_type(image.dtype, target.dtype, keep=len(groups) == 1 and not derives)
    passes: Passes = []
    for (border, cut, _), group in groups:
        if is_mask and passes:
            passes.append(whole_part(INT64))
        arguments = {
            "sigma": [bells[axis].sigma for axis in group],
            "truncate": cut,
            "border": border,
            "fill": cval,
            "type": working.name if working.kind == "f" else None,
        }
        if derives:
            arguments["derivative"] = [bells[axis].order for axis in group]
        passes.append(Pass("gaussian", group, arguments))
    return apply([*passes, *conversion(working, target.dtype, truncate=False)], image, target)


def gaussian_filter1d(
    input: Any,
    sigma: float,
    axis: int = -1,
    order: int = 0,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | None = None,
) -> Any:
    """The same along one axis, as `scipy.ndimage.gaussian_filter1d`."""
    if not sigma >= 0:
        raise ValueError(f"sigma is {sigma}; expected a number that is not negative")
    return gaussian_filter(
        input, sigma, order, output, mode, cval, truncate, radius=radius, axes=axis
    )
