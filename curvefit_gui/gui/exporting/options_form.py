"""The controls for an export's options. Only those that the chosen format takes are shown."""

from itertools import pairwise
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QLineEdit, QSpinBox, QWidget

from curvefit_gui.data.numerals import with_point
from curvefit_gui.errors import Error
from curvefit_gui.export import ExportOptions, Format
from curvefit_gui.export.options import RANGES
from curvefit_gui.fitting.options import BAND_KINDS
from curvefit_gui.gui.exporting import preferences
from curvefit_gui.gui.widgets.labels import TextLabel, described


class OptionsForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.marks = self._choice("Separators", "Choose what your spreadsheet expects.", preferences.CSV_MARKS)
        self.marks.setCurrentIndex(list(preferences.CSV_MARKS.values()).index(preferences.csv_marks()))
        self.precision = self._choice(
            "C type",
            "float is faster on small processors, and adds the error that is shown below.",
            {"double (16 digits)": "double", "float (7 digits)": "float"},
        )
        self.band = self._choice(
            "Band",
            "Confidence: where the true curve lies. Prediction: where a new reading will. Simultaneous: holds the "
            "whole curve at once.",
            {"As in the plot": None} | {kind.capitalize(): kind for kind in BAND_KINDS},
        )
        self.max_error = described(
            QLineEdit(placeholderText="automatic"),
            "Largest error",
            "How far the table may be from the fitted curve. This adds to the fit's own error. Left empty, it is 0.1% "
            "of the curve's range, or what your tolerance leaves over if that is less.",
        )
        self.max_error.textChanged.connect(self.changed)
        self.unit = TextLabel()
        self.numbers = {
            "points": self._number("points", "Points", "How many evenly spaced rows to write.", ""),
            "width": self._number("width", "Width", "A journal's column is about 85 mm wide; a page, 175.", " mm"),
            "height": self._number("height", "Height", "The figure's printed height.", " mm"),
            "dpi": self._number("dpi", "Resolution", "Journals ask for 300 dots per inch or more.", " dpi"),
        }
        self.labels = {"x_label": self._label("Horizontal"), "y_label": self._label("Vertical")}
        size = _side_by_side(self.numbers["width"], TextLabel("×"), self.numbers["height"])
        self._rows: dict[str, tuple[str, QWidget]] = {
            "max_error": ("Largest error", _side_by_side(self.max_error, self.unit)),
            "precision": ("C type", self.precision),
            "points": ("Points", self.numbers["points"]),
            "width": ("Size", size),
            "dpi": ("Resolution", self.numbers["dpi"]),
            "x_label": ("Axis labels", _side_by_side(*self.labels.values())),
            "band": ("Band", self.band),
            "separator": ("Separators", self.marks),
        }
        self._form = QFormLayout(self, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        self._form.setContentsMargins(0, 0, 0, 0)
        order: list[QWidget] = [
            self.max_error,
            self.precision,
            *self.numbers.values(),
            *self.labels.values(),
            self.band,
            self.marks,
        ]
        for label, field in self._rows.values():
            self._form.addRow(label, field)
        for first, second in pairwise(order):
            self.setTabOrder(first, second)

    def show_for(self, chosen: Format, unit: str | None) -> None:
        self.unit.setText(unit or "")
        for option, (_, field) in self._rows.items():
            # Vectors have no resolution.
            self._form.setRowVisible(field, option in chosen.options and (option != "dpi" or chosen.name == "png"))

    def values(self, chosen: Format) -> dict[str, Any]:
        """Raises `Error` if one cannot be used."""
        values = {name: box.value() for name, box in self.numbers.items()} | self.marks.currentData()
        values |= {"precision": self.precision.currentData(), "band": self.band.currentData()}
        values |= {name: field.text().strip() or None for name, field in self.labels.items()}
        if "max_error" in chosen.options and (text := self.max_error.text().strip()):
            try:
                values["max_error"] = float(with_point(text))
            except ValueError:
                raise Error(f'The largest error must be a number such as 0.05, not "{text}".', "max_error") from None
        taken = {name: value for name, value in values.items() if name in chosen.options}
        chosen.checked(taken)
        return taken

    def _choice(self, name: str, tooltip: str, choices: dict[str, Any]) -> QComboBox:
        box = described(QComboBox(), name, tooltip)
        for label, value in choices.items():
            box.addItem(label, value)
        box.currentIndexChanged.connect(self.changed)
        return box

    def _label(self, axis: str) -> QLineEdit:
        tooltip = "Words for the reader, such as Time (ms). Left empty, it is the column's name and unit."
        field = described(QLineEdit(placeholderText=f"{axis.lower()}: as in the plot"), f"{axis} axis label", tooltip)
        field.setMinimumWidth(200)
        field.textChanged.connect(self.changed)
        return field

    def forget_data(self) -> None:
        """Labels and errors describe one set of data, and would mislead on the next."""
        for field in (self.max_error, *self.labels.values()):
            field.clear()

    def _number(self, option: str, name: str, tooltip: str, suffix: str) -> QSpinBox:
        box = described(QSpinBox(suffix=suffix), name, tooltip)
        box.setRange(*RANGES[option])
        box.setValue(int(getattr(ExportOptions, option)))
        box.valueChanged.connect(self.changed)
        return box


def _side_by_side(*widgets: QWidget) -> QWidget:
    row = QWidget()
    layout = QHBoxLayout(row)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget)
    return row
