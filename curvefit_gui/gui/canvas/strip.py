"""The slim row above the plot: the commonest toggles, a hint, and what is under the cursor."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLayout, QSizePolicy, QToolButton, QWidget

from curvefit_gui.gui.canvas.view_actions import BANDS, ViewActions
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.labels import described


class Status(QWidget):
    """Painted, not labels: their text changes with every move of the mouse, and must cause no new layout."""

    def __init__(self) -> None:
        super().__init__()
        self.hint = self.reading = ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def set_hint(self, text: str) -> None:
        if text != self.hint:
            self.hint = text
            self.setAccessibleName(text)
            self.update()

    def set_reading(self, text: str) -> None:
        self.reading = text
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area, metrics = self.rect().adjusted(8, 0, -8, 0), self.fontMetrics()
        room = area.width() - (metrics.horizontalAdvance(self.reading) + 12 if self.reading else 0)
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.colours.muted))
            hint = metrics.elidedText(self.hint, Qt.TextElideMode.ElideRight, room)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, hint)
            painter.setPen(QColor(theme.colours.text))
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, self.reading)


class Strip(QWidget):
    def __init__(self, actions: ViewActions) -> None:
        super().__init__()
        self._document, self.status = actions.document, Status()
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 2, 0, 2)
        row.setSpacing(2)
        row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.band = described(QToolButton(autoRaise=True), "Band", "Choose which band is drawn around the curve.")
        self.band.setMenu(actions.band_menu)
        self.layout_choice = described(QToolButton(autoRaise=True), "Plot", "Choose what the data is plotted against.")
        self.layout_choice.setText("Plot  ")
        self.layout_choice.setMenu(actions.layout_menu)
        for button in (self.layout_choice, self.band):
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
            row.addWidget(button)
        self.toggles = {field: QToolButton(autoRaise=True) for field in ("contributions", "ensemble", "residuals")}
        for field, button in self.toggles.items():
            button.setDefaultAction(actions.toggles[field])
            button.setAccessibleName(button.text())
            row.addWidget(button)
        row.addWidget(self.status, 1)
        self._document.view_changed.connect(self._mirror)
        self._document.fit_changed.connect(self._mirror)
        self._mirror()

    def _mirror(self) -> None:
        view, fit = self._document.view, self._document.fit
        self.setEnabled(self._document.is_open)
        self.band.setText(BANDS[view.band][0].replace("&", "") + "  ")
        self.band.setEnabled(view.layout == "curve")
        # With one input the curve says it all, and the other layouts stay in the menus.
        self.layout_choice.setVisible(view.layout != "curve" or (fit is not None and len(fit.model.inputs) > 1))
