"""The actions that change how the fit is looked at."""

from typing import Any

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from curvefit_gui.gui.document import Document
from curvefit_gui.gui.theme import icon
from curvefit_gui.gui.widgets.labels import tooltip_text

TOGGLES = {
    "contributions": ("&Contributions", "Draw each basis function times its coefficient. They add up to the fit."),
    "bases": ("Basis &functions", "Draw each basis function as it is, without its coefficient."),
    "truncated_powers": ("&Splines as exported", "Split splines into the exported table's functions, not B-splines."),
    "ensemble": ("&Ensemble", "Draw other curves that this data could as well have given."),
    "residuals": ("&Residuals", "Plot what is left of each reading after the fit."),
    "overlay_models": ("&Other models", "Draw the other named models beside this one."),
    "legend": ("Le&gend", "Name what is drawn, and say how the band was found."),
    "log_x": ("Log &X axis", "Give each decade of X the same room."),
    "log_y": ("Log &Y axis", "Give each decade of Y the same room."),
}
BANDS = {
    "confidence": ("&Confidence band", "Where the true curve lies, at each single X."),
    "prediction": ("&Prediction band", "Where one new reading will lie."),
    "simultaneous": ("&Simultaneous band", "Where the whole true curve lies, at every X at once."),
    None: ("&No band", "Draw no band."),
}
LAYOUTS = {
    "curve": ("&Curve", "The data and the fit along one input."),
    "predicted": ("Measured against &predicted", "Points on the diagonal are predicted exactly."),
    "rows": ("Against &row order", "Measured and predicted values, in the order of the file."),
}
ALONG_INPUT_ONLY = ("contributions", "bases", "truncated_powers", "ensemble", "overlay_models", "log_x")
RANGES_RESET = {"layout": ("x_range", "y_range"), "log_x": ("x_range",), "log_y": ("y_range",)}


class ViewActions(QActionGroup):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setExclusive(False)
        self.document = document
        self.toggles = {field: self._add(field, True, *words) for field, words in TOGGLES.items()}
        self.band_menu = self._menu("&Band", "band", BANDS, parent)
        self.layout_menu = self._menu("&Plot", "layout", LAYOUTS, parent)
        self.reference = QAction("Reference c&urve…", parent)
        self.reference.setToolTip(tooltip_text("Type a curve to compare with, such as a datasheet's."))
        self.reset = QAction(icon("reset"), "Reset &view", parent)
        self.reset.setShortcut(QKeySequence("Ctrl+0"))
        self.reset.setToolTip(tooltip_text("Show all the data again (Ctrl+0)."))
        self.reset.triggered.connect(self._reset)
        self.triggered.connect(self._apply)
        document.view_changed.connect(self._mirror)
        self._mirror()

    @property
    def for_menu(self) -> list[QAction]:
        return [self.layout_menu.menuAction(), self.band_menu.menuAction(), *self.toggles.values(), self.reference]

    def _add(self, field: str, value: object, text: str, tooltip: str) -> QAction:
        action = self.addAction(text)
        action.setCheckable(True)
        action.setData((field, value))
        action.setToolTip(tooltip_text(tooltip))
        return action

    def _menu(self, title: str, field: str, choices: dict[Any, tuple[str, str]], parent: QWidget) -> QMenu:
        menu = QMenu(title, parent, toolTipsVisible=True)
        menu.addActions([self._add(field, value, *words) for value, words in choices.items()])
        return menu

    def _apply(self, action: QAction) -> None:
        field, value = action.data()
        changes = {field: action.isChecked() if field in TOGGLES else value}
        self.document.set_view(**changes, **dict.fromkeys(RANGES_RESET.get(field, ())))
        self._mirror()

    def _reset(self) -> None:
        self.document.set_view(x_range=None, y_range=None)

    def _mirror(self) -> None:
        view, is_open = self.document.view, self.document.is_open
        along_input = is_open and view.layout == "curve"
        for action in self.actions():
            field, value = action.data()
            action.setChecked(getattr(view, field) == value)
            action.setEnabled(along_input if field in (*ALONG_INPUT_ONLY, "band") else is_open)
        self.reference.setEnabled(along_input)
        self.reset.setEnabled(is_open)
