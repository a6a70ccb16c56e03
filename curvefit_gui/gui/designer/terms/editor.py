"""What the editors of all kinds of term share."""

from abc import abstractmethod
from typing import ClassVar, Generic, TypeVar, cast

from curvefit_gui.data.table import Table
from curvefit_gui.expression import Expression, parse, spell
from curvefit_gui.gui.designer.clock import Clock, clock_of
from curvefit_gui.gui.designer.form import Form
from curvefit_gui.gui.designer.inputs import SECONDS, counted_in, input_choices, time_unit, with_input
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Choice
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit
from curvefit_gui.model import OneInputTerm, Term

T = TypeVar("T", bound=Term)
U = TypeVar("U", bound=OneInputTerm)


class TermEditor(Form, Generic[T]):
    """Edits the term at one position of the current model."""

    hint: ClassVar[str]
    """A few words for the menu."""
    purpose: ClassVar[str]
    """What this kind of term is for, in a lab user's words."""
    size_name: ClassVar[str | None] = None
    """What the `size` of `new_term` counts, if this kind can be given to many inputs at once."""
    entry: ExpressionEdit
    """The field for the input, or for the whole expression."""

    def __init__(self, document: Document, position: int) -> None:
        super().__init__(document)
        self.position = position
        self._offered: tuple[Table, str] | None = None

    @classmethod
    @abstractmethod
    def new_term(cls, document: Document, argument: Expression, size: int | None = None) -> Term:
        """A term of this kind that is sensible to start from."""

    @abstractmethod
    def show_term(self, term: T) -> None: ...

    def offer_columns(self, table: Table) -> None:
        self.entry.set_table(table)

    @property
    def term(self) -> T:
        return cast(T, self.document.model.terms[self.position])

    @property
    def placed(self) -> T:
        return cast(T, self.document.placed_model.terms[self.position])

    @property
    def table(self) -> Table:
        assert self.document.table is not None
        return self.document.table

    def put(self, term: Term | None, label: str) -> None:
        """Replace the term, or remove it."""
        self.document.set_model(self.document.model.with_term(self.position, term), label, self.merge)

    def show_values(self) -> None:
        if (columns := (self.table, self.document.model.target)) != self._offered:
            self._offered = columns
            self.offer_columns(self.table)
        self.show_term(self.term)


class OneInputEditor(TermEditor[U]):
    shows_time_unit: ClassVar[bool] = True

    def __init__(self, document: Document, position: int, label: str = "Input") -> None:
        super().__init__(document, position)
        self.entry = self.control(
            ExpressionEdit(), self._set_input, label, "A column, or any expression of columns, such as log(x)."
        )
        self.add_row(label, self.entry)
        self.time_unit = self.control(
            Choice({unit: unit for unit in SECONDS}),
            self._set_time_unit,
            "Time in",
            "What this term counts time in, from the first row. Choose days to read a slope as drift per day.",
        )
        self.add_row("Time in", self.time_unit)

    @property
    def clock(self) -> Clock | None:
        return clock_of(self.term.argument, self.table)

    def offer_columns(self, table: Table) -> None:
        super().offer_columns(table)
        self.entry.set_choices(input_choices(table, self.document.model.target))

    def show_term(self, term: U) -> None:
        self.entry.show_value(spell(term.argument))
        unit = time_unit(term.argument, self.table)
        self.set_row_visible(self.time_unit, unit is not None and self.shows_time_unit)
        self.time_unit.show_value(unit)

    def _set_time_unit(self, unit: str) -> None:
        self.put(with_input(self.term, counted_in(self.term.inputs[0], unit), self.table), "Change the time unit")

    def _set_input(self, text: str) -> None:
        self.put(with_input(self.term, parse(text), self.table), "Change the input")
