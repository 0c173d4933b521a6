"""What the tasks of a Dask graph do. All that they hold can be pickled."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from climg import _core
from climg._chunks import Box
from climg._context import Settings, report
from climg._job import Job
from climg._placement import Placement, Shape
from climg._workers import worker_context

# It gets a task of the library, and the results of the graph's tasks that it depends on.
Action = Callable[[_core.Task, Sequence[Any]], Any]


class Work(NamedTuple):
    """What all tasks of one call share."""

    job: Job
    inputs: tuple[tuple[Shape, int], ...]  # The shape and type of each image.
    chunk: Shape  # The largest of the first image.
    settings: Settings

    def infos(self) -> list[_core.Info]:
        return [self.job.info(number, *image) for number, image in enumerate(self.inputs)]

    def room(self) -> _core.Room:
        """Every worker must plan alike, so this cannot depend on the memory that one finds."""
        return _core.Room(self.settings.memory // 4 or 512 << 20, self.chunk)


class Part(NamedTuple):
    """Where an array that a task is sent belongs."""

    stage: int
    origin: Shape
    placement: Placement


def perform(work: Work, stage: int, folds: list[int], action: Action, *values: Any) -> Any:
    """The first values are findings: one from each of the stages `folds`."""
    context = worker_context(work.settings)
    findings = list(zip(folds, values, strict=False))
    task = _core.Task(context, work.job.steps, work.infos(), work.room(), stage, findings)
    result = action(task, values[len(folds) :])
    report(context)
    return result


def on_parts(
    method: str, box: Box, parts: list[Part], task: _core.Task, arrays: Sequence[Any]
) -> Any:
    by_stage: dict[int, list[tuple[Shape, NDArray[Any], bytes]]] = {}
    for (stage, origin, placement), array in zip(parts, arrays, strict=True):
        pixels = placement.merged(np.asarray(array))
        by_stage.setdefault(stage, []).append((origin, pixels, placement.code))
    return getattr(task, method)(box, by_stage)


def merge(box: Box, task: _core.Task, states: Sequence[Any]) -> Any:
    return task.merge(box, states)


def finish(box: Box, task: _core.Task, states: Sequence[Any]) -> Any:
    return task.finish(box, states)


def add(task: _core.Task, tallies: Sequence[Any]) -> Any:
    return task.add(tallies)


def conclude(task: _core.Task, tallies: Sequence[Any]) -> Any:
    return task.conclude(task.add(tallies))


def tabulate(task: _core.Task, _: Sequence[Any]) -> Any:
    return task.table()


def as_chunk(placement: Placement, shape: Shape, boolean: bool, five: NDArray[Any]) -> NDArray[Any]:
    return placement.gather(five.view(bool) if boolean else five, shape)


def copy_part(part: tuple[slice, ...], chunk: Any) -> NDArray[Any]:
    """A copy, so that the rest of the chunk can be freed."""
    return np.array(chunk[part])
