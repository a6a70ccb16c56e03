"""The Help menu's windows."""

from importlib.resources import files

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QTextBrowser, QVBoxLayout, QWidget

from curvefit_gui import __version__
from curvefit_gui.expression import FUNCTIONS
from curvefit_gui.gui.canvas.tools import KEYS
from curvefit_gui.gui.widgets.labels import described


class Guide(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Quick guide")
        self.text = described(QTextBrowser(), "Quick guide", "The main steps, the formula language and the shortcuts.")
        guide = (files("curvefit_gui.resources") / "guide.md").read_text(encoding="utf-8")
        self.text.setMarkdown(guide.format(functions=", ".join(f"`{name}`" for name in FUNCTIONS), keys=KEYS))
        self.text.document().setDocumentMargin(14)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.text)
        layout.addWidget(buttons)
        self.resize(720, 620)


def show_about(parent: QWidget) -> None:
    QMessageBox.about(
        parent,
        "About CurveFit",
        f"<h3>CurveFit {__version__}</h3><p>Fit curves to sensor data by pointing and clicking.</p>"
        "<p>Built on Qt and PySide6 (LGPL 3), pyqtgraph, NumPy, SciPy and Polars.</p>",
    )
