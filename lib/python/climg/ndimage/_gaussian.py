"""The Gaussian filter."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from typing import Any

from climg._job import Step
from climg._pixels import BOOL
from climg.ndimage._repeats import repeatable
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
    whole_part,
    working_type,
)


@repeatable
def gaussian_filter(
    input: Any,
    sigma: float | Sequence[float],
    order: int | Sequence[int] = 0,
    output: Output = None,
    mode: str | Sequence[str] = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | Sequence[int | None] | None = None,
    axes: Axes = None,
) -> Any:
    """Blur, as `scipy.ndimage.gaussian_filter`. Integers are rounded once, at the end."""
    image = as_image(input)
    target = Target.of(output, image)
    filtered = check_axes(axes, image.ndim)
    if any(per_axis(order, len(filtered), "order")):
        raise NotImplementedError(f"derivatives are not supported; got order {order}")

    # The axes that agree in border and truncation make one step. A mask is truncated after each
    # axis, as in SciPy, since the product of two small weights would vanish in the margin.
    is_mask = target.dtype == BOOL
    groups: dict[tuple[str, float, int | None], dict[int, float]] = {}
    for axis, width, border, reach in zip(
        filtered,
        per_axis(sigma, len(filtered), "sigma"),
        per_axis(mode, len(filtered), "mode"),
        per_axis(radius, len(filtered), "radius"),
        strict=True,
    ):
        if reach is not None and (not isinstance(reach, numbers.Integral) or reach < 0):
            raise ValueError(f"radius is {reach}; expected a whole number that is not negative")
        if width > 1e-15:
            cut = truncate if reach is None else reach / width
            groups.setdefault((border_of(border), cut, axis if is_mask else None), {})[axis] = width
    if target.is_empty or image.ndim == 0:
        return target.filled(image)

    placement = placement_for(image.ndim, [axis for group in groups.values() for axis in group])
    if not groups:
        return target.compute(assignment(image.dtype, target.dtype), placement, image)
    working = working_type(image.dtype, target.dtype, keep=len(groups) == 1)
    steps: list[Step] = []
    for (border, cut, _), widths in groups.items():
        if is_mask and steps:
            steps.append(whole_part())
        sigmas = along_zyx(placement, [widths.get(axis, 0) for axis in range(image.ndim)], 0)
        arguments = {"sigma": sigmas, "truncate": cut, "border": border, "fill": cval}
        steps.append(
            ("gaussian", arguments | {"type": working.name if working.kind == "f" else None})
        )
    steps += conversion(working, target.dtype, truncate=False)
    return target.compute(steps, placement, image)
