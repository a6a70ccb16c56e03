"""Errors that are the program's own fault: logged, shown with details to copy, and never the end of the work."""

import logging
import platform
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from curvefit_gui import __version__
from curvefit_gui.gui.home import home
from curvefit_gui.gui.widgets.labels import TextLabel, described


class UnexpectedErrors(QObject):
    _happened = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self.log_path = window, home() / "errors.log"
        self.dialog: ErrorDialog | None = None
        # Queued, because the error may come from a paint event or another thread.
        self._happened.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """Has the signature of `sys.excepthook`."""
        lines = traceback.format_exception(kind, error, trace)
        details = f"CurveFit {__version__}, Python {platform.python_version()}, {platform.platform()}\n{''.join(lines)}"
        with suppress(OSError):
            self.log_path.parent.mkdir(parents=True, exist_ok=True)
            log = RotatingFileHandler(self.log_path, maxBytes=10**6, backupCount=1, encoding="utf-8")
            log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log.emit(logging.makeLogRecord({"msg": details}))
            log.close()
        self._happened.emit(details)

    def _show(self, details: str) -> None:
        if self.dialog is None:
            self.dialog = ErrorDialog(self._window, str(self.log_path))
        if not self.dialog.isVisible():
            self.dialog.details.setPlainText(details)
            self.dialog.show()


class ErrorDialog(QDialog):
    def __init__(self, parent: QWidget, log_path: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Something went wrong")
        self.details = described(QPlainTextEdit(readOnly=True), "Error details", "What to include in a bug report.")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy_button = buttons.addButton("Copy details", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(self._copy)
        buttons.rejected.connect(self.reject)
        summary = f"CurveFit met an error of its own. Your work is still open, and can be saved.\nLogged in {log_path}"
        layout = QVBoxLayout(self)
        for widget in (TextLabel(summary, wrap=True), self.details, buttons):
            layout.addWidget(widget)
        self.resize(640, 360)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())
