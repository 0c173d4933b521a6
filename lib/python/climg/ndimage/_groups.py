"""The groups of pixels that SciPy's `labels` and `index` pick out, as labels to measure."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from climg._fuse import calc
from climg._operands import as_array
from climg._operations import paint
from climg._pixels import BOOL, is_lazy
from climg._placement import Shape
from climg.ndimage._arrays import Table, measure_now
from climg.ndimage._support import as_image

MOST_LABELS = 2**32 - 1


@dataclass(frozen=True)
class Groups:
    """An image whose pixels have the number of their group, from 1 to `count`, or else 0.

    A *column* has a value for each number. That for 0 stands for any group without pixels.
    """

    shape: Shape  # The input's. The two images have 1 to 3 axes, with the pixels in the same order.
    image: Any
    numbers: Any
    count: int = 1
    listed: NDArray[np.intp] | None = (
        None  # The number for each entry of `index`, if that is a list.
    )

    @classmethod
    def of(cls, input: Any, labels: Any, index: ArrayLike | None) -> Groups:
        image = as_image(input)
        if labels is None:
            volume = _as_volume(image, image.shape)
            return cls(image.shape, volume, _evaluate("a == a or a != a", volume))
        labels = as_image(labels)
        shape = np.broadcast_shapes(image.shape, labels.shape)
        image, labels = _as_volume(image, shape), _as_volume(labels, shape)
        if index is None:
            return cls(shape, image, _evaluate("a > 0", labels))
        if np.ndim(index) == 0:
            return cls(shape, image, _evaluate("a == b", labels, b=np.asarray(index).item()))
        wanted, listed = _distinct(np.asarray(index), labels.dtype)
        return cls(shape, image, _numbered(labels, wanted), len(wanted), listed)

    @property
    def dtype(self) -> np.dtype[Any]:
        dtype: np.dtype[Any] = self.image.dtype.newbyteorder("=")
        return dtype

    def select(self, column: NDArray[Any]) -> Any:
        """What the caller asked for: one value, or one for each entry of `index`."""
        return column[1 if self.listed is None else self.listed]

    def table(self, *names: str) -> Table:
        """The library's columns of these names, with a row for each group that has pixels."""
        if self.image.size == 0:
            return dict.fromkeys(("label", *names), np.zeros(0, np.int64))
        return measure_now(self.numbers, list(names), self.image)

    def columns(self, *names: str) -> list[NDArray[Any]]:
        """The same as columns, in which a group without pixels has 0."""
        table = self.table(*names)
        return [self.column(table["label"], table[name]) for name in names]

    def column(
        self, numbers: NDArray[Any], values: NDArray[Any], others: float = 0
    ) -> NDArray[Any]:
        column = np.full(self.count + 1, others, values.dtype)
        column[numbers] = values
        return column

    def painted(self, numbers: NDArray[Any], values: NDArray[Any]) -> Any:
        """An image of the input's type, in which these groups have these values."""
        return look_up(self.numbers, numbers, values, self.dtype)

    def where(self, condition: str, **variables: Any) -> Groups:
        """Only the pixels for which an expression of the image `a` is true."""
        numbers = calc(f"where({condition}, n, 0)", a=self.image, n=self.numbers, **variables)
        return replace(self, numbers=numbers)

    def measuring(self, expression: str, **variables: Any) -> Groups:
        """The same groups, in an image that is an expression of the image `a`."""
        return replace(self, image=_evaluate(expression, self.image, **variables))

    def coordinate(self, axis: int) -> NDArray[np.int64]:
        """Each pixel's index along an axis of the input, in a form that broadcasts to the image."""
        index = np.indices(self.shape, np.int64, sparse=True)[axis]
        if len(self.shape) <= 3:
            return index
        if axis >= len(self.shape) - 2:
            return index.reshape(index.shape[-3:])
        return np.broadcast_to(index, (*self.shape[:-2], 1, 1)).reshape(-1, 1, 1)

    def places(self) -> Any:
        """An image of each pixel's index in the flattened input."""
        shape = self.image.shape
        indices = np.indices(shape, np.int64, sparse=True)
        terms = {"zyx"[i]: index * math.prod(shape[i + 1 :]) for i, index in enumerate(indices)}
        dtype = np.uint32 if self.image.size <= MOST_LABELS else np.int64
        return calc(f"where(n, {' + '.join(terms)}, 0)", n=self.numbers, type=dtype, **terms)


def look_up(labels: Any, keys: NDArray[Any], values: NDArray[Any], dtype: DTypeLike) -> Any:
    """The value for each pixel's label, or 0."""
    table = {"label": keys, "value": values}
    return paint(labels, table, column="value", type=np.uint8 if dtype == BOOL else dtype)


def _evaluate(expression: str, image: Any, **variables: Any) -> Any:
    return calc(expression, a=image, **variables) if image.size else image


def _as_volume(image: Any, shape: Shape) -> Any:
    """Broadcast, and with any further axes merged into z. For that, a resident array must leave."""
    if image.shape == shape and 1 <= len(shape) <= 3:
        return image
    whole = np.broadcast_to(image if is_lazy(image) else np.asarray(image), shape)
    merged = (math.prod(shape[:-2]), *shape[-2:]) if len(shape) > 3 else shape or (1,)
    return as_array(whole.reshape(merged))


def _distinct(index: NDArray[Any], dtype: np.dtype[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The values of an index that labels of this type can have, rising, and each entry's number."""
    if dtype.kind == "f":
        possible, values = index == index, index
    else:
        limits = np.iinfo(np.uint8 if dtype == BOOL else dtype)
        possible = (index >= limits.min) & (index <= limits.max)
        values = np.where(possible, index, 0).astype(limits.dtype)
    wanted = np.unique(values[possible])
    return wanted, np.where(possible, np.searchsorted(wanted, values) + 1, 0)


def _numbered(labels: Any, wanted: NDArray[Any]) -> Any:
    """Each pixel's place among the wanted labels, counted from 1, or else 0."""
    if labels.size == 0 or len(wanted) == 0:
        return _evaluate("a < a", labels)
    first, last = wanted[0].item(), wanted[-1].item()
    if labels.dtype.kind == "f" or last - first >= MOST_LABELS:
        search = partial(_search, wanted)
        return labels.map_blocks(search, dtype=np.uint32) if is_lazy(labels) else search(labels)
    shifted = calc(
        "uint32(where(a >= first and a <= last, a - first + 1, 0))",
        a=labels,
        first=first,
        last=last,
    )
    if last - first + 1 == len(wanted):
        return shifted
    keys = np.array([label - first + 1 for label in wanted.tolist()])
    return look_up(shifted, keys, np.arange(1, len(wanted) + 1), np.uint32)


def _search(wanted: NDArray[Any], labels: Any) -> NDArray[np.uint32]:
    """The same on the host, for labels that the library cannot take."""
    labels = np.asarray(labels)
    places = np.searchsorted(wanted, labels).clip(max=len(wanted) - 1)
    return np.where(wanted[places] == labels, places + 1, 0).astype(np.uint32)
