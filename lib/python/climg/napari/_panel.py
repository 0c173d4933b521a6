"""The plugin's widget: a choice of operation, its form, and what becomes of its results."""

# The annotation of `viewer` is how napari knows to pass one, so it must not be deferred.
import functools
import time
import weakref
from typing import Any

import napari
from magicgui import widgets
from napari.layers import Labels, Layer
from napari.utils.notifications import show_error
from qtpy.QtCore import Qt

from climg import _core
from climg._outcome import Outcome
from climg.napari._fields import text_line
from climg.napari._form import Form, Request
from climg.napari._layers import as_features, as_layer, update
from climg.napari._table import TableView
from climg.napari._worker import Cancelled, Task, Worker


class Panel(widgets.Container[Any]):
    def __init__(self, viewer: napari.Viewer) -> None:
        super().__init__(labels=False, scrollable=True)
        self._layers = viewer.layers
        self._forms: dict[str, Form] = {}
        # For each input, the layer that each operation has made of it.
        self._results: weakref.WeakKeyDictionary[Layer, dict[str, weakref.ref[Layer]]]
        self._results = weakref.WeakKeyDictionary()

        names = [(f"{e.family}: {e.name.replace('_', ' ')}", e.name) for e in _core.registry()]
        self.operation = widgets.ComboBox(choices=names)
        self.summary, self.status = _paragraph(), _paragraph()
        self._slot: Any = widgets.Container(labels=False)
        self._slot.margins = (0, 0, 0, 0)
        self.axes = text_line("", self._on_change)
        self.axes.native.setPlaceholderText("Axes such as TYX, if the layer's labels do not say")
        self.live = widgets.CheckBox(value=True, text="Update as values change")
        self.run_button = widgets.PushButton(text="Run")
        self.cancel_button = widgets.PushButton(text="Cancel", enabled=False)
        self.progress = widgets.ProgressBar(max=100)
        self.table = TableView(self._fail)
        buttons: Any = widgets.Container(
            widgets=[self.run_button, self.cancel_button], layout="horizontal", labels=False
        )
        buttons.margins = (0, 0, 0, 0)
        self.extend([self.operation, self.summary, self._slot, self.axes, self.live, buttons])
        self.extend([self.progress, self.status, self.table.widget])
        self.table.widget.hide()
        self.native.layout().addStretch()
        self.root_native_widget.setMinimumWidth(340)

        self.worker = Worker(self.native, self._show_progress)
        self.operation.changed.connect(self._show_form)
        self.run_button.changed.connect(self.run)
        self.cancel_button.changed.connect(self.worker.cancel)
        self._show_form()

    @property
    def form(self) -> Form:
        return self._forms[self.operation.value]

    def run(self) -> None:
        self.status.value = ""
        self._submit()

    def _show_form(self) -> None:
        entry = _core.find_entry(self.operation.value)
        if entry.name not in self._forms:
            self._forms[entry.name] = Form(entry, self._layers, self._on_change)
            self._slot.append(self.form.widget)
        for form in self._forms.values():
            form.widget.visible = form is self.form
        self.summary.value = entry.summary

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
        except Cancelled:
            self.status.value = "" if self.worker.is_busy else "Cancelled."
        except Exception as error:
            self._fail(error)

    def _show_image(self, request: Request, outcome: Outcome) -> None:
        source, operation = request.sources[0], request.entry.name
        kind = request.kind_of_layer(outcome.array)
        layer = as_layer(outcome, source, kind, f"{source.layer.name} {operation}")
        made = self._results.setdefault(source.layer, {})
        earlier = made[operation]() if operation in made else None
        if earlier is None or earlier not in self._layers or not update(earlier, layer):
            made[operation] = weakref.ref(layer)
            self._layers.append(layer)

    def _show_progress(self, done: float | None) -> None:
        self.cancel_button.enabled = done is not None
        self.progress.value = round(100 * (done or 0))

    def _fail(self, error: Exception) -> None:
        """A slider that moves through wrong values gives one notification, and not dozens."""
        message = f"{self.operation.value}: {str(error) or type(error).__name__}"
        if not self.status.value.startswith(f"{self.operation.value}: "):
            show_error(message)
        self.status.value = message


def _paragraph() -> widgets.Label:
    label = widgets.Label()
    label.native.setWordWrap(True)
    label.native.setTextFormat(Qt.TextFormat.PlainText)
    return label
