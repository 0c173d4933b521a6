"""Binary morphology.

Unlike in SciPy, an origin may lie outside its structure. `brute_force` is ignored, since it changes
no result. Iterating until nothing changes with a structure that lacks its centre may never end, and
raises NotImplementedError.
"""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from climg._fuse import calc
from climg._job import Job, Step
from climg._pixels import BOOL
from climg._placement import Placement
from climg.ndimage._arrays import as_real_image
from climg.ndimage._repeats import repeatable, run_on_all
from climg.ndimage._structures import Neighbours, Origin, generate_binary_structure
from climg.ndimage._support import Axes, Output, Target, check_axes, formula, placement_for


def _spreading(
    name: str,
    neighbours: Neighbours,
    placement: Placement,
    *,
    iterations: int = 1,
    outside: bool = False,
    within: bool = False,
) -> Step:
    """The library's "erode" or "dilate". With `within`, the step takes a second image."""
    if len(neighbours.offsets) == 0:
        # Of no neighbours, all are set and yet none is.
        value = int(name == "erode")
        if within:
            return formula(f"where(b, {value}, a != 0)", "ab")
        return formula(f"clip(a != 0, {value}, {value})")
    if iterations < 1 and not neighbours.holds_centre:
        raise NotImplementedError(
            "iterating until nothing changes is not supported for a structure without its centre"
        )
    options = {
        "iterations": max(iterations, 0),
        "foreground_outside": outside,
        "within": int(within),
    }
    return (name, neighbours.footprint(placement) | options)


def _target(output: Output, image: Any) -> Target:
    """SciPy ignores a type here."""
    return Target.of(as_real_image(output) if isinstance(output, np.ndarray) else BOOL, image)


def _run(steps: list[Step], placement: Placement, images: list[Any], target: Target) -> Any:
    """Run steps that give a mask."""
    if target.is_empty:
        return target.filled(False)
    if target.dtype != BOOL:
        steps = [*steps, formula(f"{target.dtype.name}(a)")]
    if not target.shape:
        job = Job(tuple(steps), placement_for(1, []))
        return target.filled(run_on_all(job, [np.reshape(image, 1) for image in images])[0])
    if len(images) == 1:
        return target.compute(steps, placement, images[0])
    job = Job(tuple(steps), placement, boolean=target.dtype == BOOL)
    return run_on_all(job, images, target.array)


class _Morphology(NamedTuple):
    """The arguments that erosion, dilation, opening and closing share."""

    structure: ArrayLike | None
    iterations: int
    mask: Any
    border_value: int
    origin: Origin
    axes: Axes

    def apply(self, names: list[str], input: Any, output: Output) -> Any:
        image = as_real_image(input)
        masks = [] if self.mask is None else [as_real_image(self.mask)]
        if masks and masks[0].shape != image.shape:
            raise RuntimeError(f"the mask's shape is {masks[0].shape}; expected {image.shape}")
        neighbours = Neighbours.of(self.structure, self.origin, self.axes, image.ndim)
        placement = placement_for(image.ndim, neighbours.axes)
        steps = [
            _spreading(
                name,
                neighbours.mirrored() if name == "dilate" else neighbours,
                placement,
                iterations=operator.index(self.iterations),
                outside=bool(self.border_value),
                within=bool(masks),
            )
            for name in names
        ]
        return _run(steps, placement, [image, *masks * len(steps)], _target(output, image))


@repeatable
def binary_erosion(
    input: Any,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    mask: Any = None,
    output: Output = None,
    border_value: int = 0,
    origin: Origin = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> Any:
    """The pixels whose neighbours are all set, as `scipy.ndimage.binary_erosion`."""
    morphology = _Morphology(structure, iterations, mask, border_value, origin, axes)
    return morphology.apply(["erode"], input, output)


@repeatable
def binary_dilation(
    input: Any,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    mask: Any = None,
    output: Output = None,
    border_value: int = 0,
    origin: Origin = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> Any:
    """The neighbours of all pixels that are set, as `scipy.ndimage.binary_dilation`."""
    morphology = _Morphology(structure, iterations, mask, border_value, origin, axes)
    return morphology.apply(["dilate"], input, output)


@repeatable
def binary_opening(
    input: Any,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    output: Output = None,
    origin: Origin = 0,
    mask: Any = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> Any:
    """Erosion and then dilation, as `scipy.ndimage.binary_opening`."""
    morphology = _Morphology(structure, iterations, mask, border_value, origin, axes)
    return morphology.apply(["erode", "dilate"], input, output)


@repeatable
def binary_closing(
    input: Any,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    output: Output = None,
    origin: Origin = 0,
    mask: Any = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> Any:
    """Dilation and then erosion, as `scipy.ndimage.binary_closing`."""
    morphology = _Morphology(structure, iterations, mask, border_value, origin, axes)
    return morphology.apply(["dilate", "erode"], input, output)


@repeatable
def binary_propagation(
    input: Any,
    structure: ArrayLike | None = None,
    mask: Any = None,
    output: Output = None,
    border_value: int = 0,
    origin: Origin = 0,
    *,
    axes: Axes = None,
) -> Any:
    """Dilation until nothing changes, as `scipy.ndimage.binary_propagation`."""
    morphology = _Morphology(structure, 0, mask, border_value, origin, axes)
    return morphology.apply(["dilate"], input, output)


def binary_hit_or_miss(
    input: Any,
    structure1: ArrayLike | None = None,
    structure2: ArrayLike | None = None,
    output: Output = None,
    origin1: Origin = 0,
    origin2: Origin | None = None,
    *,
    axes: Axes = None,
) -> Any:
    """Where one structure is all set and another all clear, as in `scipy.ndimage`."""
    image = as_real_image(input)
    if structure1 is None:
        structure1 = generate_binary_structure(len(check_axes(axes, image.ndim)), 1)
    if structure2 is None:
        structure2 = np.logical_not(structure1)
    hits = Neighbours.of(structure1, origin1, axes, image.ndim)
    misses = Neighbours.of(structure2, origin1 if origin2 is None else origin2, axes, image.ndim)
    placement = placement_for(image.ndim, hits.axes + misses.axes)
    target = _target(output, image)

    dilation = _spreading("dilate", misses, placement)
    spoilt = _run([dilation], placement, [image], _target(None, image))
    steps = [_spreading("erode", hits, placement), formula("a and not b", "ab")]
    result = _run(steps, placement, [image, spoilt], target)
    return result if target.array is None else None


@repeatable
def binary_fill_holes(
    input: Any,
    structure: ArrayLike | None = None,
    output: Output = None,
    origin: Origin = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The mask and all background that it encloses, as `scipy.ndimage.binary_fill_holes`."""
    image = as_real_image(input)
    neighbours = Neighbours.of(structure, origin, axes, image.ndim)
    target = _target(output, image)
    if target.is_empty or image.ndim == 0:
        result = target.filled(True)
    # To the library's own operation, an axis of length 1 has no border.
    elif neighbours.are_faces and all(image.shape[axis] > 1 for axis in neighbours.axes):
        placement = placement_for(image.ndim, neighbours.axes, alone=True)
        result = _run([("fill_holes", {})], placement, [image], target)
    else:
        # Everything starts as filled, and the outside eats its way in through the background.
        placement = placement_for(image.ndim, neighbours.axes)
        inwards = neighbours.mirrored().with_centre()
        erosion = _spreading("erode", inwards, placement, iterations=0, within=True)
        background = calc("a == 0", a=image)
        result = _run([formula("a >= 0"), erosion], placement, [background] * 2, target)
    return result if target.array is None else None
