"""Operations on Dask arrays. Dask is optional and slow to load, so it is imported once one is met.

The library says which region of the input a chunk of the output needs, and computes that chunk in
the coordinates of the whole image. Building a graph opens no device.
"""

from __future__ import annotations

import bisect
import itertools
import math
import sys
import uuid
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from climg import _core
from climg._context import Selector, Settings, report, settings_for
from climg._host import run_on_host
from climg._job import Job
from climg._pixels import type_of
from climg._placement import Shape, Z
from climg._resident import DeviceArray
from climg._workers import worker_context


class Cut(NamedTuple):
    """Along one axis, the part of a chunk that another needs."""

    chunk: int
    part: slice  # All of it if slice(None).
    start: int  # In the whole array.


def is_lazy(array: object) -> bool:
    module = sys.modules.get("dask.array")
    return module is not None and isinstance(array, module.Array)


def _refuse(out: object) -> None:
    if out is not None:
        raise TypeError("a Dask array gives a lazy result, so there can be no output array")


def _starts(chunks: Sequence[int]) -> list[int]:
    return [0, *itertools.accumulate(chunks)]


def _cuts(starts: list[int], first: int, length: int) -> list[Cut]:
    """The parts of chunks in a window, which may run past the end and go on at index 0."""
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


def _output_chunks(chunks: Sequence[int], length: int) -> tuple[int, ...]:
    """Chunks no larger than the input's, that draw on about one of the input's when it shrinks."""
    if length == sum(chunks):
        return tuple(size for size in chunks if size > 0)
    size = math.ceil(max(chunks) * min(1, length / sum(chunks))) if sum(chunks) > 1 else length
    return tuple(min(size, length - start) for start in range(0, length, size))


def _copy_part(chunk: Any, part: tuple[slice, ...]) -> NDArray[Any]:
    """A copy, so that the rest of the chunk can be freed."""
    return np.array(chunk[part])


def _compute_region(
    job: Job,
    settings: Settings,
    whole: Shape,
    origin: Shape,
    shape: Shape,
    dtype: np.dtype[Any],
    origins: list[Shape],
    *parts: NDArray[Any],
) -> NDArray[Any]:
    """`whole` is the input's shape, but for the frames and channels that are not in this chunk."""
    placement = job.placement
    context = worker_context(settings)
    result = placement.empty(shape, dtype)
    context.run_region(
        job.steps,
        _core.Info(placement.spread(whole), type_of(parts[0].dtype), job.spacing),
        [placement.merged(np.asarray(part)) for part in parts],
        origins,
        placement.code,
        origin,
        placement.merged(result),
    )
    report(context)
    return result


def by_region(job: Job, images: Sequence[Any], out: object, device: Selector) -> Any:
    """Each chunk of the result fetches what it needs: for a filter, its own chunk and a halo."""
    import dask.array as da
    from dask.highlevelgraph import HighLevelGraph

    _refuse(out)
    (image,) = images
    if math.isnan(image.size):
        raise ValueError("the Dask array's chunks have unknown sizes; call compute_chunk_sizes()")
    placement, shape, dtype = job.describe([image], image.shape)
    image = image[
        tuple(slice(None) if p in job.placement.places else None for p in placement.places)
    ]
    job = job._replace(placement=placement)
    operation, info, settings = _core.Operation(job.steps), job.info(image), settings_for(device)

    def position(starts: Sequence[int]) -> Shape:
        by_place = dict(zip(placement.places, starts, strict=True))
        return tuple(by_place.get(place, 0) if place >= Z else 0 for place in range(5))

    chunks = tuple(map(_output_chunks, image.chunks, shape))
    input_starts, output_starts = list(map(_starts, image.chunks)), list(map(_starts, chunks))
    name = f"climg-{job.steps[0][0]}-{uuid.uuid4().hex}"
    tasks: dict[Any, Any] = {}
    for index in np.ndindex(*map(len, chunks)):
        starts = [output_starts[axis][i] for axis, i in enumerate(index)]
        size = tuple(chunks[axis][i] for axis, i in enumerate(index))
        first, length = operation.needs(info, position(starts), placement.spread(size))
        cuts = [
            _cuts(input_starts[axis], first[place], length[place])
            if place >= Z
            else _cuts(input_starts[axis], starts[axis], size[axis])
            for axis, place in enumerate(placement.places)
        ]
        keys, origins = [], []
        for piece in itertools.product(*cuts):
            key = (image.name, *(cut.chunk for cut in piece))
            if any(cut.part != slice(None) for cut in piece):
                task = (partial(_copy_part, part=tuple(cut.part for cut in piece)), key)
                key = (f"halo-{name}", len(tasks))
                tasks[key] = task
            keys.append(key)
            origins.append(position([cut.start for cut in piece]))
        whole = tuple(image.shape[a] if p >= Z else size[a] for a, p in enumerate(placement.places))
        compute = partial(
            _compute_region, job, settings, whole, position(starts), size, dtype, origins
        )
        tasks[(name, *index)] = (compute, *keys)

    graph = HighLevelGraph.from_collections(name, tasks, dependencies=[image])
    return da.Array(graph, name, chunks, meta=np.empty((0,) * len(shape), dtype))


def _compute_block(job: Job, settings: Settings, *blocks: NDArray[Any]) -> Any:
    shape = np.broadcast_shapes(*(block.shape for block in blocks))
    arrays = [job.placement.align(np.asarray(block), shape) for block in blocks]
    return run_on_host(job, worker_context(settings), arrays, shape)


def by_block(job: Job, images: Sequence[Any], shape: Shape, out: object, device: Selector) -> Any:
    """For work pixel by pixel, on arrays that broadcast to `shape`."""
    import dask.array as da

    _refuse(out)
    images = [da.asarray(i.download() if isinstance(i, DeviceArray) else i) for i in images]
    samples = [np.empty((1,) * len(shape), image.dtype) for image in images]
    dtype = job.describe(samples, samples[0].shape)[2]
    axes = tuple(range(len(shape)))
    return da.blockwise(
        partial(_compute_block, job, settings_for(device)),
        axes,
        *itertools.chain.from_iterable((image, axes[-image.ndim :]) for image in images),
        name=f"climg-fused-{uuid.uuid4().hex}",
        meta=np.empty((0,) * len(shape), dtype),
    )
