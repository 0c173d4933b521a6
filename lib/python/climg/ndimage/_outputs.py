"""Arrays that are given to be filled, but are not NumPy's."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from climg._context import Notice, warn
from climg._device_array import DeviceArray
from climg._pixels import is_lazy


def is_elsewhere(value: object) -> bool:
    return isinstance(value, DeviceArray) or is_lazy(value)


def with_plain_outputs(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The arguments of a call, in which each output is a NumPy array, a type or None."""
    for name, i in _places(function):
        if name in kwargs:
            kwargs = kwargs | {name: _plain(name, kwargs[name])}
        elif i < len(args):
            args = (*args[:i], _plain(name, args[i]), *args[i + 1 :])
    return args, kwargs


@functools.cache
def _places(function: Callable[..., Any]) -> list[tuple[str, int]]:
    names = inspect.signature(function).parameters
    return [(name, i) for i, name in enumerate(names) if name in ("output", "distances", "indices")]


def _plain(name: str, output: Any) -> Any:
    if isinstance(output, type | np.ndarray) or not hasattr(output, "__array__"):
        return output
    if not is_elsewhere(output):
        return np.asarray(output)
    warn(
        f"a resident or Dask array cannot be filled, so the one given as {name} stays as it is; "
        "use the array that the call returns",
        Notice,
    )
    return output.dtype if name == "output" else None
