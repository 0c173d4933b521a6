"""Filters along an array's own axes, of which the library takes three at a time as z, y and x."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from climg._job import Job, Step
from climg._placement import Placement
from climg.ndimage._repeats import compute
from climg.ndimage._support import Target, along_zyx, placement_for

Key = TypeVar("Key", bound=Hashable)

# The arguments that have a value for each axis, and the value that leaves an axis alone.
_NEUTRAL = {"size": 1, "origin": 0, "sigma": 0, "derivative": 0}
_ARRAYS = ("mask", "structure", "weights")


@dataclass
class Pass:
    """An operation along some axes, in rising order. Its arguments speak of those axes only."""

    name: str
    axes: Sequence[int]
    arguments: dict[str, Any]

    def step(self, placement: Placement) -> Step:
        def spread(values: Iterable[Any], neutral: Any) -> list[Any]:
            own = dict(zip(self.axes, values, strict=True))
            every = [own.get(axis, neutral) for axis in range(len(placement.places))]
            return along_zyx(placement, every, neutral)

        arguments = dict(self.arguments)
        for name, value in self.arguments.items():
            if name in _NEUTRAL:
                arguments[name] = spread(value, _NEUTRAL[name])
            elif name in _ARRAYS:
                arguments[name] = value.reshape(spread(value.shape, 1))
        return self.name, arguments


# The steps among the passes work pixel by pixel, so any axes will do for them.
Passes = list[Pass | Step]


def grouped(keys: dict[int, Key]) -> list[tuple[Key, list[int]]]:
    """The axes of a separable filter that can share a pass: up to three with the same key."""
    by_key: dict[Key, list[int]] = {}
    for axis, key in keys.items():
        by_key.setdefault(key, []).append(axis)
    return [
        (key, sorted(axes[first : first + 3]))
        for key, axes in by_key.items()
        for first in range(0, len(axes), 3)
    ]


def apply(passes: Passes, image: Any, target: Target, *, alone: bool = False) -> Any:
    """Run passes that end in the target's type, in as few jobs as their axes allow.

    `alone` is for an operation that works along every spatial axis that it finds.
    """

    def placed(run: Passes, axes: set[int]) -> tuple[tuple[Step, ...], Placement]:
        placement = placement_for(image.ndim, axes, alone=alone and bool(axes))
        return tuple(p.step(placement) if isinstance(p, Pass) else p for p in run), placement

    runs: list[tuple[Passes, set[int]]] = [([], set())]
    for item in passes:
        axes = set(item.axes) if isinstance(item, Pass) else set()
        if len(runs[-1][1] | axes) > 3:
            runs.append(([], set()))
        runs[-1][0].append(item)
        runs[-1][1].update(axes)
    *earlier, last = (placed(*run) for run in runs)
    for steps, placement in earlier:
        image = compute(Job(steps, placement), image)
    return target.compute(*last, image)
