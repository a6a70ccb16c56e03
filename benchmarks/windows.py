"""A real main window for the benchmarks that need one, with its settings in a scratch folder."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtWidgets import QApplication

from curvefit_gui.gui.main_window import MainWindow

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@contextmanager
def main_window() -> Iterator[tuple[MainWindow, Path]]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CURVEFIT_HOME"] = folder
        application = QApplication([])
        application.setStyle("Fusion")
        window = MainWindow()
        window.showNormal()
        window.resize(1366, 745)
        window.bench.saving.confirm_discard = window.document.may_discard = lambda: True
        application.processEvents()
        try:
            yield window, Path(folder)
        finally:
            window.close()
