"""What the user knows about the curve: its shape, points on it, and coefficients."""

import re
from collections.abc import Sequence
from functools import partial

from curvefit_gui.data.wording import counted
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name
from curvefit_gui.fitting.options import SHAPES, FitOptions
from curvefit_gui.gui.designer.clock import Clock, clock_of, read_position
from curvefit_gui.gui.designer.options.section import OptionForm
from curvefit_gui.gui.designer.value_table import REMOVE, CellEdit, Field, Removal, ValueTable
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Check, Choice, number_text, read_number
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit

MEANINGS = {
    "increasing": "The curve never falls.",
    "decreasing": "The curve never rises.",
    "convex": "The curve only bends upwards.",
    "concave": "The curve only bends downwards.",
    "positive": "The curve never goes below zero.",
}
OPPOSITES = {"increasing": "decreasing", "decreasing": "increasing", "convex": "concave", "concave": "convex"}
POINT = Field("Passes through", "label", "The inputs, and then the measured value.")
COEFFICIENT = Field("Held", "label", "What the held coefficient multiplies.")
VALUE = Field("Value", "number", "Double-click to type the value at which it is held.")


class ConstraintsForm(OptionForm):
    title = "Constraints"
    purpose = "Make the curve respect what you know: its shape, points on it, or a coefficient's value."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._names: dict[str, str] = {}
        self.shapes = {
            shape: self.control(Check(shape.title()), partial(self._set_shape, shape), shape.title(), MEANINGS[shape])
            for shape in SHAPES
        }
        self.new_point = self.control(
            ExpressionEdit(),
            self._add_point,
            "Add a point",
            "Type a point that the curve must pass through, such as 0, 0. The Pin tool places one by a click.",
        )
        self.points = self.control(
            ValueTable(POINT, REMOVE), self._remove_points, "Pinned points", "The curve passes through these."
        )
        self.new_hold = self.control(
            Choice(), self._add_hold, "Hold a coefficient", "Choose a coefficient, then type its value below."
        )
        self.holds = self.control(
            ValueTable(COEFFICIENT, VALUE, REMOVE),
            self._edit_holds,
            "Held coefficients",
            "These are not fitted.",
            "hold",
        )
        boxes = list(self.shapes.values())
        for start in range(0, len(boxes), 2):
            self.add_row(None, *boxes[start : start + 2])
        self.option_controls |= {"shape": boxes[-1], "through": self.points}
        self.add_row("Through", self.new_point)
        self.add_row(None, self.points)
        self.add_row("Hold", self.new_hold)
        self.add_row(None, self.holds)

    def summary(self, options: FitOptions) -> list[str]:
        return [
            *options.shape,
            *([counted(len(options.through), "point", "points")] if options.through else []),
            *([f"{len(options.hold)} held"] if options.hold else []),
        ]

    @property
    def _coordinates(self) -> tuple[str, ...]:
        table, model = self.document.table, self.document.model
        assert table is not None
        return (*model.bind(table.names).inputs, model.target)

    @property
    def _clocks(self) -> list[Clock | None]:
        assert self.document.table is not None
        return [clock_of(Name(name), self.document.table) for name in self._coordinates]

    def _point_text(self, point: Sequence[float]) -> str:
        pairs = zip(point, self._clocks, strict=False)
        return ", ".join(clock.text(value) if clock else number_text(value, 6) for value, clock in pairs)

    def show_values(self) -> None:
        options, fit = self.document.options, self.document.fit
        for shape, box in self.shapes.items():
            box.show_value(shape in options.shape)
        self.new_point.setPlaceholderText(", ".join(self._coordinates))
        self.points.show_rows([(self._point_text(point),) for point in options.through])
        rows = [row for row in fit.coefficients if row.key] if fit else []
        self._names = {str(row.key): "constant" if row.key == "1" else row.basis for row in rows}
        held = dict(options.hold)
        free = {key: name for key, name in self._names.items() if key not in held}
        self.new_hold.set_choices({None: "a coefficient…"} | free)
        self.new_hold.show_value(None)
        self.holds.show_rows([(self._names.get(key, key), value) for key, value in options.hold])

    def _set_shape(self, shape: str, wanted: bool) -> None:
        dropped = (shape, OPPOSITES.get(shape)) if wanted else (shape,)
        others = [each for each in self.document.options.shape if each not in dropped]
        self.change("Change the shape", shape=[*others, shape] if wanted else others)

    def _add_point(self, text: str) -> None:
        wanted, bracketed = self._coordinates, re.fullmatch(r"\(([^()]*)\)", text)
        items = (bracketed[1] if bracketed else text).split(";" if ";" in text else ",")
        if len(items) != len(wanted):
            raise Error(f"A point lists {', '.join(wanted)}, with commas or semicolons between the numbers.")
        point = tuple(map(read_position, map(str.strip, items), wanted, self._clocks))
        self.change("Pin a point", through=(*self.document.options.through, point))

    def _remove_points(self, removal: Removal) -> None:
        points = self.document.options.through
        self.change("Remove a point", through=[each for row, each in enumerate(points) if row not in removal.rows])

    def _add_hold(self, key: str | None) -> None:
        fit = self.document.fit
        if key is None or fit is None:
            return
        value = next(row.value for row in fit.coefficients if row.key == key)
        self.change("Hold a coefficient", hold=dict(self.document.options.hold) | {key: value})
        cell = self.holds.cells.index(len(self.document.options.hold) - 1, 1)
        self.holds.setFocus()
        self.holds.setCurrentIndex(cell)
        self.holds.edit(cell)

    def _edit_holds(self, edit: CellEdit | Removal) -> None:
        holds = list(self.document.options.hold)
        if isinstance(edit, Removal):
            self.change("Release a coefficient", hold=[each for row, each in enumerate(holds) if row not in edit.rows])
        else:
            holds[edit.row] = holds[edit.row][0], read_number(edit.value, "The held value")
            self.change("Hold a coefficient", hold=holds)
