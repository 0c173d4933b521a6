"""Numbering the objects of a mask, and finding them again.

Unlike in SciPy, `find_objects` takes booleans. For a Dask array, the count that `label` gives is as
lazy as the labels, while `find_objects` computes at once. `label` raises NotImplementedError if its
structure connects any longer axis before the last three. `value_indices` sorts on the host.
"""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from climg._device_array import DeviceArray
from climg._fuse import calc
from climg._operations import summarize
from climg._pixels import BOOL, is_lazy
from climg._placement import Shape
from climg.ndimage._arrays import as_real_image, measure_now
from climg.ndimage._structures import Neighbours, generate_binary_structure
from climg.ndimage._support import Output, Target, assignment, conversion, formula, placement_for

_UINT32 = np.dtype(np.uint32)


def _links(structure: ArrayLike | None, shape: Shape) -> NDArray[np.bool_]:
    """The structure along the last three axes, with its centre set."""
    ndim = len(shape)
    links = generate_binary_structure(ndim, 1) if structure is None else np.array(structure, bool)
    axes = Neighbours.of(links, 0, None, ndim).axes if links.size else []
    if links.shape != (3,) * ndim:
        raise ValueError(f"the structure's shape is {links.shape}; expected {(3,) * ndim}")
    if not np.array_equal(links, np.flip(links)):
        raise AssertionError("the structure is lopsided; expected one that is its own mirror image")
    if any(axis < ndim - 3 and shape[axis] > 1 for axis in axes):
        raise NotImplementedError(f"only the last three axes can be connected; got axes {axes}")
    links[(1,) * ndim] = True
    while links.ndim > 3:
        links = links[1]
    return links


def _capacity(dtype: np.dtype[Any]) -> int:
    """How far a type can count."""
    if dtype.kind == "f":
        return 2 << np.finfo(dtype).nmant
    return 1 if dtype == BOOL else np.iinfo(dtype).max


def _counts(labels: Any) -> Any:
    """The greatest label of each volume, in one row."""
    if isinstance(labels, DeviceArray):
        return summarize(labels)["max"]
    return labels.max(axis=tuple(range(labels.ndim)[-3:])).reshape(-1).astype(np.int64)


def _label(image: Any, links: NDArray[np.bool_], dtype: np.dtype[Any]) -> tuple[Any, Any]:
    if image.size == 0 or image.ndim == 0:
        return np.asarray(image != 0, dtype), int(np.count_nonzero(image))
    steps = [] if image.dtype == BOOL else [formula("a != 0")]
    steps += [("label", {"structure": links}), *assignment(_UINT32, dtype)]
    labels = Target.of(dtype, image).compute(steps, placement_for(image.ndim, []), image)
    counts = _counts(labels)
    if len(counts) > 1:
        # The library numbers each volume from 1.
        before = (counts.cumsum(axis=0) - counts).reshape(*image.shape[:-3], 1, 1, 1)
        labels = calc("where(a, a + before, 0)", a=labels, before=before, type=dtype)
    return labels, counts.sum() if is_lazy(counts) else int(counts.sum())


def label(input: Any, structure: ArrayLike | None = None, output: Output = None) -> Any:
    """A number for each connected object, and their count, as `scipy.ndimage.label`."""
    image = as_real_image(input)
    links = _links(structure, image.shape)
    if isinstance(output, np.ndarray) and output.shape != image.shape:
        raise ValueError(f"the output's shape is {output.shape}; expected {image.shape}")
    wide = np.dtype(np.int32 if image.size < 2**31 - 2 else np.int64)
    target = Target.of(wide if output is None else output, image)

    labels, count = _label(image, links, wide)
    if image.size > _capacity(target.dtype) and count > _capacity(target.dtype):
        raise RuntimeError(f"there are {int(count)} objects, which {target.dtype} cannot count")
    if target.is_empty or image.ndim == 0:
        labels = target.filled(labels)
    elif target.array is not None or target.dtype != wide:
        steps = assignment(wide, target.dtype)
        labels = target.compute(steps, placement_for(image.ndim, []), labels)
    return (labels, count) if target.array is None else count


def _boxes(image: Any) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """The label, start and stop of each object in each volume. The last two have a row an axis."""
    if image.dtype.kind in "if" or image.dtype.itemsize > _UINT32.itemsize:
        # This makes negative labels 0.
        steps = conversion(image.dtype, _UINT32, truncate=True)
        image = Target.of(_UINT32, image).compute(steps, placement_for(image.ndim, []), image)
    table = measure_now(image, ["start", "stop"])
    outer = image.shape[:-3]
    volume = np.unravel_index(table["t"] * outer[-1] + table["c"], outer) if outer else ()
    letters = "zyx"[-image.ndim :]
    starts = [*volume, *(table[f"start_{letter}"] for letter in letters)]
    stops = [*(index + 1 for index in volume), *(table[f"stop_{letter}"] for letter in letters)]
    return table["label"], np.array(starts), np.array(stops)


def find_objects(input: Any, max_label: int = 0) -> list[tuple[slice, ...] | None]:
    """The slices around each label from 1 on, or None, as `scipy.ndimage.find_objects`."""
    image, count = as_real_image(input), operator.index(max_label)
    if count < 1 and image.dtype.kind == "f":
        raise TypeError(f"the labels are {image.dtype}; expected integers, or else a max_label")
    if image.size == 0:
        if count < 1:
            raise ValueError("the labels are empty; expected some, or else a max_label")
        return [None] * count
    if image.ndim == 0:
        return [box and () for box in find_objects(image.reshape(1), count)]

    labels, starts, stops = _boxes(image)
    order = np.argsort(labels, kind="stable")
    found, firsts = np.unique(labels[order], return_index=True)
    starts = np.minimum.reduceat(starts[:, order], firsts, axis=1)
    stops = np.maximum.reduceat(stops[:, order], firsts, axis=1)
    sides = (map(slice, *ends) for ends in zip(starts.tolist(), stops.tolist(), strict=True))
    boxes = dict(zip(found.tolist(), zip(*sides, strict=True), strict=True))
    return list(map(boxes.get, range(1, 1 + (count if count > 0 else max(boxes, default=0)))))


def value_indices(arr: Any, *, ignore_value: int | None = None) -> dict[Any, Any]:
    """Where each value of an integer array lies, as `scipy.ndimage.value_indices`."""
    array = np.asarray(arr)
    if array.dtype.kind not in "iu":
        raise ValueError(f"got pixels of {array.dtype}; expected integers")
    pixels = array.ravel()
    places = np.arange(array.size)
    if ignore_value is not None:
        places = places[pixels != array.dtype.type(ignore_value)]
    places = places[np.argsort(pixels[places], kind="stable")]
    values, firsts = np.unique(pixels[places], return_index=True)
    parts = (np.split(index, firsts[1:]) for index in np.unravel_index(places, array.shape))
    return dict(zip(values, zip(*parts, strict=True), strict=False))
