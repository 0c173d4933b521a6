"""Dask arrays seen as five-axis images that are cut into chunks."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from climg._placement import Placement, Shape, T

# A region's origin and shape, along t, c, z, y and x.
Box = tuple[Shape, Shape]
Key = tuple[Any, ...]

# A filter takes parts of 26 neighbours. A task that takes more makes better chunks worth a search.
_MOST_PARTS = 26


class Cut(NamedTuple):
    """Along one axis, the part of a chunk that lies in a window."""

    chunk: int
    part: slice  # All of it if slice(None).
    start: int  # In the whole image.


Piece = tuple[Cut, ...]


def is_partial(piece: Piece) -> bool:
    return any(cut.part != slice(None) for cut in piece)


class Grid:
    """The lengths of the chunks along each of the five axes."""

    def __init__(self, lengths: Sequence[Sequence[int]]) -> None:
        self.lengths = tuple(map(tuple, lengths))
        self._starts = [[0, *itertools.accumulate(along)] for along in self.lengths]
        self.shape = tuple(starts[-1] for starts in self._starts)
        self.counts = tuple(map(len, self.lengths))
        self.largest = tuple(map(max, self.lengths))

    def resized(self, sizes: Sequence[int]) -> Grid:
        """Regular chunks along the axes where `sizes` differs from the largest chunk."""
        return Grid(
            [
                along if size == largest else _regular(sum(along), size)
                for along, largest, size in zip(self.lengths, self.largest, sizes, strict=True)
            ]
        )

    def box(self, index: Sequence[int]) -> Box:
        return (
            tuple(starts[i] for starts, i in zip(self._starts, index, strict=True)),
            tuple(along[i] for along, i in zip(self.lengths, index, strict=True)),
        )

    def middle(self) -> Box:
        return self.box([(count - 1) // 2 for count in self.counts])

    def cuts(self, window: Box) -> list[list[Cut]]:
        """Along each axis. A window may run past the end, and then goes on at index 0."""
        return list(map(_cuts, self._starts, *window))

    def pieces(self, window: Box) -> Iterator[Piece]:
        return itertools.product(*self.cuts(window))

    def count(self, window: Box) -> int:
        return math.prod(map(len, self.cuts(window)))

    def for_result(self, shape: Shape, most: int) -> Grid:
        """Chunks for a result that draws on `most` of these. They are no larger than these."""
        changed = [axis for axis in range(5) if shape[axis] != self.shape[axis]]
        sizes = list(self.largest)
        for axis in changed:
            # Where an axis shrinks, a chunk should still draw on about one.
            sizes[axis] = math.ceil(sizes[axis] * min(1, shape[axis] / self.shape[axis]))

        def result() -> Grid:
            return Grid(
                [
                    _regular(shape[a], sizes[a]) if a in changed else self.lengths[a]
                    for a in range(5)
                ]
            )

        while 2 * math.prod(sizes) <= math.prod(self.largest) and math.prod(result().counts) > most:
            short = [axis for axis in changed if sizes[axis] < shape[axis]]
            if not short:
                break
            axis = min(short, key=sizes.__getitem__)
            sizes[axis] = min(2 * sizes[axis], shape[axis])
        return result()


def _regular(length: int, size: int) -> tuple[int, ...]:
    return tuple(min(size, length - start) for start in range(0, length, size))


def _cuts(starts: list[int], first: int, length: int) -> list[Cut]:
    cuts = []
    while length > 0:
        first %= starts[-1]
        chunk = bisect.bisect_right(starts, first) - 1
        size = starts[chunk + 1] - starts[chunk]
        inner = first - starts[chunk]
        taken = min(length, size - inner)
        cuts.append(
            Cut(chunk, slice(None) if taken == size else slice(inner, inner + taken), first)
        )
        first, length = first + taken, length - taken
    return cuts


class Chunked:
    """A Dask array with no empty chunk, and where its chunks lie in the image.

    Where several axes of the array are frames, the frames are numbered chunk by chunk. All arrays
    of a graph then have the same chunks along those axes.
    """

    def __init__(self, array: Any, placement: Placement) -> None:
        self.array = array
        self.placement = placement
        self._axes = [[a for a, p in enumerate(placement.places) if p == at] for at in range(5)]
        self.grid = Grid(
            [
                list(map(math.prod, itertools.product(*(array.chunks[a] for a in axes))))
                for axes in self._axes
            ]
        )

    def key(self, index: Sequence[int]) -> Key:
        """The chunk at this index of the grid."""
        own = [0] * self.array.ndim
        for axes, number in zip(self._axes, index, strict=True):
            for axis in reversed(axes):
                number, own[axis] = divmod(number, self.array.numblocks[axis])
        return (self.array.name, *own)

    def chunks_like(self, grid: Grid, placement: Placement) -> tuple[tuple[int, ...], ...]:
        """The chunks of an array with this grid and placement, and with the frames of this one."""
        frames = (self.array.chunks[axis] for axis in self._axes[T])
        return tuple(
            next(frames) if place == T and placement.merges else grid.lengths[place]
            for place in placement.places
        )

    def regrouped(self, window_under: Callable[[Grid], Box]) -> Chunked:
        """The same pixels in chunks of which a typical task needs only a few.

        A rotation about x takes a sliver of every plane for each plane of its result, so the graph
        would grow with the square of their number. Thicker and shorter chunks avoid that. Thin
        chunks are first joined and then cut, and each of those steps is one task for each chunk.
        """
        if sum(map(is_partial, self.grid.pieces(window_under(self.grid)))) <= _MOST_PARTS:
            return self

        def cost(sizes: Shape) -> int:
            grid = self.grid.resized(sizes)
            return grid.count(window_under(grid))

        # The list grows as it is read, so of equally good shapes the nearest comes first.
        shapes = [self.grid.largest]
        for sizes in shapes:
            shapes += [new for new in self._reshapings(sizes) if new not in shapes]
        best = min(shapes, key=cost)
        array = self.array
        for sizes in (tuple(map(max, best, self.grid.largest)), best):
            chunks = self.chunks_like(self.grid.resized(sizes), self.placement)
            array = array.rechunk(chunks, method="tasks")
        return Chunked(array, self.placement)

    def _reshapings(self, sizes: Shape) -> Iterator[Shape]:
        """Chunks twice as long along one axis, and half as long along another."""
        grid = self.grid
        free = [place for place in range(5) if len(self._axes[place]) == 1]
        for longer, shorter in itertools.permutations(free, 2):
            if sizes[longer] < grid.largest[longer] or sizes[shorter] > grid.largest[shorter]:
                continue  # That would only undo an earlier step.
            new = list(sizes)
            new[longer], new[shorter] = 2 * sizes[longer], math.ceil(sizes[shorter] / 2)
            joined = math.prod(map(max, new, grid.largest)) / math.prod(grid.largest)
            among = math.prod(grid.counts[a] for a in free if new[a] > grid.largest[a])
            is_new = sizes[longer] < grid.shape[longer] and sizes[shorter] > 1
            # One task holds all the chunks that are joined, which must stay a small share.
            if is_new and joined <= 2 * math.sqrt(among):
                yield tuple(new)


def indices(grid: Grid) -> Iterator[Shape]:
    return np.ndindex(*grid.counts)
