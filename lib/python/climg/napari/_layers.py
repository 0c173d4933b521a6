"""Layers as the inputs of an operation, and its results as layers."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import numpy as np
from napari.layers import Image, Labels, Layer
from napari.utils.transforms import CompositeAffine
from numpy.typing import NDArray

from climg._dimensions import names_of, placement_from
from climg._metadata import UNKNOWN
from climg._operands import Annotated
from climg._outcome import Outcome, Track
from climg._pixels import is_lazy
from climg._placement import LETTERS, C, X, Y, Z
from climg._stored import Stored


class Source:
    """What a layer holds now, for a thread that must not touch the layer."""

    def __init__(self, layer: Image | Labels, axes: str) -> None:
        data = layer.data[0] if layer.multiscale else layer.data
        self.layer, self.is_rgb = layer, getattr(layer, "rgb", False)
        # napari's own labels are numbers, such as "-1" or "axis -1".
        dims = [
            f"dim_{axis}" if label.removeprefix("axis ").lstrip("-").isdigit() else label
            for axis, label in enumerate(layer.axis_labels)
        ]
        names = names_of(SimpleNamespace(dims=(*dims, *["rgb"] * self.is_rgb)))
        letters = axes + "S" * (self.is_rgb and len(axes) == layer.ndim) if axes else None
        placement = placement_from(names, tuple(data.shape), letters)
        self.places, self.affine = placement.places, _beyond_scale_and_translation(layer)
        # For each axis of the layer: its place in the image, its scale, translation and unit.
        self.axes = list(
            zip(placement.places, layer.scale, layer.translate, map(str, layer.units), strict=False)
        )
        known = {place: (abs(float(scale)), unit) for place, scale, _, unit in self.axes}
        sizes, units = zip(*(known.get(place, (None, None)) for place in (Z, Y, X)), strict=True)
        metadata = UNKNOWN.with_lengths(sizes, units)._replace(rgb=self.is_rgb)
        # A lazy result would be computed on the main thread, each time that it is drawn.
        self.image = Annotated(Stored(data) if is_lazy(data) else data, placement, metadata)


def _beyond_scale_and_translation(layer: Layer) -> NDArray[Any]:
    """The layer's rotation, shear and affine as one matrix, which also holds for a part of it."""
    turn = CompositeAffine(rotate=layer.rotate, shear=layer.shear, ndim=layer.ndim).linear_matrix
    matrix = np.identity(layer.ndim + 1)
    matrix[:-1] = np.column_stack([turn, layer.translate - turn @ layer.translate])
    return np.asarray(layer.affine.affine_matrix @ matrix)


def as_layer(outcome: Outcome, source: Source, kind: type[Layer], name: str) -> Layer:
    """A layer that lies on the source's."""
    is_rgb = outcome.metadata.rgb and outcome.places[-1] == C and kind is Image
    if source.is_rgb and outcome.places[-1] == C and not is_rgb:
        outcome = _channels_first(outcome)
    # napari repeats a layer along leading axes that it lacks, which suits a projection.
    while outcome.array.ndim > 2 + is_rgb and outcome.array.shape[0] == 1:
        outcome = outcome.without(0)

    axes = [_placed_axis(outcome, axis, source) for axis in range(outcome.array.ndim - is_rgb)]
    keys = ("axis_labels", "scale", "translate", "units")
    options: dict[str, Any] = dict(zip(keys, zip(*axes, strict=True), strict=True))
    options["affine"] = np.identity(len(axes) + 1)
    shared = min(len(axes), source.layer.ndim) + 1
    options["affine"][-shared:, -shared:] = source.affine[-shared:, -shared:]
    if kind is Image:
        options["rgb"] = is_rgb
        if isinstance(source.layer, Image) and not source.is_rgb:
            options |= {"colormap": source.layer.colormap, "blending": source.layer.blending}
    return kind(outcome.array, name=name, **options)


def _placed_axis(outcome: Outcome, axis: int, source: Source) -> tuple[str, float, float, str]:
    """The label, scale, translation and unit of one axis of a result."""
    place, length = outcome.places[axis], outcome.array.shape[axis]
    track = outcome.tracks[axis] or Track(place, picks=False)
    # Of several axes of frames, each takes the one that is as far from the end.
    later = outcome.places[axis + 1 :].count(place)
    own = [known[1:] for known in source.axes if known[0] == track.place][::-1]
    scale, start, unit = own[later] if later < len(own) else (1, 0, "pixel")
    last = track.first + track.step * (length - 1)
    start, scale = start + scale * min(track.first, last), scale * abs(track.step)
    if not outcome.tracks[axis] and place >= Z and (size := outcome.metadata.spacing[place - Z]):
        scale, unit = size, outcome.metadata.unit
    lengths = dict(zip(source.places, source.image.shape, strict=True))
    if length == 1 and not track.picks:
        scale *= lengths.get(place, 1)  # A projection shows wherever the slider of its axis stands.
    return LETTERS[place].lower(), scale, start, unit


def _channels_first(outcome: Outcome) -> Outcome:
    places, tracks = outcome.places, outcome.tracks
    return outcome._replace(
        array=np.moveaxis(outcome.array, -1, 0),
        places=(places[-1], *places[:-1]),
        tracks=(tracks[-1], *tracks[:-1]),
    )


def update(layer: Layer, like: Layer) -> bool:
    """Give a layer the pixels and place of another, if it is of the same sort."""
    sorts = {(type(one), one.ndim, getattr(one, "rgb", False)) for one in (layer, like)}
    if len(sorts) > 1:
        return False
    for key in ("data", "scale", "translate", "affine", "units", "axis_labels"):
        setattr(layer, key, getattr(like, key))
    if isinstance(layer, Image) and isinstance(like, Image):
        layer.contrast_limits_range = like.contrast_limits_range
        layer.contrast_limits = like.contrast_limits
    elif isinstance(layer, Labels):
        layer.features = None  # They were those of other objects.
    return True


def as_features(table: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """With the column `index`, by which napari finds the row of the label under the pointer."""
    labels = table["label"]
    # If frames repeat a label, napari cannot tell which row is meant, and must find none.
    is_unique = len(np.unique(labels)) == len(labels)
    return {"index": labels if is_unique else -1 - np.arange(len(labels)), **table}
