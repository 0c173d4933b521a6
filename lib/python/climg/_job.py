"""What to compute, apart from the arrays and the device."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from climg import _core
from climg._pixels import BOOL, DTYPES, type_of
from climg._placement import Placement, Shape

# An operation of the registry and its arguments, or "fused" and a term.
Step = tuple[str, Any]

# A number, or a tuple of an operator's name and its operands, which the module _core reads.
Term = Any

Spacing = float | str | Sequence[float | str | None] | None


class Job(NamedTuple):
    """A pipeline and how to apply it, in values that can be pickled."""

    steps: tuple[Step, ...]
    placement: Placement
    spacing: Spacing = None
    boolean: bool = False  # The result holds only 0 and 1, and is returned as bool.

    def describe(
        self, images: Sequence[Any], shape: Shape
    ) -> tuple[Placement, Shape, np.dtype[Any]]:
        """The result's placement, shape and type. `shape` is what the images broadcast to."""
        operation = _core.Operation(self.steps)
        result = operation.output([self.info(image) for image in images[: operation.arity]])
        placement, shape = self.placement.of_result(result.shape, shape)
        return placement, shape, BOOL if self.boolean else DTYPES[result.type]

    def info(self, image: Any) -> _core.Info:
        return _core.Info(self.placement.spread(image.shape), type_of(image.dtype), self.spacing)
