"""The argument `progress`."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, Protocol

Report = Callable[[float], object]


class Bar(Protocol):
    """A progress bar of tqdm's, or one like it."""

    def update(self, n: Any) -> object: ...


Progress = Report | Bar | Callable[..., Bar] | None


def is_progress(value: object) -> bool:
    """Tells it from the arrays and numbers that a formula may also call `progress`."""
    return callable(value) or (hasattr(value, "update") and hasattr(value, "total"))


def as_report(progress: Any) -> Report | None:
    """A function of the fraction done, from such a function, a bar, or a class of bars."""
    if progress is None:
        return None
    kind = progress.func if isinstance(progress, functools.partial) else progress
    if isinstance(kind, type):
        return _filling(progress(total=100), closes=True)
    if hasattr(progress, "update"):
        return _filling(progress, closes=False)
    if not callable(progress):
        raise TypeError(
            f"progress is {progress!r}; expected a function of the fraction done, or tqdm"
        )
    report: Report = progress
    return report


def between(report: Report | None, first: float, last: float) -> Report | None:
    """For the part of the work that lies between these fractions."""
    return report and (lambda done: report(last - (1 - done) * (last - first)))


def _filling(bar: Any, closes: bool) -> Report:
    if not getattr(bar, "total", None):
        bar.total = 100
    shown = 0

    def report(done: float) -> None:
        nonlocal shown
        if (reached := int(done * bar.total)) > shown:
            bar.update(reached - shown)
            shown = reached
        if done == 1 and closes:
            bar.close()

    return report
