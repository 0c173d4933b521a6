"""`data.climg.gaussian(sigma=2)`, for an `xarray.DataArray`."""

from __future__ import annotations

import importlib.abc
import importlib.util
import inspect
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import Any

from climg import _core, _operations
from climg._outcome import Outcome
from climg._xarray import as_data_array, require_same_grid, with_coordinates


class Accessor:
    """climg's operations on an xarray, which give an xarray with coordinates.

    It is lazy if the data is a Dask array. Evenly spaced coordinates give the voxel size, with the
    unit in their attribute `units`, and text along the channels gives their names.
    """

    def __init__(self, array: Any) -> None:
        self._array = array


def _method(entry: _core.Entry) -> Callable[..., Any]:
    function = getattr(_operations, entry.name)
    signature = inspect.signature(function)

    def method(self: Accessor, *args: Any, **kwargs: Any) -> Any:
        if "out" in kwargs:
            raise TypeError(f"the accessor takes no out; call climg.{entry.name} to fill an array")
        arguments = signature.bind_partial(self._array, *args, **kwargs).arguments
        first, *others = (image.name for image in entry.inputs)
        kernels = {image.name for image in entry.inputs if image.is_kernel}
        image = arguments[first] = with_coordinates(self._array, arguments.pop("axes", None))
        for name in arguments.keys() & others:
            if name not in kernels:
                require_same_grid(self._array, arguments[name], name)
            arguments[name] = with_coordinates(arguments[name], None)
        for name in arguments.keys() & {p.name for p in entry.parameters if p.is_axis}:
            if isinstance(arguments[name], str) and arguments[name] in self._array.dims:
                arguments[name] = self._array.dims.index(arguments[name])
        result = function(**arguments)
        return as_data_array(result, image, self._array) if isinstance(result, Outcome) else result

    method.__name__, method.__doc__ = entry.name, function.__doc__
    parameters = [p for p in signature.parameters.values() if p.name != "out"]
    method.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return method


def _register() -> None:
    for entry in _core.registry():
        # For several arrays and for formulas, xarray has its own means.
        if entry.inputs[0].count is _core.Count.ONE and not entry.has_variables:
            setattr(Accessor, entry.name, _method(entry))
    sys.modules["xarray"].register_dataarray_accessor("climg")(Accessor)


class _Watcher(importlib.abc.MetaPathFinder):
    """Registers the accessor as soon as xarray has been imported."""

    _is_searching = False

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name != "xarray" or self._is_searching:
            return None
        self._is_searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._is_searching = False
        if spec is not None and spec.loader is not None:
            spec.loader = _Loader(spec.loader)
        return spec


class _Loader(importlib.abc.Loader):
    def __init__(self, loader: importlib.abc.Loader) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _register()


def register_with_xarray() -> None:
    """Now or when xarray is imported, since it is optional and takes half a second to load."""
    if sys.modules.get("xarray") is None:
        sys.meta_path.insert(0, _Watcher())
    else:
        _register()
