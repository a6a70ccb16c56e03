"""The editor of a spline: its knots, degree, ends and roughness penalty."""

from dataclasses import replace

from curvefit_gui import limits
from curvefit_gui.errors import Error
from curvefit_gui.expression import Expression
from curvefit_gui.gui.designer.clock import read_position
from curvefit_gui.gui.designer.inputs import extent
from curvefit_gui.gui.designer.strength import Strength, StrengthRows
from curvefit_gui.gui.designer.terms.editor import OneInputEditor
from curvefit_gui.gui.designer.value_table import REMOVE, CellEdit, Field, Removal, ValueTable
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Check, Count
from curvefit_gui.model import Spline, Term, positions

POSITION = Field(
    "Position", "number", "Where two pieces of the curve join. Double-click to type a position.", digits=9, dated=True
)
LOCK = Field("Lock", "check", "Refine leaves a locked knot where it is.")


class SplineEditor(OneInputEditor[Spline]):
    hint = "any smooth shape"
    purpose = "A flexible curve of polynomial pieces, joined smoothly at knots."
    size_name = "Knots"

    def __init__(self, document: Document, position: int) -> None:
        super().__init__(document, position)
        self.degree = self.control(
            Count(1, 5), self._set_degree, "Degree", "Of each piece: 1 gives straight segments, and 3 a smooth curve."
        )
        self.natural = self.control(
            Check("Natural ends"), self._set_natural, "Natural ends", "Run straight beyond the data, for calmer ends."
        )
        self.count = self.control(
            Count(0, limits.BASIS_FUNCTIONS),
            self._set_count,
            "Number of knots",
            "More knots let the curve bend more. Knots that you placed stay, and a new one goes in the widest gap.",
        )
        self.evenly = self.button("Evenly", self._place_evenly, "Place this many knots at equal distances.")
        self.quantiles = self.button(
            "At quantiles", self._place_quantiles, "Place this many knots with equally many rows between them."
        )
        self.knots = self.control(
            ValueTable(POSITION, LOCK, REMOVE), self._edit_knots, "Knots", "The position of each knot."
        )
        self.free = self.control(
            Check("Fit the knots too"), self._set_free, "Fit the knots too", "Move unlocked knots to the best fit."
        )
        for button in (self.evenly, self.quantiles):
            button.setSizePolicy(self.count.sizePolicy())
        self.add_row("Degree", self.degree, self.natural)
        self.add_row("Knots", self.count)
        self.add_row("Place", self.evenly, self.quantiles)
        self.add_row(None, self.knots)
        self.add_row(None, self.free)
        self.smooth = StrengthRows(
            self, "Smoothing", "Penalise roughness: further right is smoother. Best with many knots.", self._set_smooth
        )

    @classmethod
    def new_term(cls, document: Document, argument: Expression, size: int | None = None) -> Term:
        return Spline(argument, count=size or 4)

    def show_term(self, term: Spline) -> None:
        super().show_term(term)
        self.degree.show_value(term.degree)
        self.natural.show_value(term.natural)
        self.count.show_value(term.knot_count)
        self.free.show_value(term.free)
        self.smooth.show_value(term.smooth, self.position)
        placed = self.placed
        # Until the fit has placed the knots, the old rows stay, so that nothing jumps.
        if placed.count is None or self.document.error:
            locked = set(placed.locked)
            self.knots.show_rows([(knot, index in locked) for index, knot in enumerate(placed.knots)], self.clock)

    def _set_degree(self, degree: int) -> None:
        self.put(replace(self.term, degree=degree), "Change the degree")

    def _set_natural(self, natural: bool) -> None:
        self.put(replace(self.term, natural=natural), "Change the spline's ends")

    def _set_smooth(self, strength: Strength) -> None:
        self.put(replace(self.term, smooth=strength), "Change the smoothing")

    def _set_free(self, free: bool) -> None:
        self.put(replace(self.term if free else self.placed, free=free), "Free the knots" if free else "Fix the knots")

    def _set_count(self, count: int) -> None:
        term = self.term
        changed: Term
        if term.count is not None or not term.knots:
            changed = replace(term, count=count)
        else:
            reach = extent(self.document, term.argument)
            if not term.locked and term.knots == positions.evenly_inside(reach, len(term.knots)):
                changed = replace(term, knots=positions.evenly_inside(reach, count))
            else:
                changed = positions.with_count(self.placed, count, reach)
        self.put(changed, "Change the number of knots")

    def _place_evenly(self) -> None:
        knots = positions.evenly_inside(extent(self.document, self.term.argument), self.term.knot_count)
        self.put(replace(self.term, knots=knots, count=None, locked=(), free=False), "Place knots evenly")

    def _place_quantiles(self) -> None:
        term = self.term
        self.put(replace(term, knots=(), count=term.knot_count, locked=(), free=False), "Place knots at quantiles")

    def _edit_knots(self, edit: CellEdit | Removal) -> None:
        term = self.placed
        if term.count is not None:
            raise Error("The knots are still being placed. Try again when the fit is done.")
        if isinstance(edit, Removal):
            self.put(positions.without(term, edit.rows), "Remove a knot")
        elif edit.field is LOCK:
            self.put(positions.with_lock(term, edit.row, edit.value), "Lock a knot" if edit.value else "Unlock a knot")
        else:
            self.put(positions.moved(term, edit.row, read_position(edit.value, "A knot", self.clock)), "Move a knot")
