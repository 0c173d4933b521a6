"""Where the pixels of a result lie, for libraries that keep coordinates."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from climg import _core
from climg._indexing import without
from climg._job import Job
from climg._metadata import Metadata
from climg._placement import Shape, Z


class Track(NamedTuple):
    """Index i along an axis of the result lies at `first + i * step` along one of the input."""

    place: int
    first: float = 0
    step: float = 1
    picks: bool = True  # The positions are those of the input's own pixels.


class Outcome(NamedTuple):
    array: Any
    places: tuple[int, ...]
    metadata: Metadata
    tracks: tuple[Track | None, ...]  # For each axis. None where it cannot be said.

    @classmethod
    def of(cls, array: Any, job: Job, inputs: Sequence[Any]) -> Outcome:
        infos = job.infos(inputs)
        result = job.output(inputs)
        entry = _core.find_entry(job.steps[0][0])
        if entry.prelude is not None:
            # Where it crops depends on a table.
            tracks = [Track(p) if infos[0].shape[p] == result.shape[p] else None for p in range(5)]
        elif entry.family != "Arrangement":
            tracks = [_centred(place, infos[0], result) for place in range(5)]
        elif len(inputs) == 1:
            tracks = _picked(job, infos[0], result.shape)
        else:
            tracks = [Track(place, picks=False) for place in range(5)]
        places = job.placement.of_result(result.shape, inputs[0].shape)[0].places
        return cls(array, places, Metadata.of(result), tuple(tracks[place] for place in places))

    def without(self, axis: int) -> Outcome:
        return Outcome(
            self.array[without([axis], len(self.places))],
            self.places[:axis] + self.places[axis + 1 :],
            self.metadata,
            self.tracks[:axis] + self.tracks[axis + 1 :],
        )


def _centred(place: int, before: _core.Info, after: _core.Info) -> Track | None:
    """An axis that gets another length or voxel size keeps its middle."""
    old, new = (Metadata.of(i).spacing[place - Z] if place >= Z else None for i in (before, after))
    lengths = before.shape[place], after.shape[place]
    if lengths[0] == lengths[1] and (old == new or not (old and new)):
        return Track(place)
    if not (old and new):
        return None
    return Track(place, (lengths[0] - 1 - (lengths[1] - 1) * new / old) / 2, new / old, False)


def _picked(job: Job, image: _core.Info, shape: Shape) -> list[Track | None]:
    """For an operation that only moves pixels, the engine knows which one each pixel needs."""
    schedule = _core.Schedule(job.steps[:1], [image], _core.Room(1 << 30, image.shape))

    def source_of(pixel: list[int]) -> Shape:
        stage = len(schedule.stages) - 1
        return schedule.windows(stage, (pixel, (1,) * 5))[0][0] if stage else tuple(pixel)

    first = source_of([0] * 5)
    tracks: list[Track | None] = [None] * 5
    for place in (place for place in range(5) if shape[place] > 1):
        second = source_of([int(other == place) for other in range(5)])
        moved = next(other for other in range(5) if second[other] != first[other])
        tracks[place] = Track(moved, first[moved], second[moved] - first[moved])
    taken = {track.place for track in tracks if track}
    return [
        track or (None if place in taken else Track(place, first[place]))
        for place, track in enumerate(tracks)
    ]
