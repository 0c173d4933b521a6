"""The accessor `climg` of xarray's arrays, and what their coordinates say about an image."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from climg._dimensions import names_of, placement_from
from climg._metadata import UNKNOWN
from climg._operands import Annotated
from climg._outcome import Outcome
from climg._placement import LETTERS, C, T, X, Y, Z


def with_coordinates(array: Any, axes: str | None) -> Any:
    """An xarray's data with the metadata that its coordinates give. Anything else as it is."""
    xarray = sys.modules.get("xarray")
    if xarray is None or not isinstance(array, xarray.DataArray):
        return array
    placement = placement_from(names_of(array), array.shape, axes)
    along = {
        place: array.coords[dim]
        for place, dim in zip(placement.places, array.dims, strict=True)
        if dim in array.coords
    }
    spatial = [along.get(place) for place in (Z, Y, X)]
    steps = [None if coordinate is None else _step(coordinate.values) for coordinate in spatial]
    metadata = UNKNOWN.with_lengths(
        [step and abs(step) for step in steps],
        [None if coordinate is None else coordinate.attrs.get("units") for coordinate in spatial],
    )
    if C in along and all(isinstance(name, str) for name in along[C].values):
        metadata = metadata._replace(channel_names=tuple(map(str, along[C].values)))
    if C in placement.places and axes is None:
        dim = array.dims[placement.places.index(C)]
        is_rgb = str(dim).lower() in ("s", "rgb", "rgba") and array.sizes[dim] in (3, 4)
        metadata = metadata._replace(rgb=is_rgb)
    if T in along and not placement.merges:
        metadata = metadata._replace(frame_interval=_interval(along[T]))
    return Annotated(array.data, placement, metadata)


def require_same_grid(array: Any, other: Any, name: str) -> None:
    """Operations pair pixels by their indices, where xarray's users expect coordinates to count."""
    for dim, letter in zip(array.dims, names_of(array) or array.dims, strict=True):
        if letter == "C" or dim not in array.indexes or dim not in getattr(other, "indexes", ()):
            continue
        own, theirs = array.indexes[dim], other.indexes[dim]
        if len(own) == len(theirs) > 1 and not own.equals(theirs):
            raise ValueError(
                f"{name} has other coordinates along {dim!r}; align it with reindex_like, or drop "
                "them to pair the pixels by position"
            )


def _step(values: NDArray[Any]) -> float | None:
    """From one coordinate to the next, if they are evenly spaced numbers."""
    if values.dtype.kind not in "iuf" or len(values) < 2:
        return None
    numbers = values.astype(np.float64)
    step = float(f"{(numbers[-1] - numbers[0]) / (len(numbers) - 1):.12g}")
    even = numbers[0] + step * np.arange(len(numbers))
    return step if np.abs(numbers - even).max() < 0.01 * abs(step) else None


def _interval(times: Any) -> float | None:
    values = times.values
    if values.dtype.kind in "mM":
        step = _step((values - values[0]) / np.timedelta64(1, "s"))
    else:
        step = _step(values) if times.attrs.get("units") in ("s", "second", "seconds") else None
    return step if step and step > 0 else None


def as_data_array(outcome: Outcome, image: Annotated, source: Any) -> Any:
    """`image` is what `with_coordinates` made of the xarray `source`."""
    own = list(zip(image._description()[0].places, source.dims, strict=True))
    names = {place: iter([dim for p, dim in own if p == place]) for place in range(5)}
    dims = [next(names[place], LETTERS[place].lower()) for place in outcome.places]

    picked, renamed = {}, {}
    resampled: dict[Any, Any] = {}
    for dim, place, length, track in zip(
        dims, outcome.places, outcome.array.shape, outcome.tracks, strict=True
    ):
        old = dim if track is None or track.place == place else dict(own).get(track.place)
        if track is None or old not in source.dims:
            continue
        positions = track.first + track.step * np.arange(length)
        if track.picks:
            picked[old], renamed[old] = positions.astype(np.intp), dim
        elif old in source.coords and (step := _step(source[old].values)):
            start = float(source[old].values[0])
            resampled[dim] = (dim, start + step * positions, source[old].attrs)

    # The coordinates are moved as a dataset of their own, so that no pixel is.
    coordinates = source.coords.to_dataset()
    coordinates = coordinates.drop_dims(set(coordinates.dims) - set(picked))
    coordinates = coordinates.drop_vars(set(dims) - set(source.dims), errors="ignore")
    coordinates = coordinates.isel(picked, missing_dims="ignore").rename(
        {old: new for old, new in renamed.items() if old != new and old in coordinates.dims}
    )
    result = type(source)(outcome.array, coordinates.coords, dims, source.name)
    if outcome.metadata.channel_names and C in outcome.places:
        resampled[dims[outcome.places.index(C)]] = list(outcome.metadata.channel_names)
    return result.assign_coords({d: c for d, c in resampled.items() if d not in result.coords})
