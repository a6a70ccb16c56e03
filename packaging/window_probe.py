"""Does the main job in the window of an installed CurveFit: `window_probe DATA OUT.csv`. smoke_test.py runs it."""

import sys
import time
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from curvefit_gui.gui.main_window import MainWindow
from curvefit_gui.gui.theme import icon
from curvefit_gui.model.presets import presets
from curvefit_gui.project.examples import examples


def settle(window: MainWindow) -> None:
    """Until no job runs, and none follows from the last one's result."""
    idle = 0
    while idle < 3:
        QApplication.processEvents()
        time.sleep(0.02)
        idle = 0 if window.document.jobs.busy else idle + 1


def check_resources() -> None:
    resources = files("curvefit_gui.resources")
    assert presets() and (resources / "guide.md").is_file()
    for file in (resources / "icons").iterdir():
        assert not icon(Path(file.name).stem).pixmap(32).isNull(), f"{file.name} cannot be drawn"


def check_examples(window: MainWindow) -> None:
    for example in examples():
        window.opening.open_example(example)
        settle(window)
        assert window.document.workspace.table.source.name == example.file, f"{example.title} did not open"
        assert window.document.current_fit is not None, f"{example.title}: {window.document.error}"
    for index in reversed(range(window.bench.results.count())):
        window.bench.results.setCurrentIndex(index)
        settle(window)


def do_main_job(window: MainWindow, data: Path, output: str) -> None:
    window.opening.open_path(data)
    settle(window)
    canvas = window.bench.canvas
    next(action for action in canvas.tool_actions if action.shortcut().toString() == "K").trigger()
    for x in (0.25, 0.5, 0.75):
        QTest.mouseClick(canvas.surface, Qt.MouseButton.LeftButton, pos=canvas.position_of(x))
        settle(window)
    QFileDialog.getSaveFileName = lambda *_: (output, "")
    window.bench.exports.coefficients_action.trigger()
    settle(window)


def main() -> None:
    application = QApplication(sys.argv[:1])
    window = MainWindow()
    window.show()
    settle(window)
    check_resources()
    check_examples(window)
    do_main_job(window, Path(sys.argv[1]), sys.argv[2])
    window.document.jobs.shut_down()
    window.bench.saving.close()
    application.quit()


if __name__ == "__main__":
    main()
