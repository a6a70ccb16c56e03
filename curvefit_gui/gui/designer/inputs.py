"""What a term's input can be, how far it reaches, and what becomes of a term's positions when it changes."""

from dataclasses import replace

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.expression import Call, Expression, Name, names, spell
from curvefit_gui.fitting.rows import SAMPLE_ROWS
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.expression_edit import Word, column_words
from curvefit_gui.model import Fourier, OneInputTerm, Rbf, Spline, Term
from curvefit_gui.model.points import Points, spread_rows
from curvefit_gui.model.renaming import unplaced

SECONDS = {"seconds": 1.0, "minutes": 60.0, "hours": 3600.0, "days": 86400.0}


def input_choices(table: Table, target: str) -> list[Word]:
    """Each column of numbers but the measured one, and each time column in every unit."""
    kinds, choices = {column.name: column.kind for column in table.columns}, []
    for word in column_words(table):
        if kinds[word.name] == "time":
            choices += [
                Word(word.name, spell(counted_in(word.name, unit)), f"{word.name}, in {unit}")
                for unit in reversed(SECONDS)
            ]
        elif word.name != target:
            choices.append(word)
    return choices


def counted_in(column: str, unit: str) -> Expression:
    return Name(column) if unit == "seconds" else Call(unit, (Name(column),))


def time_unit(argument: Expression, table: Table) -> str | None:
    """The key of `SECONDS` in which the argument counts; None if it is not plainly a time."""
    match argument:
        case Name(name) if name in table and table.column(name).kind == "time":
            return "seconds"
        case Call(function, (Name(),)) if function in SECONDS:
            return function
    return None


def with_input(term: OneInputTerm, argument: Expression, table: Table) -> Term:
    """A change of time unit keeps knots, centres and periods where they are. Any other change places them afresh."""
    if not names(argument):
        raise Error(f'The input must use a column, but "{spell(argument)}" names none.')
    if argument == term.argument:
        return term
    before, after = time_unit(term.argument, table), time_unit(argument, table)
    if not (before and after and names(argument) == term.inputs):
        return unplaced(replace(term, argument=argument))

    def converted(values: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(value * SECONDS[before] / SECONDS[after] for value in values)

    if isinstance(term, Spline):
        term = replace(term, knots=converted(term.knots))
    elif isinstance(term, Rbf):
        term = replace(term, centers=converted(term.centers), widths=converted(term.widths))
    elif isinstance(term, Fourier) and term.period:
        term = replace(term, period=converted((term.period,))[0])
    return replace(term, argument=argument)


def extent(document: Document, argument: Expression) -> tuple[float, float]:
    """The argument's range over the fitted rows, without a pass over them: a sample stands in unless the fit knows."""
    fit = document.current_fit
    if fit is None or not set(names(argument)) <= set(fit.model.inputs):
        assert document.table is not None
        values = _sample(document.table, argument)
    elif any(isinstance(term, Spline | Rbf) and term.argument == argument for term in fit.model.active):
        return fit.rows.points.extent(argument)
    else:
        values = fit.rows.points.take(fit.rows.sample)(argument)
    values = values[np.isfinite(values)]
    if not len(values):
        raise Error(f"{spell(argument)} has no values to place positions among. Choose another input.")
    return float(values.min()), float(values.max())


def _sample(table: Table, argument: Expression) -> Floats:
    rows = spread_rows(len(table), SAMPLE_ROWS)
    if table.included is not None and table.included[rows].any():
        rows = rows[table.included[rows]]
    columns = [table.column(name) for name in names(argument)]
    numbers = {column.name: replace(column, values=column.values[rows]).numbers for column in columns}
    return Points(numbers, len(rows))(argument)


def shown_input(document: Document) -> str:
    if document.view.x is None:
        raise Error("Choose the X column first.")
    return document.view.x
