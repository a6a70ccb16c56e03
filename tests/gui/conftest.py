import gc

import pytest
from PySide6.QtWidgets import QApplication

from curvefit_gui.gui.document import Document
from curvefit_gui.gui.theme import theme


@pytest.fixture(autouse=True)
def private_settings(tmp_path, monkeypatch, qapp):
    """Keep settings, logs and recovery files out of the real home folder, and collect on this thread afterwards."""
    monkeypatch.setenv("CURVEFIT_HOME", str(tmp_path / "home"))
    yield
    gc.collect(1)


@pytest.fixture
def document(qtbot):
    document = Document()
    yield document
    document.jobs.shut_down()


@pytest.fixture
def window(qtbot):
    """The whole window at 1366×768, assembled and with nothing open."""
    from curvefit_gui.gui.main_window import MainWindow

    QApplication.setStyle("Fusion")
    window = MainWindow()
    with qtbot.waitSignal(window.assembled):
        window.showNormal()
        window.resize(1366, 745)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    yield window
    window.document.undo_stack.setClean()
    window.document.may_discard = window.bench.saving.confirm_discard = lambda: True
    window.close()
    window.deleteLater()
    theme.choose("system")
