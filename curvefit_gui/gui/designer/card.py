"""One term in the dock: its colour, switch and remove button, above its editor."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QVBoxLayout, QWidget

from curvefit_gui.gui.designer.form import Form
from curvefit_gui.gui.designer.terms import EDITORS
from curvefit_gui.gui.designer.terms.editor import TermEditor
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.controls import Check
from curvefit_gui.gui.widgets.labels import TextLabel
from curvefit_gui.model import Term
from curvefit_gui.palette import term_colour

STRIPE_WIDTH = 4
CORNER = 5


class _Header(Form):
    def __init__(self, document: Document, position: int, kind: type[Term]) -> None:
        super().__init__(document)
        self.position, self.expanded = position, True
        self.switch = self.control(
            Check(kind.title),
            self._set_enabled,
            f"Use term {position + 1}, {kind.title}",
            f"{EDITORS[kind].purpose}\nClear the box to see the fit without this term.",
        )
        font = self.switch.font()
        font.setWeight(font.Weight.DemiBold)
        self.switch.setFont(font)
        self.summary = TextLabel(tone="muted")
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.summary.setMinimumWidth(1)
        self.fold = self.button("Show or hide the settings", self._fold, "Show or hide this term's settings.", "add")
        self.remove = self.button("Remove the term", self._remove, "Remove this term from the model.", "remove")
        self.add_row(None, self.switch, self.summary, self.fold, self.remove, stretch=self.summary)

    @property
    def term(self) -> Term:
        return self.document.model.terms[self.position]

    def _fold(self) -> None:
        self.expanded = not self.expanded

    def _set_enabled(self, enabled: bool) -> None:
        model = self.document.model.with_term(self.position, replace(self.term, enabled=enabled))
        self.document.set_model(model, f"Switch a term {'on' if enabled else 'off'}")

    def _remove(self) -> None:
        self.document.set_model(self.document.model.with_term(self.position, None), "Remove a term")


class TermCard(QFrame):
    """The editor is built when the card is first unfolded, so a model of very many terms opens at once."""

    def __init__(self, document: Document, position: int, kind: type[Term], expanded: bool) -> None:
        super().__init__()
        self.document, self.position, self.kind = document, position, kind
        self.editor: TermEditor[Any] | None = None
        self.header = _Header(document, position, kind)
        self.header.expanded = expanded
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(STRIPE_WIDTH + 6, 3, 5, 5)
        self._layout.setSpacing(2)
        self._layout.addWidget(self.header)

    @property
    def controls(self) -> list[QWidget]:
        return [*self.header.controls, *(self.editor.controls if self.editor else ())]

    def retire(self) -> None:
        for form in (self.header, self.editor):
            if form is not None:
                form.retired = True
        self.hide()
        self.deleteLater()

    def refresh(self) -> None:
        header, term = self.header, self.header.term
        unfolded = header.expanded and term.enabled
        header.switch.show_value(term.enabled)
        header.fold.setArrowType(Qt.ArrowType.DownArrow if unfolded else Qt.ArrowType.RightArrow)
        header.fold.setEnabled(term.enabled)
        header.summary.setText("" if unfolded else term.text[:60])
        header.refresh()
        if unfolded and self.editor is None:
            self.editor = EDITORS[self.kind](self.document, self.position)
            self._layout.addWidget(self.editor)
        if self.editor is not None:
            if unfolded:
                self.editor.refresh()
            self.editor.setVisible(unfolded)

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        colour = QColor(term_colour(self.position))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.colours.border))
            painter.setBrush(QColor(theme.colours.button))
            painter.drawRoundedRect(box, CORNER, CORNER)
            painter.setClipRect(0, 0, STRIPE_WIDTH + 1, self.height())
            painter.setPen(colour)
            painter.setBrush(colour)
            painter.drawRoundedRect(box, CORNER, CORNER)
