"""The editor of a cycle: its period, in a natural unit where the input is a time, and its harmonics."""

from dataclasses import replace

from curvefit_gui import limits
from curvefit_gui.errors import Error
from curvefit_gui.expression import Expression, names
from curvefit_gui.gui.designer.inputs import SECONDS, counted_in, extent, time_unit
from curvefit_gui.gui.designer.terms.editor import OneInputEditor
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Check, Choice, Count, number_text, read_number
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit
from curvefit_gui.model import Fourier, Term


class FourierEditor(OneInputEditor[Fourier]):
    hint = "a repeating cycle"
    purpose = "A repeating cycle, such as a daily one, made of sines and cosines."
    size_name = "Harmonics"
    shows_time_unit = False

    def __init__(self, document: Document, position: int) -> None:
        super().__init__(document, position)
        self._chosen_unit: str | None = None
        self.period = self.control(
            ExpressionEdit("find it"),
            self._set_period,
            "Period",
            "The length of one cycle. Empty lets the fit find it.",
        )
        self.unit = self.control(
            Choice({unit: unit for unit in SECONDS}), self._set_unit, "Unit of the period", "What the period counts."
        )
        self.harmonics = self.control(
            Count(1, limits.BASIS_FUNCTIONS // 2),
            self._set_harmonics,
            "Harmonics",
            "1 is a plain sine wave. More can follow a cycle of any other shape.",
        )
        self.free = self.control(
            Check("Fit the period too"), self._set_free, "Fit the period too", "Move the period to the best fit."
        )
        self.lock = self.control(
            Check("Lock"), self._set_lock, "Lock the period", "Refine leaves a locked period alone."
        )
        self.add_row("Period", self.period, self.unit)
        self.add_row("Harmonics", self.harmonics)
        self.add_row(None, self.free, self.lock)

    @classmethod
    def new_term(cls, document: Document, argument: Expression, size: int | None = None) -> Term:
        """A daily cycle on a time column that covers more than a day; else one whose period the fit finds."""
        assert document.table is not None
        if unit := time_unit(argument, document.table):
            low, high = extent(document, argument)
            if (high - low) * SECONDS[unit] > SECONDS["days"]:
                return Fourier(counted_in(names(argument)[0], "days"), 1.0, size or 1)
        return Fourier(argument, None, size or 1, free=True)

    def show_term(self, term: Fourier) -> None:
        super().show_term(term)
        period, own = self.placed.period, time_unit(term.argument, self.table)
        self.unit.setVisible(own is not None)
        if own is not None:
            self.unit.show_value(self._chosen_unit or _natural_unit(self._seconds))
        self.period.show_value(number_text(period and period / self._scale, 7 if term.free else 10))
        self.harmonics.show_value(term.harmonics)
        self.free.show_value(term.free)
        self.lock.show_value(term.locked)

    @property
    def _scale(self) -> float:
        """One of the shown unit, in the input's own."""
        own = time_unit(self.term.argument, self.table)
        return SECONDS[self.unit.value] / SECONDS[own] if own else 1.0

    def _set_period(self, text: str) -> None:
        self._chosen_unit = self.unit.value if time_unit(self.term.argument, self.table) else None
        if text:
            period = read_number(text, "The period") * self._scale
            self.put(replace(self.term, period=period, free=False), "Change the period")
        else:
            self.put(replace(self.term, period=None, free=True, locked=False), "Find the period")

    def _set_unit(self, unit: str) -> None:
        """The number stays, as one expects after typing 24 and then choosing hours."""
        before = self._chosen_unit or _natural_unit(self._seconds)
        self._chosen_unit = unit
        if unit != before and not self.term.free:
            self._set_period(self.period.text())

    @property
    def _seconds(self) -> float:
        return (self.placed.period or 1) * SECONDS[time_unit(self.term.argument, self.table) or "seconds"]

    def _set_harmonics(self, harmonics: int) -> None:
        self.put(replace(self.term, harmonics=harmonics), "Change the harmonics")

    def _set_free(self, free: bool) -> None:
        if free:
            self.put(replace(self.term, free=True, locked=False), "Free the period")
        else:
            self.put(replace(self._with_period(), free=False), "Fix the period")

    def _set_lock(self, lock: bool) -> None:
        self.put(replace(self._with_period(), locked=lock), "Lock the period" if lock else "Unlock the period")

    def _with_period(self) -> Fourier:
        if self.placed.period is None:
            raise Error("No period has been found yet. Type one first.")
        return self.placed


def _natural_unit(seconds: float) -> str:
    """The largest unit that the time fills, allowing for a fitted day that falls just short."""
    return next((unit for unit in reversed(SECONDS) if seconds >= 0.9 * SECONDS[unit]), "seconds")
