"""These tests need a screen: `xvfb-run pytest tests/napari`."""

import time
from pathlib import Path

import napari
import pytest
from napari.qt import get_qapp
from napari.utils.notifications import notification_manager

NUCLEI = Path(__file__).parents[2] / "data" / "synthetic-nuclei.tif"


@pytest.fixture(scope="session")
def window(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NAPARI_CONFIG", str(tmp_path_factory.mktemp("napari") / "settings.yaml"))
        viewer = napari.Viewer()
        yield viewer
        viewer.close()


@pytest.fixture
def viewer(window):
    yield window
    window.layers.clear()


@pytest.fixture
def notifications():
    notification_manager.records.clear()
    return notification_manager.records


class User:
    """Works the plugin's widget, as napari finds it through its manifest."""

    def __init__(self, viewer):
        self.dock, self.panel = viewer.window.add_plugin_dock_widget("climg", "Operations")
        self.panel.live.value = False

    def choose(self, operation, *layers, **values):
        self.panel.operation.value = operation
        for (_, choice), layer in zip(self.panel.form.inputs, layers, strict=False):
            choice.value = layer
        for name, value in values.items():
            field = self.panel.form.fields[name]
            if hasattr(field, "line"):
                self.type(field.line, value)
            else:
                field.widget.value = value

    def type(self, line, text):
        line.value = text
        line.native.setModified(True)
        line.native.editingFinished.emit()

    def run(self, operation, *layers, **values):
        self.choose(operation, *layers, **values)
        self.panel.run_button.native.click()
        self.wait()

    def wait(self, until=None):
        deadline = time.monotonic() + 60
        while not (until() if until else not self.panel.worker.is_busy):
            assert time.monotonic() < deadline
            get_qapp().processEvents()
            time.sleep(0.005)


@pytest.fixture
def user(viewer):
    user = User(viewer)
    yield user
    if user.panel:
        viewer.window.remove_dock_widget(user.dock)


@pytest.fixture
def nuclei(viewer):
    """The layers DAPI and GFP."""
    return viewer.open(NUCLEI, plugin="climg")
