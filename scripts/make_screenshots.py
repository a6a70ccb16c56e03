"""`python -m scripts.make_screenshots [FOLDER]`: the pictures in the docs, from the real window on the examples."""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from curvefit_gui.gui.main_window import MainWindow
from curvefit_gui.gui.theme import theme
from curvefit_gui.project.examples import examples

# Each picture's name, example, theme and result tab.
PICTURES = [
    ("window", "Drop test", "light", "Coefficients"),
    ("ensemble", "Two clusters", "light", "Coefficients"),
    ("peaks", "Overlapping peaks", "dark", "Coefficients"),
    ("thermistor", "Thermistor", "light", "Statistics"),
    ("effects", "Gas sensor, four inputs", "light", "Effects"),
]


def settle(window):
    QTest.qWait(200)
    while window.document.jobs.busy:
        QTest.qWait(200)


def show(window, title, colours, tab):
    theme.choose(colours)
    window.opening.open_example(next(example for example in examples() if example.title == title))
    settle(window)
    tabs = window.bench.results
    tabs.setCurrentIndex(next(index for index in range(tabs.count()) if tabs.tabText(index).startswith(tab)))
    settle(window)


def open_window():
    application = QApplication([])
    application.setStyle("Fusion")
    window = MainWindow()
    window.showNormal()
    window.resize(1440, 880)
    settle(window)
    return window


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    window = open_window()
    for name, *scene in PICTURES:
        show(window, *scene)
        window.grab().save(str(folder / f"{name}.png"))
    show(window, "Drift and daily cycle", "light", "Coefficients")
    importing = window.bench.data.importing
    importing.show_settings()
    importing.dialog.resize(1100, 420)
    settle(window)
    importing.dialog.grab().save(str(folder / "import.png"))
    window.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as os.environ["CURVEFIT_HOME"]:
        main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent / "docs" / "images")
