"""Operations on Dask arrays. Dask is optional and slow to load, so it is imported on demand."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from climg._context import Selector, Settings, settings_for
from climg._host import run_on_host
from climg._job import Job
from climg._placement import Placement, Shape, T
from climg._workers import worker_context


def _refuse(job: Job, out: object) -> None:
    if out is not None:
        raise TypeError("a Dask array gives a lazy result, so there can be no output array")
    if job.progress is not None:
        raise TypeError(
            "a Dask array gives a lazy result, so there is no progress to report; use "
            "dask.diagnostics.ProgressBar when you compute it"
        )


def _as_lazy(image: Any) -> Any:
    import dask.array as da

    return da.asarray(image)


def _for_graph(images: Sequence[Any], placement: Placement) -> list[Any]:
    """Dask arrays with an axis for each place, with no empty chunk, and as `Chunked` needs them."""
    arrays: list[Any] = []
    for array in map(_as_lazy, images):
        if math.isnan(array.size):
            raise ValueError(
                "the Dask array's chunks have unknown sizes; call compute_chunk_sizes()"
            )
        array = array[(None,) * (len(placement.places) - array.ndim)]
        chunks = [tuple(filter(None, along)) or along for along in array.chunks]
        if placement.merges and arrays:
            by_axis = zip(placement.places, arrays[0].chunks, chunks, strict=True)
            chunks = [first if place == T else own for place, first, own in by_axis]
        arrays.append(array.rechunk(tuple(chunks)))
    return arrays


def by_region(job: Job, images: Sequence[Any], out: object, device: Selector) -> Any:
    """For any operation that gives an image."""
    from climg._graph import Graph

    _refuse(job, out)
    arrays = _for_graph(images, job.placement)
    placement = job.describe(arrays, arrays[0].shape)[0]
    return Graph(job, arrays, settings_for(device)).array(placement)


def lazy_table(job: Job, images: Sequence[Any], device: Selector) -> Any:
    from climg._graph import Graph

    _refuse(job, None)
    # With a chunk for each index of these axes, frames are numbered as they are in memory.
    outer = [axis for axis, place in enumerate(job.placement.places) if place == T][:-1]
    arrays = [array.rechunk(dict.fromkeys(outer, 1)) for array in _for_graph(images, job.placement)]
    return Graph(job, arrays, settings_for(device)).table()


def _compute_block(job: Job, settings: Settings, *blocks: NDArray[Any]) -> Any:
    shape = np.broadcast_shapes(*(block.shape for block in blocks))
    arrays = [job.placement.align(np.asarray(block), shape) for block in blocks]
    return run_on_host(job, worker_context(settings), arrays, shape)


def by_block(job: Job, images: Sequence[Any], shape: Shape, out: object, device: Selector) -> Any:
    """For work pixel by pixel, on arrays that broadcast to `shape`."""
    import dask.array as da

    from climg._graph import name_of

    _refuse(job, out)
    images, settings = list(map(_as_lazy, images)), settings_for(device)
    samples = [np.empty((1,) * len(shape), image.dtype) for image in images]
    dtype = job.describe(samples, samples[0].shape)[2]
    axes = tuple(range(len(shape)))
    return da.blockwise(
        partial(_compute_block, job, settings),
        axes,
        *itertools.chain.from_iterable((image, axes[-image.ndim :]) for image in images),
        name=name_of(job, settings, images),
        meta=np.empty((0,) * len(shape), dtype),
    )
