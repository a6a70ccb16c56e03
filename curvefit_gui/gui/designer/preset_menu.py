"""Choosing a ready-made equation."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from curvefit_gui.expression import Name, derivative, names
from curvefit_gui.expression.tree import ONE
from curvefit_gui.gui.designer.inputs import extent, shown_input
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.labels import tooltip_text
from curvefit_gui.model import Equation
from curvefit_gui.model.presets import Preset, presets


class PresetMenu(QMenu):
    """Filled when it first opens."""

    chosen = Signal(object)

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(title, parent)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        if not self.isEmpty():
            return
        groups: dict[str, QMenu] = {}
        for index, preset in enumerate(presets()):
            if preset.group not in groups:
                groups[preset.group] = QMenu(preset.group, self, toolTipsVisible=True)
                self.addMenu(groups[preset.group])
            action = groups[preset.group].addAction(f"{preset.name}\t{preset.formula}")
            meanings = [f"{name}: {meaning}" for name, meaning in preset.parameters.items()]
            action.setToolTip(tooltip_text("\n".join([preset.description, *meanings])))
            action.setData(index)
            action.triggered.connect(self._triggered)

    def _triggered(self) -> None:
        action = self.sender()
        assert isinstance(action, QAction)
        self.chosen.emit(presets()[action.data()])


class PresetButton(QToolButton):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setText("Presets")
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.presets = PresetMenu("Fit a &preset equation", self)
        self.presets.chosen.connect(self.chosen)
        self.setMenu(self.presets)


def use_preset(document: Document, preset: Preset, position: int | None = None) -> None:
    """Make the preset the whole model; or, where other terms are in use, only the equation at `position`."""
    model, table, x = document.model, document.table, shown_input(document)
    assert table is not None
    others = [] if position is None else model.with_term(position, None).active
    taken = {*table.names, *(name for term in others if isinstance(term, Equation) for name in names(term.expression))}
    new = preset.model(x, model.target, taken, extent(document, Name(x)) if preset.from_start else None)
    if position is not None and others and isinstance(equation := new.terms[0], Equation):
        # An offset in the equation and the model's constant could not be told apart.
        offset = any(derivative(equation.expression, name) == ONE for name in preset.meanings(taken))
        new = replace(model.with_term(position, equation), constant=model.constant and not offset)
    document.set_model(new, f"Use a preset: {preset.name}")
