"""Runs an operation whose result's shape may depend on a table that must be measured first."""

from __future__ import annotations

from typing import Any

from climg import _core
from climg._context import Selector
from climg._job import Step
from climg._metadata import Spacing
from climg._progress import Progress, as_report, between
from climg._run import measure_named, run_named
from climg._tables import as_columns


def run_after_prelude(
    step: Step,
    images: list[Any],
    out: Any,
    axes: str | None,
    spacing: Spacing,
    device: Selector,
    progress: Progress,
) -> Any:
    """The body of a generated function, as `run_named` is. Under Dask, it measures at once."""
    name, arguments = step
    entry = _core.find_entry(name)
    prelude = entry.prelude
    if prelude is None or not arguments[prelude.flag] or arguments[prelude.parameter] is not None:
        return run_named(step, images, out, axes, spacing, device, progress)
    first = _core.find_entry(prelude.entry)
    further = [image.name for image in first.inputs[1:]]
    defaults = {parameter.name: parameter.fallback or None for parameter in entry.parameters}
    shared = {
        name: defaults.get(name) if arguments[name] is None else arguments[name]
        for name in [*further, *(parameter.name for parameter in first.parameters)]
    }
    report = as_report(progress)
    table = measure_named(
        (first.name, shared), images, axes, spacing, device, between(report, 0, 0.5)
    )
    rest = arguments | dict.fromkeys(further, 0) | {prelude.parameter: as_columns(table)}
    return run_named((name, rest), images[:1], out, axes, spacing, device, between(report, 0.5, 1))
