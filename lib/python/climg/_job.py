"""What to compute, apart from the arrays and the device."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from climg import _core
from climg._metadata import Metadata, Spacing
from climg._pixels import BOOL, DTYPES, type_of
from climg._placement import Placement, Shape

# An operation of the registry and its arguments, or "fused" and a term.
Step = tuple[str, Any]

# A number, or a tuple of an operator's name and its operands, which the module _core reads.
Term = Any


class Job(NamedTuple):
    """A pipeline and how to apply it. The module _core reads these fields by position.

    Without `progress`, it can be pickled.
    """

    steps: tuple[Step, ...]
    placement: Placement
    spacing: Spacing = None  # It replaces the voxel size of every image.
    boolean: bool = False  # The result holds only 0 and 1, and is returned as bool.
    metadata: tuple[Metadata | None, ...] = ()  # Of the first images.
    progress: Callable[[float], object] | None = None

    def describe(
        self, images: Sequence[Any], shape: Shape
    ) -> tuple[Placement, Shape, np.dtype[Any]]:
        """The result's placement, shape and type. `shape` is what the images broadcast to."""
        result = self.output(images)
        placement, shape = self.placement.of_result(result.shape, shape)
        return placement, shape, BOOL if self.boolean else DTYPES[result.type]

    def output(self, images: Sequence[Any]) -> _core.Info:
        operation = _core.Operation(self.steps)
        return operation.output(self.infos(images[: operation.arity]))

    def infos(self, images: Sequence[Any]) -> list[_core.Info]:
        return [
            self.info(number, self.placement.spread(image.shape), type_of(image.dtype))
            for number, image in enumerate(images)
        ]

    def info(self, number: int, shape: Sequence[int], type: int) -> _core.Info:
        return _core.Info(shape, type, self.spacing, self.metadata_of(number))

    def metadata_of(self, number: int) -> Metadata | None:
        return self.metadata[number] if number < len(self.metadata) else None
