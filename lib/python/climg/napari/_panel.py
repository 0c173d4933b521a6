"""The plugin's widget: a choice of operation, its form, and what becomes of its results."""

from __future__ import annotations

import functools
import time
from collections.abc import Hashable
from typing import Any

import napari
from magicgui import widgets
from napari.layers import Labels
from napari.utils.notifications import show_error
from qtpy.QtCore import QEvent, Qt
from qtpy.QtWidgets import QScrollArea

from climg import _core
from climg._outcome import Outcome
from climg.napari._fields import grouped, narrowed, text_line
from climg.napari._form import Form, Request
from climg.napari._layers import as_features, as_layer, update
from climg.napari._table import TableView
from climg.napari._worker import Cancelled, Task, Worker


class Panel(QScrollArea):
    def __init__(self, napari_viewer: napari.Viewer) -> None:
        super().__init__()
        self._layers = napari_viewer.layers
        self._forms: dict[str, Form] = {}
        # For the ID of an input and an operation, the ID of the layer that holds its result.
        self._results: dict[tuple[Hashable, str], Hashable] = {}
        self._typed_axes: dict[Hashable, str] = {}  # For the ID of a layer.
        self._is_failing = False

        names = [(f"{e.family}: {e.name.replace('_', ' ')}", e.name) for e in _core.registry()]
        self.operation = narrowed(widgets.ComboBox(choices=names))
        self.summary, self.status = _paragraph(), _paragraph()
        self._slot = grouped([])
        self.axes = text_line("", self._on_axes)
        self.axes.native.setPlaceholderText("This layer's axes, such as TYX (optional)")
        self.live = widgets.CheckBox(value=True, text="Update as values change")
        self.run_button = widgets.PushButton(text="Run")
        self.cancel_button = widgets.PushButton(text="Cancel", enabled=False)
        self.progress = widgets.ProgressBar(max=100)
        self.table = TableView()
        buttons = grouped([self.run_button, self.cancel_button], layout="horizontal")
        parts = [self.operation, self.summary, self._slot, self.axes, self.live, buttons]
        parts += [self.progress, self.status, self.table.widget]
        self._column: Any = widgets.Container(widgets=parts, labels=False)
        self._column.native.layout().addStretch()
        self.table.widget.hide()
        self.setWidget(self._column.native)
        self.setWidgetResizable(True)
        self.setMinimumWidth(360)

        self._show_progress(None)
        self.worker = Worker(self, self._show_progress)
        self.operation.changed.connect(self._show_form)
        self.run_button.changed.connect(self.run)
        self.cancel_button.changed.connect(self.worker.cancel)
        self._show_form()

    @property
    def form(self) -> Form:
        return self._forms[self.operation.value]

    def reset_choices(self, *_: object) -> None:
        """napari calls this when its layers change."""
        self._slot.reset_choices()

    def changeEvent(self, event: QEvent | None) -> None:
        """napari does not destroy a widget that is closed, but only takes it out of its dock."""
        super().changeEvent(event)
        if event and event.type() == QEvent.Type.ParentChange and self.parent() is None:
            self.worker.cancel()

    def run(self) -> None:
        self.status.value, self._is_failing = "", False
        self._submit()

    def _show_form(self) -> None:
        entry = _core.find_entry(self.operation.value)
        if entry.name not in self._forms:
            self._forms[entry.name] = Form(entry, self._layers, self._on_change)
            self._slot.append(self.form.widget)
            self.form.first_input.changed.connect(self._show_axes)
        for form in self._forms.values():
            form.widget.visible = form is self.form
        self.summary.value, self._is_failing = entry.summary, False
        self._show_axes()

    def _show_axes(self) -> None:
        layer = self.form.first_input.value
        self.axes.value = self._typed_axes.get(layer and layer.unique_id, "")

    def _on_axes(self) -> None:
        if layer := self.form.first_input.value:
            self._typed_axes[layer.unique_id] = self.axes.value
        self._on_change()

    def _on_change(self) -> None:
        if self.live.value:
            self._submit()

    def _submit(self) -> None:
        try:
            request = self.form.request(self.axes.value.strip())
        except Exception as error:
            self._fail(error)
        else:
            finish = functools.partial(self._finish, request, time.monotonic())
            self.worker.submit(Task(request.compute, finish))

    def _finish(self, request: Request, started: float, result: Any) -> None:
        try:
            if isinstance(result, Exception):
                raise result
            if isinstance(result, Outcome):
                self._show_image(request, result)
            else:
                self.table.show(result)
                if isinstance(labels := request.sources[0].layer, Labels) and "label" in result:
                    labels.features = as_features(result)
            self.status.value = f"Done in {time.monotonic() - started:.2f} s."
            self._is_failing = False
        except Cancelled:
            self.status.value = "" if self.worker.is_busy else "Cancelled."
        except Exception as error:
            self._fail(error)

    def _show_image(self, request: Request, outcome: Outcome) -> None:
        source, operation = request.sources[0], request.entry.name
        kind = request.kind_of_layer(outcome.array)
        layer = as_layer(outcome, source, kind, f"{source.layer.name} {operation}")
        key = source.layer.unique_id, operation
        earlier = [one for one in self._layers if one.unique_id == self._results.get(key)]
        if not (earlier and update(earlier[0], layer)):
            self._results[key] = layer.unique_id
            self._layers.append(layer)

    def _show_progress(self, done: float | None) -> None:
        self.cancel_button.enabled = done is not None
        if done is None:
            self.progress.native.reset()
        else:
            self.progress.value = round(100 * done)

    def _fail(self, error: Exception) -> None:
        """A slider that moves through wrong values gives one notification, and not dozens."""
        self.status.value = str(error) or type(error).__name__
        if not self._is_failing:
            show_error(self.status.value)
        self._is_failing = True


def _paragraph() -> widgets.Label:
    label = widgets.Label()
    label.native.setWordWrap(True)
    label.native.setTextFormat(Qt.TextFormat.PlainText)
    return label
