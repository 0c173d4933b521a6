"""Operators on resident arrays, which gather into one kernel until the pixels are needed."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from climg import _core
from climg._expression import INPUTS, Expression
from climg._job import Job
from climg._operands import broadcast_by_name
from climg._pixels import type_of
from climg._resident import Resident, Self, on_device, run_on_device

# Beyond this a loop that adds to an array would hold ever more memory, and compile for ever longer.
_MOST_OPERATORS = 48


class Formula:
    """One operator, whose operands are numbers and arrays. Those may be formulas themselves."""

    def __init__(self, build: Callable[..., Expression], operands: Sequence[Any]) -> None:
        arrays = [operand for operand in operands if isinstance(operand, Resident)]
        first = arrays[0]
        self.context, self.placement, self.shape = first._context, first._placement, first._shape
        if any(array._context is not self.context for array in arrays):
            names = " and ".join(array.device.name for array in arrays)
            raise ValueError(f"the arrays are on {names}, which are different contexts")
        if any((a._placement, a._shape) != (self.placement, self.shape) for a in arrays):
            _, self.placement, self.shape = broadcast_by_name(arrays)
        self._build, self._operands = build, operands
        self._count(arrays)
        if self._reads > len(INPUTS) // 2 or self._operators > _MOST_OPERATORS:
            for array in arrays:
                array._image  # noqa: B018
            self._count(arrays)

    @functools.cached_property
    def info(self) -> _core.Info:
        job, arrays = self._job()
        infos = [
            _core.Info(
                self.placement.spread(self.shape if self.placement.merges else array._shape),
                type_of(array.dtype),
                None,
                array._metadata_under(self.placement),
            )
            for array in arrays
        ]
        return _core.Operation(job.steps).output(infos)

    def compute(self) -> _core.Image:
        job, arrays = self._job()
        images = [on_device(array, self.context, self.placement, self.shape) for array in arrays]
        return run_on_device(Resident, job, self.context, images, self.shape)._image

    def _count(self, arrays: list[Resident]) -> None:
        """An array counts each time that it occurs, so these hold whichever parts get computed."""
        parts = [array._pixels for array in arrays if isinstance(array._pixels, Formula)]
        self._reads: int = len(arrays) - len(parts) + sum(part._reads for part in parts)
        self._operators: int = 1 + sum(part._operators for part in parts)

    def _job(self) -> tuple[Job, list[Resident]]:
        arrays: list[Resident] = []
        return Job((("fused", self._trace(arrays, {})._term),), self.placement), arrays

    def _trace(self, arrays: list[Resident], known: dict[int, Expression]) -> Expression:
        """Adds the computed arrays that it reads to `arrays`."""

        def standing_for(operand: Any) -> Any:
            if not isinstance(operand, Resident):
                return operand
            if id(operand) not in known:
                if isinstance(pixels := operand._pixels, Formula):
                    known[id(operand)] = pixels._trace(arrays, known)
                else:
                    known[id(operand)] = INPUTS[len(arrays)][operand._boolean]
                    arrays.append(operand)
            return known[id(operand)]

        return self._build(*map(standing_for, self._operands))


def apply(kind: type[Self], build: Callable[..., Expression], *operands: Any) -> Self:
    """The array that `build` makes of these arrays and numbers."""
    samples = (INPUTS[0][o._boolean] if isinstance(o, Resident) else o for o in operands)
    boolean = build(*samples)._boolean
    formula = Formula(build, operands)
    result = kind(formula.context, formula, formula.placement, formula.shape, boolean)
    result._is_condition = boolean
    return result
