"""What the axes of an array are, from the names of its dimensions or from a call's arguments."""

from __future__ import annotations

import math
import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np

from climg._context import warn
from climg._metadata import UNKNOWN, Described, Metadata, Spacing
from climg._pixels import as_numpy
from climg._placement import (
    LETTERS,
    C,
    Names,
    Placement,
    Shape,
    T,
    X,
    Y,
    Z,
    placement_at,
    placement_of,
)

_SPELLINGS = {
    spelling + plural: letter
    for letter, spellings in {
        "T": "time timepoint frame",
        "C": "ch chan channel band color colour rgb rgba sample",
        "Z": "depth plane pln slice",
        "Y": "row height",
        "X": "col column width",
    }.items()
    for spelling in spellings.split()
    for plural in ("", "s")
} | {"s": "C"}  # TIFF's samples, as in "YXS".

_PLACES = {letter: place for place, letter in enumerate(LETTERS)}
_SPATIAL = frozenset("ZYX")


def names_of(array: object) -> Names:
    """For each dimension a letter of TCZYX, another name, or "" for a default one such as dim_0.

    An array with no names but the default ones gives none at all.
    """
    if isinstance(array, Described):
        return array._names()
    dims = getattr(array, "dims", None)
    if not isinstance(dims, tuple):
        return ()
    given = [str(dim) for dim in dims]
    letters = _SPATIAL & {name.upper() for name in given}

    def meaning(name: str) -> str:
        if name.startswith("dim_") and name[4:].isdigit():
            return ""
        if name.upper() in _PLACES:
            return name.upper()
        letter = _SPELLINGS.get(name.lower(), name)
        # Beside "y" and "x", "row" and "col" are something else, such as the wells of a plate.
        return name if letter in letters else letter

    names = tuple(map(meaning, given))
    return names if any(names) else ()


def placement_by_names(names: Names, shape: Shape) -> Placement:
    """Names that are not known keep their meaning by position, if the known ones leave room."""
    if len(names) == 1 and names[0] not in _SPATIAL:
        return placement_at((X,), names)  # A lone axis is the only one that can be meant.
    spatial = [name for name in names if name in _SPATIAL]
    if len(set(spatial)) < len(spatial):
        return _by_position(names, "two of them are the same axis")
    places = {axis: _PLACES[name] for axis, name in enumerate(names) if name in _PLACES}
    unknown = [axis for axis in range(len(names)) if axis not in places]

    # As in a plain array, only the last three axes can be spatial without saying so.
    last = [axis for axis in unknown if axis >= len(names) - 3]
    candidates = sorted(last + [axis for axis, place in places.items() if place >= Z])
    by_position = dict(zip(reversed(candidates), (X, Y, Z), strict=False))
    if all(by_position.get(axis) == place for axis, place in places.items() if place >= Z):
        places |= by_position
    elif len(spatial) < 3 and any(shape[axis] > 1 for axis in last):
        return _by_position(names, f"it is unclear which axis {_listed(names, last)} can be")
    if max(places.values()) < Z:
        return _by_position(names, "none of them is spatial")

    # Other axes are batches. They all go to T, which alone can be shared.
    channel = names.index("C") if "C" in names else None
    result = [places.get(axis, T) for axis in range(len(names))]
    result = [T if place == C and axis != channel else place for axis, place in enumerate(result)]
    doubtful = [axis for axis in unknown if names[axis] and shape[axis] > 1 and result[axis] < Y]
    if doubtful and "Z" not in names:
        warn(
            f"the meaning of the dimension {_listed(names, doubtful)} is not known, so the axes "
            f"are taken to be {placement_at(tuple(result)).letters}; say which they are "
            "with axes="
        )
    return placement_at(tuple(result), names)


def placement_from(names: Names, shape: Shape, axes: str | None) -> Placement:
    """The placement that `axes` gives, or else the names, or else the default."""
    return (
        placement_by_names(names, shape)
        if names and axes is None
        else placement_of(len(shape), axes)
    )


def description_of(
    array: Any,
    axes: str | None,
    spacing: Spacing = None,
    channels: Sequence[str] | None = None,
    frame_interval: float | None = None,
) -> tuple[Placement, Metadata]:
    """What an array knows of itself, except for what is given anew."""
    own = array._description()[0] if isinstance(array, Described) else None
    shape = tuple(array.shape)
    placement = own if own and axes is None else placement_from(names_of(array), shape, axes)
    metadata = array._metadata_under(placement) if own else UNKNOWN
    count = placement.spread(shape)[C]
    if axes is not None:
        metadata = metadata._replace(rgb="S" in axes.upper() and count in (3, 4))
    if channels is not None:
        names = (channels,) if isinstance(channels, str) else tuple(map(str, channels))
        if len(names) not in (0, count):
            raise ValueError(
                f"got {len(names)} channel names; expected {count}, since the image has the axes "
                f"{placement.letters} and the shape {shape}"
            )
        metadata = metadata._replace(channel_names=names)
    if frame_interval is not None:
        if not (isinstance(frame_interval, numbers.Real) and 0 < float(frame_interval) < math.inf):
            raise ValueError(
                f"frame_interval is {frame_interval!r}; expected a number of seconds above 0"
            )
        metadata = metadata._replace(frame_interval=float(frame_interval))
    return placement, metadata.with_spacing(spacing)


def as_footprint(mask: Any) -> Any:
    """A mask in z,y,x order, whatever the order of its names."""
    names = names_of(mask)
    if not names:
        return as_numpy(mask) if hasattr(mask, "__dlpack__") else mask
    placement = placement_by_names(names, mask.shape)
    frames, channels, *shape = placement.spread(mask.shape)
    if frames * channels > 1:
        raise ValueError(f"the mask has dimensions {names}; expected only spatial ones")
    return np.asarray(mask).transpose(placement.order).reshape(shape)


def match(names: Names, shape: Shape, onto: Names, onto_shape: Shape) -> list[int]:
    """For each axis, the one of `onto` that has its name, or else the one at its position."""
    positions = range(len(onto) - len(names), len(onto))
    targets = []
    for name, length, position in zip(names, shape, positions, strict=True):
        other = onto[position]
        are_other_axes = name != other and name in _PLACES and other in _PLACES
        if name and name != other and name in onto:
            targets.append(onto.index(name))
        elif not are_other_axes or 1 in (length, onto_shape[position]):
            targets.append(position)
    if len(set(targets)) < len(names):
        raise ValueError(
            f"arrays with the dimensions {onto} and {names} do not match; give one of them all "
            "the dimensions of the other, or pass NumPy arrays to combine them by position"
        )
    return targets


def _listed(names: Names, axes: Sequence[int]) -> str:
    return " or ".join(repr(names[axis] or f"dim_{axis}") for axis in axes)


def _by_position(names: Names, cause: str) -> Placement:
    warn(
        f"the dimensions {names} are ambiguous: {cause}; they are taken by position, as a plain "
        "array's are, unless you say what they are with axes=, such as axes='CYX'"
    )
    return placement_of(len(names))
