"""Shows a table of results, and saves it."""

from __future__ import annotations

from typing import Any

from magicgui import widgets
from napari.utils.notifications import show_error
from numpy.typing import NDArray
from qtpy.QtWidgets import QFileDialog, QStyledItemDelegate

from climg._tables import write_csv
from climg.napari._fields import grouped

# A widget with more would take seconds to fill.
_MOST_ROWS = 1000


class TableView:
    def __init__(self) -> None:
        self.columns: dict[str, NDArray[Any]] = {}
        self.cells = widgets.Table()
        self.cells.read_only = True
        self.cells.min_height = 220
        # magicgui's own would round the numbers again.
        self.cells.native.setItemDelegate(QStyledItemDelegate(self.cells.native))
        self.save = widgets.PushButton()
        self.save.changed.connect(self._save)
        self.widget = grouped([self.cells, self.save])

    def show(self, columns: dict[str, NDArray[Any]]) -> None:
        self.columns = columns
        rows = max(map(len, columns.values()))
        self.cells.value = {
            name: [f"{v:.6g}" if isinstance(v, float) else v for v in values[:_MOST_ROWS].tolist()]
            for name, values in columns.items()
        }
        self.cells.native.verticalHeader().hide()
        self.cells.native.resizeColumnsToContents()
        self.save.text = (
            f"Save {'all ' * (rows > _MOST_ROWS)}{rows:,} row{'s' * (rows != 1)} as CSV"
        )
        self.widget.show()

    def _save(self) -> None:
        path, _ = QFileDialog.getSaveFileName(self.save.native, "Save", "table.csv", "CSV (*.csv)")
        try:
            if path:
                write_csv(path, self.columns)
        except OSError as error:
            show_error(str(error))
