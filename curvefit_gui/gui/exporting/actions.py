"""The Export menu."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QMenu, QPlainTextEdit, QWidget

from curvefit_gui.errors import Error
from curvefit_gui.export import Format
from curvefit_gui.export.formats import EQUATION_STYLES
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.exporting import preferences
from curvefit_gui.gui.exporting.dialog import OFFERED, ExportDialog
from curvefit_gui.gui.exporting.exporter import Exporter
from curvefit_gui.gui.theme import icon
from curvefit_gui.gui.widgets.labels import tooltip_text
from curvefit_gui.lazy import lazy

_FIRST_OF_GROUP = ("curve", "python", "png")


class _ShortcutGuard(QObject):
    """On Linux a text field would keep Ctrl+E for itself, to mean "end of line"."""

    def __init__(self, keys: QKeySequence, parent: QObject) -> None:
        super().__init__(parent)
        self._keys = keys

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        asked = event.type() == QEvent.Type.ShortcutOverride
        return asked and isinstance(event, QKeyEvent) and QKeySequence(event.keyCombination()) == self._keys


class ExportActions(QObject):
    def __init__(self, document: Document, parent_widget: QWidget) -> None:
        super().__init__(parent_widget)
        self._document, self._window = document, parent_widget
        self._exporter = Exporter(document, self)
        self._exporter.failed.connect(self._show_failure)
        self.menu = QMenu("&Export", parent_widget, toolTipsVisible=True)
        self.coefficients_action = _add(self.menu, "&Coefficients (CSV)…", OFFERED[0].description, "Ctrl+E")
        self.coefficients_action.setIcon(icon("export"))
        self.coefficients_action.triggered.connect(self._export_coefficients)
        self.dialog_action = _add(
            self.menu, "&All formats and options…", "Choose a format and its options, with a preview.", "Ctrl+Shift+E"
        )
        self.dialog_action.triggered.connect(self._open_dialog)
        for position, each in enumerate(OFFERED[1:], 1):
            if each.name in _FIRST_OF_GROUP:
                self.menu.addSeparator()
            action = _add(self.menu, f"{each.label}…", each.description)
            action.setData(position)
            action.triggered.connect(self._export_chosen)
        self.menu.addSeparator()
        self.copy_menu = self.menu.addMenu("Copy e&quation")
        for style, label in EQUATION_STYLES.items():
            action = _add(self.copy_menu, label, "Copy the fitted curve, with every digit.")
            action.setData(style)
            action.triggered.connect(self._copy)
        self._shortcut_guard = _ShortcutGuard(self.coefficients_action.shortcut(), self)
        parent_widget.addActions([self.coefficients_action, self.dialog_action])
        document.opened.connect(self._enable)
        self._enable()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def _follow_focus(self, left: QWidget | None, entered: QWidget | None) -> None:
        if isinstance(entered, QLineEdit | QAbstractSpinBox | QComboBox | QPlainTextEdit):
            entered.installEventFilter(self._shortcut_guard)

    @lazy
    def dialog(self) -> ExportDialog:
        return ExportDialog(self._document, self._exporter, self._window)

    def _enable(self) -> None:
        for action in (*self.menu.actions(), *self.copy_menu.actions()):
            action.setEnabled(self._document.is_open)

    def _export_coefficients(self) -> None:
        self._export(OFFERED[0], preferences.csv_marks())

    def _export_chosen(self) -> None:
        action = self.sender()
        assert isinstance(action, QAction)
        if (chosen := OFFERED[action.data()]).options:
            self.dialog.present(chosen)
        else:
            self._export(chosen, {})

    def _export(self, chosen: Format, options: dict[str, str]) -> None:
        _finish_typing()
        if self._document.error:
            self.dialog.present(chosen)
        else:
            self._exporter.ask_and_export(self._window, chosen, options)

    def _open_dialog(self) -> None:
        _finish_typing()
        self.dialog.present()

    def _copy(self) -> None:
        action = self.sender()
        assert isinstance(action, QAction)
        _finish_typing()
        self._exporter.copy_equation(action.data())

    def _show_failure(self, chosen: Format | None, error: Error) -> None:
        self.dialog.present(chosen, error)


def _finish_typing() -> None:
    """A field takes effect when it is left, and the export should be of the model that the user sees typed."""
    if (field := QApplication.focusWidget()) is not None:
        field.clearFocus()
        field.setFocus()


def _add(menu: QMenu, text: str, tooltip: str, shortcut: str = "") -> QAction:
    action = menu.addAction(text)
    action.setToolTip(tooltip_text(tooltip))
    action.setShortcut(QKeySequence(shortcut))
    return action
