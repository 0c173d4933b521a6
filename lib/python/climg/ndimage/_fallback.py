"""Hands a call to SciPy where this package has no function for it, or cannot take its arguments."""

from __future__ import annotations

import functools
import importlib
import inspect
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from climg._context import Notice, warn
from climg._device_array import upload
from climg._pixels import is_lazy, is_pixel_type
from climg.ndimage._outputs import is_elsewhere, with_plain_outputs

Function = Callable[..., Any]


def with_fallback(name: str, function: Function) -> Function:
    """The public form of a function: where that raises NotImplementedError, SciPy answers."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        args, kwargs = with_plain_outputs(function, args, kwargs)
        try:
            return function(*args, **kwargs)
        except NotImplementedError as error:
            reason = f"climg.ndimage.{name}: {error}"
        return _hand_over(_scipys(name, reason), reason, args, kwargs)

    # This is where pickle must find it.
    call.__module__, call.__name__, call.__qualname__ = "climg.ndimage", name, name
    return call


def left_to_scipy(name: str) -> Function:
    """What stands for a function that this package lacks."""

    def function(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("this function has no version for a device")

    function.__doc__ = f"Calls `scipy.ndimage.{name}` on the CPU, with a `Notice`."
    return function


def _scipys(name: str, reason: str) -> Function:
    if os.environ.get("CLIMG_SCIPY_FALLBACK") == "0":
        raise NotImplementedError(f"{reason}. SciPy is not asked, as CLIMG_SCIPY_FALLBACK is 0")
    try:
        function: Function = getattr(importlib.import_module("scipy.ndimage"), name)
    except (ImportError, AttributeError):
        raise NotImplementedError(f"{reason}. Install or upgrade SciPy to have it done") from None
    return function


def _hand_over(
    function: Function, reason: str, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    args, kwargs = with_plain_outputs(function, args, kwargs)
    arrays = [value for value in (*args, *kwargs.values()) if is_elsewhere(value)]
    cost = ", with the whole arrays in main memory" if arrays else ""
    warn(f"{reason}. SciPy is used instead, on the CPU{cost}", Notice)
    result = function(*map(_on_host, args), **{k: _on_host(v) for k, v in kwargs.items()})

    # Measurements are no images, and an array that the caller gave to be filled stays theirs.
    is_measurement = "labels" in inspect.signature(function).parameters
    if not arrays or is_measurement or any(result is v for v in (*args, *kwargs.values())):
        return result
    return _of_kind(next(filter(is_lazy, arrays), arrays[0]), result)


def _on_host(value: Any) -> Any:
    return np.asarray(value) if is_elsewhere(value) else value


def _of_kind(model: Any, result: Any) -> Any:
    """The images of a result as lazy or resident arrays, so that the script can go on with them."""
    if isinstance(result, tuple):
        return tuple(_of_kind(model, part) for part in result)
    if not isinstance(result, np.ndarray) or result.ndim == 0 or result.size == 0:
        return result
    is_alike = result.shape == model.shape
    if is_lazy(model):
        import dask.array

        return dask.array.from_array(result, model.chunks if is_alike else "auto")
    if not is_pixel_type(result.dtype):
        return result
    return model._holding(result) if is_alike else upload(result, device=model.device)
