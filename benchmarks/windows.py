"""A real main window for the benchmarks that need one, with its settings in a scratch folder."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter, sleep

from PySide6.QtWidgets import QApplication

from curvefit_gui.blas import one_blas_thread
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.main_window import MainWindow

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@contextmanager
def main_window() -> Iterator[tuple[MainWindow, Path]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["CURVEFIT_HOME"] = folder
        application = QApplication([])
        application.setStyle("Fusion")
        window = MainWindow()
        window.showNormal()
        window.resize(1366, 745)
        window.bench.saving.confirm_discard = window.document.may_discard = lambda: True
        application.processEvents()
        try:
            # As in `curvefit-gui`, where the setting precedes numpy.
            with one_blas_thread():
                yield window, Path(folder)
        finally:
            window.close()


def longest_stall(document: Document, *actions: Callable[[], object]) -> float:
    """The longest time for which the window could not answer, from the first action until all work has ended."""
    pending, longest = list(actions), 0.0
    while pending or document.jobs.busy:
        start = perf_counter()
        if pending:
            pending.pop(0)()
        QApplication.processEvents()
        sleep(0.002)
        longest = max(longest, perf_counter() - start - 0.002)
    return longest
