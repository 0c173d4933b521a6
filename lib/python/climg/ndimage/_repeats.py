"""Remembers what SciPy's arguments came to, since working that out takes longer than a kernel."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple, ParamSpec

import numpy as np
from numpy.typing import NDArray

from climg import _context
from climg._device_array import DeviceArray
from climg._job import Job
from climg._run import run

Arguments = ParamSpec("Arguments")

_MOST_JOBS = 256
_LARGEST_ARGUMENT = 1 << 16  # In bytes.
_PLAIN = {bool, int, float, str, type(None)}
_IMAGES = {np.ndarray, DeviceArray}


class _NotRepeatableError(Exception):
    pass


class _Run(NamedTuple):
    job: Job
    image: Any
    result: Any


_jobs: dict[object, Job] = {}
# What the current call has done. None stands for something that running a job would not repeat.
_deeds: ContextVar[list[_Run | None]] = ContextVar("deeds")


def compute(job: Job, image: Any, out: NDArray[Any] | None = None) -> Any:
    result = run_on_all(job, [image], out)
    _deeds.get([]).append(_Run(job, image, result) if out is None else None)
    return result


def warn(message: str) -> None:
    _deeds.get([]).append(None)
    _context.warn(message)


def run_on_all(job: Job, images: list[Any], out: NDArray[Any] | None = None) -> Any:
    result = run(job, images, out)
    return np.ascontiguousarray(result) if out is None and type(result) is np.ndarray else result


def _frozen(value: Any) -> object:
    """Equal only for arguments that mean the same, so not for 1 and 1.0, or for 0.0 and -0.0."""
    kind = type(value)
    if kind in _PLAIN:
        return repr(value)
    if kind is tuple or kind is list:
        return tuple(map(_frozen, value))
    is_array = kind is np.ndarray or isinstance(value, np.generic)
    if is_array and value.nbytes <= _LARGEST_ARGUMENT and not value.dtype.hasobject:
        return kind, value.dtype, value.shape, value.tobytes()
    if isinstance(value, type | np.dtype):
        return kind, value
    raise _NotRepeatableError


def _key(function: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> object:
    if not args or type(image := args[0]) not in _IMAGES:
        return None
    try:
        given = map(_frozen, (*args[1:], *kwargs.values()))
        return function, type(image), image.shape, image.dtype, tuple(kwargs), *given
    except _NotRepeatableError:
        return None


def repeatable(function: Callable[Arguments, Any]) -> Callable[Arguments, Any]:
    """If all that a call did was to run one job on its input, the same call only runs that job."""

    @functools.wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Any:
        key = _key(function, args, kwargs)
        if key is None:
            return function(*args, **kwargs)
        image = args[0]
        if (job := _jobs.get(key)) is not None:
            return run_on_all(job, [image])

        deeds: list[_Run | None] = []
        token = _deeds.set(deeds)
        try:
            result = function(*args, **kwargs)
        finally:
            _deeds.reset(token)
        only = deeds[0] if len(deeds) == 1 else None
        if only is not None and only.image is image and only.result is result:
            if len(_jobs) >= _MOST_JOBS:
                _jobs.clear()
            # The caller may go on to change a footprint.
            _jobs[key] = only.job._replace(steps=copy.deepcopy(only.job.steps))
        return result

    return call
