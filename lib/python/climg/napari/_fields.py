"""A widget for each kind of parameter and input that the registry has."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from magicgui import widgets
from napari.layers import Image, Labels
from qtpy.QtWidgets import QComboBox

from climg import _core

Kind = _core.Kind
Changed = Callable[[], None]

_WHOLE = (Kind.INTEGER, Kind.INTEGERS)
_NUMERIC = (*_WHOLE, Kind.NUMBER, Kind.NUMBERS, Kind.LENGTHS)
_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")


class Field:
    """`read()` gives its argument: text as on a command line, a flag, a table or None."""

    def __init__(self, widget: widgets.Widget, read: Callable[[], Any]) -> None:
        self.widget, self.read = widget, read


def field_for(parameter: _core.Parameter, start: str, layers: Any, changed: Changed) -> Field:
    field: Field
    if parameter.kind is Kind.TABLE:
        tables = layer_choice(layers, lambda layer: len(getattr(layer, "features", ())) > 0, True)
        field = Field(tables, lambda: tables.value and dict(tables.value.features.items()))
    elif parameter.kind in (Kind.FLAG, Kind.CHOICE):
        choice: Any = (
            widgets.CheckBox(value=start == "true", text="")
            if parameter.kind is Kind.FLAG
            else widgets.ComboBox(
                choices=parameter.choices, value=start or None, nullable=not parameter.fallback
            )
        )
        choice.changed.connect(changed)
        field = Field(choice, lambda: choice.value)
    elif parameter.kind in _NUMERIC:
        field = NumberField(parameter, start, changed)
    else:
        line = text_line(start, changed)
        field = Field(line, lambda: line.value.strip() or None)
    field.widget.name, field.widget.tooltip = parameter.name, parameter.help
    field.widget.label = parameter.name.replace("_", " ")
    return field


def layer_choice(layers: Any, suits: Callable[[Any], bool], optional: bool) -> widgets.ComboBox:
    def choices(_: object) -> list[tuple[str, Any]]:
        return [(layer.name, layer) for layer in layers if suits(layer)]

    return narrowed(widgets.ComboBox(choices=choices, nullable=optional))


def narrowed(choice: widgets.ComboBox) -> widgets.ComboBox:
    """A long name among its choices must not widen the whole panel."""
    policy = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
    choice.native.setSizeAdjustPolicy(policy)
    return choice


def grouped(parts: Sequence[Any], layout: str = "vertical", labels: bool = False) -> Any:
    group: Any = widgets.Container(widgets=parts, layout=layout, labels=labels)
    group.margins = (0, 0, 0, 0)
    return group


def is_image(layer: object) -> bool:
    return isinstance(layer, Image | Labels)


def text_line(start: str, changed: Changed) -> widgets.LineEdit:
    """It counts as changed only once the typing is done."""
    line = widgets.LineEdit(value=start)

    def finished() -> None:
        if line.native.isModified():
            line.native.setModified(False)
            changed()

    line.native.editingFinished.connect(finished)
    return line


class NumberField(Field):
    """Text such as "0,2,2um", and a slider that moves its last number and those equal to that."""

    def __init__(self, parameter: _core.Parameter, start: str, changed: Changed) -> None:
        self._parameter, self._changed = parameter, changed
        self.line = text_line(start, self._typed)
        self.line.min_width = self.line.max_width = 80
        self._is_whole = parameter.kind in _WHOLE
        kind = widgets.Slider if self._is_whole else widgets.FloatSlider
        self.slider: Any = kind(readout=False)
        self._follow_text()
        self.slider.changed.connect(self._moved)
        row = grouped([self.line, self.slider], layout="horizontal")
        super().__init__(row, lambda: self.line.value.strip() or None)

    def show(self, text: str) -> None:
        self.line.value = text
        self._follow_text()

    def _typed(self) -> None:
        self._follow_text()
        self._changed()

    def _follow_text(self) -> None:
        """Give the slider a range around the number, since most parameters have no upper limit."""
        self._parts = _NUMBER.split(self.line.value)
        if len(self._parts) == 1:
            self._parts = ["", "0", ""]
        value = min(max(float(self._parts[-2]), -1e8), 1e8)
        reach = 4 * abs(value) or 20
        least, most = self._parameter.range
        least = max(least, -reach) if math.isinf(least) else least
        most = most if most <= 5 * reach + 100 else max(reach, least + 1)
        number = int if self._is_whole else float
        with self.slider.changed.blocked():
            self.slider.range = number(least), number(most)
            self.slider.step = (
                1 if self._is_whole else 10 ** math.floor(math.log10(most - least) - 1.5)
            )
            self.slider.value = number(min(max(value, least), most))

    def _moved(self, value: float) -> None:
        shown = str(value) if self._is_whole else f"{float(f'{value:.3g}'):g}"
        last = self._parts[-2]
        self.line.value = "".join(shown if part == last else part for part in self._parts)
        self._changed()
