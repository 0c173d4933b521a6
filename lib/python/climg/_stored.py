"""Arrays that are read and written by slicing, such as Zarr's and h5py's."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray

from climg._pixels import is_lazy, type_of
from climg._placement import Placement, Shape, T, placement_at

Key = tuple[slice, ...]

# Whatever has one of these holds its pixels in memory, or has its own meaning for an index.
_SIGNS_OF_AN_ARRAY = ("__array_ufunc__", "__array_interface__", "__dlpack__")


class Storage(Protocol):
    """What `out` may be: a NumPy array, or any other that can be filled by slices."""

    def __setitem__(self, key: Any, value: Any, /) -> None: ...


def as_output(out: Any) -> Any:
    return Stored(out) if hasattr(out, "__setitem__") and is_storage(out) else out


def is_storage(array: Any) -> bool:
    """Whether this is not in memory, and can be sliced along all of its axes at once."""
    kind = type(array)
    if not hasattr(kind, "__getitem__") or any(hasattr(kind, sign) for sign in _SIGNS_OF_AN_ARRAY):
        return False
    shape, dtype = getattr(array, "shape", None), getattr(array, "dtype", None)
    if not (isinstance(shape, tuple) and shape and isinstance(dtype, np.dtype)):
        return False
    if hasattr(array, "chunks") or not hasattr(array, "__array__"):
        return True
    try:
        return bool(np.shape(array[(slice(0, 0),) * len(shape)]) == (0,) * len(shape))
    except (TypeError, LookupError, ValueError, NotImplementedError):
        return False  # It takes only single indices, as some readers of movies do.


class Stored:
    """Such an array, which may be seen with its axes in another order, and with new ones.

    The module _core calls `layout`, `read` and `write`.
    """

    def __init__(self, array: Any, axes: tuple[int | None, ...] | None = None) -> None:
        self.array = array
        # For each axis of this view, that of the array, or None if it is new.
        self._axes = tuple(range(len(array.shape))) if axes is None else axes
        self.shape: Shape = tuple(1 if a is None else int(array.shape[a]) for a in self._axes)
        self.ndim = len(self.shape)
        self.dtype: np.dtype[Any] = array.dtype

    def __getitem__(self, key: tuple[slice | None, ...]) -> Stored:
        """Only adds axes: each slice must be a whole one."""
        old = iter(self._axes)
        return Stored(self.array, (*(item and next(old) for item in key), *old))

    def transpose(self, order: list[int]) -> Stored:
        return Stored(self.array, tuple(self._axes[axis] for axis in order))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        whole = (slice(None),) * len(self.array.shape)
        return np.asarray(self._seen(np.asarray(self.array[whole])), dtype)

    def to_dask_array(self) -> Any:
        import dask.array

        return self._seen(dask.array.from_array(self.array))

    def is_same_as(self, other: Stored) -> bool:
        """h5py counts two objects as equal if they are the same array on disk. So does Zarr, but
        only if their paths are spelt alike."""
        a, b = self.array, other.array
        if a is b or (type(a) is type(b) and (a == b) is True):
            return True
        return (folder := _folder_of(a)) is not None and folder == _folder_of(b)

    def layout(self, placement: Placement, writing: bool) -> tuple[list[int], list[int], int]:
        """The image's shape, that of its chunks, and its type."""
        # Part of a shard can be read cheaply, but not written.
        chunks = (writing and getattr(self.array, "shards", None)) or _chunks_of(self.array)
        own = self._own(placement)
        chunk = own.spread(list(map(min, chunks, self.array.shape)))
        if own.merges:
            chunk[T] = 1
        return own.spread(self.array.shape), chunk, type_of(self.dtype)

    def read(self, placement: Placement, origin: Shape, shape: Shape) -> NDArray[Any]:
        own = self._own(placement)
        parts = [
            self._slice(key).transpose(own.order).reshape(-1, *shape[1:])
            for key in self._keys(own, origin, shape)
        ]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def write(self, placement: Placement, origin: Shape, pixels: NDArray[Any]) -> None:
        own = self._own(placement)
        keys = list(self._keys(own, origin, pixels.shape))
        parts = np.split(pixels.view(self.dtype.newbyteorder("=")), len(keys))
        for key, part in zip(keys, parts, strict=True):
            self.array[key] = own.gather(part, _shape_of(key))

    def _own(self, placement: Placement) -> Placement:
        """That of the array itself, when this view has the given one."""
        places = dict(zip(reversed(self._axes), reversed(placement.places), strict=False))
        return placement_at(tuple(places[axis] for axis in range(len(self.array.shape))))

    def _keys(self, own: Placement, origin: Shape, shape: Shape) -> Iterator[Key]:
        """One for a region, or one for each of its frames if those span several axes."""
        key = [slice(origin[place], origin[place] + shape[place]) for place in own.places]
        if not own.merges:
            yield tuple(key)
            return
        axes = [axis for axis in self._axes if axis is not None and own.places[axis] == T]
        for frame in range(origin[T], origin[T] + shape[T]):
            for axis in reversed(axes):
                frame, index = divmod(frame, self.array.shape[axis])
                key[axis] = slice(index, index + 1)
            yield tuple(key)

    def _slice(self, key: Key) -> NDArray[Any]:
        part = self.array[key]
        # On other threads, a graph with our operations would wait for the device that we hold.
        part = np.asarray(part.compute(scheduler="synchronous") if is_lazy(part) else part)
        if part.shape != _shape_of(key):
            raise ValueError(
                f"a slice of the {type(self.array).__name__} has the shape {part.shape}; "
                f"expected {_shape_of(key)}"
            )
        return np.asarray(part, self.dtype.newbyteorder("="))

    def _seen(self, whole: Any) -> Any:
        ordered = whole.transpose([axis for axis in self._axes if axis is not None])
        return ordered[tuple(None if axis is None else slice(None) for axis in self._axes)]


def _folder_of(array: Any) -> Path | None:
    root = getattr(getattr(array, "store", None), "root", None)
    return (root / array.path).resolve() if isinstance(root, Path) else None


def maps_the_same_bytes(a: Any, b: Any) -> bool:
    """Whether two arrays lie in different memory maps of one part of a file."""
    a, b = _map_of(a), _map_of(b)
    return (
        a is not None
        and b is not None
        and a is not b
        and a.offset < b.offset + b.nbytes
        and b.offset < a.offset + a.nbytes
        and Path(a.filename).resolve() == Path(b.filename).resolve()
    )


def _map_of(array: Any) -> Any:
    while isinstance(getattr(array, "base", None), np.ndarray):
        array = array.base
    return array if isinstance(array, np.memmap) and array.filename else None


def _chunks_of(array: Any) -> list[int]:
    chunks = getattr(array, "chunks", None)
    if not isinstance(chunks, tuple | list) or len(chunks) != len(array.shape):
        return [1] * len(array.shape)
    # Dask lists every chunk along each axis.
    return [max(1, int(np.max(lengths))) for lengths in chunks]


def _shape_of(key: Key) -> Shape:
    return tuple(part.stop - part.start for part in key)
