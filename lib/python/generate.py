"""Write the package's function for each operation of the registry, and their stubs.

Usage: generate.py FOLDER, which holds the module _core. The build runs this.
"""

import ast
import sys
import textwrap
from pathlib import Path

sys.path.insert(0, sys.argv[1])
import _core

# It takes any number of images, so the package has its own.
HANDWRITTEN = {"calc"}

ANNOTATIONS = {
    _core.Kind.FLAG: "bool",
    _core.Kind.INTEGER: "int",
    _core.Kind.NUMBER: "float",
    _core.Kind.INTEGERS: "int | Sequence[int]",
    _core.Kind.NUMBERS: "float | Sequence[float]",
    _core.Kind.LENGTHS: "float | str | Sequence[float | str]",
    _core.Kind.MATRIX: "ArrayLike",
    _core.Kind.MASK: "ArrayLike",
    _core.Kind.TEXT: "str",
}

SHARED = {
    "out": (
        "NDArray[Any] | None",
        "Receives the result, whose shape and type it must have. It may be the input.",
    ),
    "axes": (
        "str | None",
        'A letter of "TCZYX" for each axis, such as "TYX". By default an xarray\'s dimension names '
        "decide, or else the last three axes are spatial.",
    ),
    "spacing": ("Spacing", 'The voxel size along z, y and x, such as "0.3,0.1,0.1um".'),
    "device": ("Selector", "Where to run, instead of the selected device."),
}

PREAMBLE = '''\
"""The operations. Generated from the library's registry."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, overload

from numpy.typing import ArrayLike, DTypeLike, NDArray

from climg._context import Selector
from climg._dimensions import as_footprint
from climg._job import Spacing
from climg._resident import DeviceArray
from climg._run import Lazy, LazyT, run_named

__all__ = {names}
'''


def default(parameter: _core.Parameter) -> object:
    if not parameter.fallback:
        return None
    if parameter.kind is _core.Kind.FLAG:
        return parameter.fallback == "true"
    try:
        return ast.literal_eval(parameter.fallback)
    except (SyntaxError, ValueError):
        return parameter.fallback


def annotation(parameter: _core.Parameter) -> str:
    if parameter.name == "type":
        return "DTypeLike"
    if parameter.kind is _core.Kind.CHOICE:
        return f"Literal{parameter.choices}"
    return ANNOTATIONS[parameter.kind]


def declare(parameter: _core.Parameter) -> str:
    declaration = f"{parameter.name}: {annotation(parameter)}"
    if parameter.required:
        return declaration
    value = default(parameter)
    return f"{declaration} | None = None" if value is None else f"{declaration} = {value!r}"


def signature(entry: _core.Entry, image: str, result: str) -> str:
    """The first parameter may be given by position. The order of the others is free to change."""
    own = [declare(parameter) for parameter in entry.parameters]
    shared = [f"{name}: {kind} = None" for name, (kind, _) in SHARED.items()]
    lines = "".join(
        f"    {line},\n" for line in [f"image: {image}", *own[:1], "*", *own[1:], *shared]
    )
    return f"def {entry.name}(\n{lines}) -> {result}:\n"


def docstring(entry: _core.Entry) -> str:
    helps = {"image": "A NumPy array, a `DeviceArray` or a Dask array. The result is of its kind."}
    for parameter in entry.parameters:
        choices = f" One of {', '.join(map(repr, parameter.choices))}." if parameter.choices else ""
        helps[parameter.name] = (
            f"{parameter.help[:1].upper()}{parameter.help[1:].rstrip('.')}.{choices}"
        )
    helps |= {name: text for name, (_, text) in SHARED.items()}
    lines = [*textwrap.wrap(entry.summary, 88), "", "Parameters", "----------"]
    for name, text in helps.items():
        lines += [name, *textwrap.wrap(text, 88, initial_indent="    ", subsequent_indent="    ")]
    body = "\n".join(lines).replace("\\", "\\\\")
    return textwrap.indent(f'"""{body}\n"""\n', "    ")


def argument(parameter: _core.Parameter) -> str:
    name = parameter.name
    if parameter.kind is _core.Kind.MASK:
        return f"None if {name} is None else as_footprint({name})"
    return name


def function(entry: _core.Entry) -> str:
    arguments = "".join(f"        {p.name!r}: {argument(p)},\n" for p in entry.parameters)
    return (
        signature(entry, "ArrayLike | DeviceArray | Lazy", "Any")
        + docstring(entry)
        + f"    arguments = {{\n{arguments}    }}\n"
        + f"    return run_named({entry.name!r}, arguments, image, {', '.join(SHARED)})\n"
    )


def stub(entry: _core.Entry) -> str:
    kinds = {"DeviceArray": "DeviceArray", "LazyT": "LazyT", "ArrayLike": "NDArray[Any]"}
    return "".join(
        f"@overload\n{signature(entry, image, result)}{docstring(entry)}"
        for image, result in kinds.items()
    )


def main(folder: Path) -> None:
    entries = [entry for entry in _core.registry() if entry.name not in HANDWRITTEN]
    preamble = PREAMBLE.format(names=[entry.name for entry in entries])
    (folder / "_operations.py").write_text(
        "\n\n".join([preamble, *map(function, entries)]), "utf-8"
    )
    stubs = ['# mypy: disable-error-code="overload-overlap"', preamble, *map(stub, entries)]
    (folder / "_operations.pyi").write_text("\n".join(stubs), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
