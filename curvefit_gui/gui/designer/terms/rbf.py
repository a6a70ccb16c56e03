"""The editor of peaks: their shape, and each one's centre and width."""

from dataclasses import replace

from curvefit_gui import limits
from curvefit_gui.errors import Error
from curvefit_gui.expression import Expression
from curvefit_gui.gui.designer.clock import read_position
from curvefit_gui.gui.designer.inputs import extent
from curvefit_gui.gui.designer.terms.editor import OneInputEditor
from curvefit_gui.gui.designer.value_table import REMOVE, CellEdit, Field, Removal, ValueTable
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Check, Choice, Count, number_text, read_number
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit
from curvefit_gui.model import Rbf, Term, positions

WIDTH_MEANS = "σ of a Gaussian, or half the full width at half maximum of a Lorentzian."
CENTRE = Field(
    "Centre", "number", "Where the peak is highest. Double-click to type it.", digits=6, dated=True, year=False
)
CENTRE_LOCK = Field("Lock", "check", "Refine leaves a locked centre where it is.")
WIDTH = Field("Width", "number", WIDTH_MEANS, "auto", digits=4)
WIDTH_LOCK = Field("Lock", "check", "Refine leaves a locked width as it is.")


class RbfEditor(OneInputEditor[Rbf]):
    hint = "Gaussian or Lorentzian"
    purpose = "Gaussian or Lorentzian peaks, each with its own centre and width."
    size_name = "Centres"

    def __init__(self, document: Document, position: int) -> None:
        super().__init__(document, position)
        self.shape = self.control(
            Choice({"gaussian": "Gaussian", "lorentzian": "Lorentzian"}),
            self._set_shape,
            "Peak shape",
            "A Lorentzian has much longer tails than a Gaussian.",
        )
        self.count = self.control(
            Count(1, limits.BASIS_FUNCTIONS),
            self._set_count,
            "Number of centres",
            "Centres that you placed stay, and a new one goes in the widest gap.",
        )
        self.evenly = self.button("Place evenly", self._place_evenly, "Spread this many centres across the data.")
        self.common_width = self.control(
            ExpressionEdit(),
            self._set_width,
            "Width of all peaks",
            f"One width for all: {WIDTH_MEANS} Leave it empty to follow the spacing.",
        )
        self.peaks = self.control(
            ValueTable(CENTRE, CENTRE_LOCK, WIDTH, WIDTH_LOCK, REMOVE), self._edit_peaks, "Peaks", "One row a peak."
        )
        self.free = self.control(
            Check("Fit centres and widths too"),
            self._set_free,
            "Fit centres and widths too",
            "Move unlocked centres and widths to the best fit.",
        )
        self.add_row("Shape", self.shape)
        self.add_row("Centres", self.count, self.evenly, stretch=self.count)
        self.add_row("Width", self.common_width)
        self.add_row(None, self.peaks)
        self.add_row(None, self.free)

    @classmethod
    def new_term(cls, document: Document, argument: Expression, size: int | None = None) -> Term:
        return Rbf(argument, count=size or 5)

    def show_term(self, term: Rbf) -> None:
        super().show_term(term)
        placed = self.placed
        self.shape.show_value(term.shape)
        self.count.show_value(term.size)
        self.free.show_value(term.free)
        alike = len(set(placed.widths)) <= 1
        self.common_width.show_value(number_text(placed.widths[0]) if term.widths and alike else "")
        self.common_width.setPlaceholderText("follows the spacing" if alike else "each its own")
        # Until the fit has placed the centres, the old rows stay, so that nothing jumps.
        if placed.count is None or self.document.error:
            widths = positions.each_width(placed) or (None,) * len(placed.centers)
            centres, held = set(placed.locked), set(placed.locked_widths)
            self.peaks.show_rows(
                [
                    (centre, index in centres, widths[index], index in held)
                    for index, centre in enumerate(placed.centers)
                ],
                self.clock,
            )

    def _set_shape(self, shape: str) -> None:
        self.put(replace(self.term, shape=shape), "Change the peak shape")

    def _set_free(self, free: bool) -> None:
        self.put(replace(self.term if free else self.placed, free=free), "Free the peaks" if free else "Fix the peaks")

    def _set_width(self, text: str) -> None:
        term = self.placed if self.term.free else self.term
        widths = (read_number(text, "The width"),) if text else ()
        self.put(replace(term, widths=widths, free=term.free and len(term.locked_widths) == term.size), "Set the width")

    def _set_count(self, count: int) -> None:
        if self.term.count is None:
            term = positions.with_count(self.placed, count, extent(self.document, self.term.argument))
        else:
            term = _spread(self.term, count)
        self.put(term, "Change the number of centres")

    def _place_evenly(self) -> None:
        self.put(replace(_spread(self.term, self.term.size), widths=(), free=False), "Place centres evenly")

    def _edit_peaks(self, edit: CellEdit | Removal) -> None:
        term = self.placed
        if term.count is not None:
            raise Error("The centres are still being placed. Try again when the fit is done.")
        if isinstance(edit, Removal):
            self.put(positions.without(term, edit.rows), "Remove a peak")
        elif edit.field is CENTRE:
            centre = read_position(edit.value, "A centre", self.clock)
            self.put(positions.moved(term, edit.row, centre), "Move a centre")
        elif edit.field is WIDTH:
            self.put(positions.with_width(term, edit.row, read_number(edit.value, "A width")), "Change a width")
        else:
            with_lock = positions.with_lock if edit.field is CENTRE_LOCK else positions.with_width_lock
            self.put(with_lock(term, edit.row, edit.value), "Lock a peak" if edit.value else "Unlock a peak")


def _spread(term: Rbf, count: int) -> Rbf:
    widths = term.widths[:1] if len(set(term.widths)) == 1 else ()
    return replace(term, centers=(), count=count, widths=widths, locked=(), locked_widths=())
