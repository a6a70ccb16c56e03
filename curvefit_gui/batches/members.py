"""One member of a batch: its data, its model, and its row of results."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from curvefit_gui import limits
from curvefit_gui.arrays import Indices
from curvefit_gui.batches.files import natural_order
from curvefit_gui.data.derivation import spell_text
from curvefit_gui.data.preparation import prepare
from curvefit_gui.data.table import Column, Table
from curvefit_gui.data.wording import counted
from curvefit_gui.errors import Error
from curvefit_gui.export.provenance import warning
from curvefit_gui.expression import Name, spell_name, spell_number
from curvefit_gui.fitting.curve import Variable
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.model import Model
from curvefit_gui.project.batch_record import BatchRow, Member, Recipe
from curvefit_gui.project.usage import read_by_fit

MOST_GROUPS = 10_000
TEXTS_AT_ONCE = 2**15


def split(recipe: Recipe, whole: Member, table: Table) -> Iterator[tuple[Member, Table]]:
    """Each member of one file, with no more of the data than it needs, so that it is cheap to send to a process."""
    table = prepare(table, recipe.preparation_for(table))
    groups: list[tuple[Member, Indices | None]] = [(whole, None)]
    notices = table.notices
    if recipe.by is not None:
        groups, notices = _groups(whole, table, recipe.by)
    for group, rows in groups:
        for name in recipe.columns or (None,):
            member = replace(group, column=name)
            columns = _needed_columns(table, *recipe.model_for(member.column))
            if rows is None:
                yield member, Table(columns, notices, table.included)
            else:
                yield member, Table(tuple(replace(each, values=each.values[rows]) for each in columns), notices)


def _needed_columns(table: Table, model: Model, options: FitOptions) -> tuple[Column, ...]:
    """All of them if one is missing, so that the message can list them."""
    needed = read_by_fit(table, model, options)
    return tuple(each for each in table.columns if each.name in needed) if needed <= {*table.names} else table.columns


def _groups(whole: Member, table: Table, by: str) -> tuple[list[tuple[Member, Indices | None]], tuple[str, ...]]:
    try:
        column = table.column(by)
    except Error as error:
        raise Error(str(error), "by") from None
    rows = np.arange(len(table)) if table.included is None else np.flatnonzero(table.included)
    keys = _text_keys(column)[rows] if column.kind == "text" else column.numbers[rows]
    present, notices = np.isfinite(keys), table.notices
    if lost := len(rows) - int(present.sum()):
        notices += (f"{counted(lost, 'row is', 'rows are')} in no group, because {by} is missing there.",)
        rows, keys = rows[present], keys[present]
    if not len(rows):
        raise Error(f'No row has a value of "{by}" to group by. Choose another column.', "by")
    order = np.argsort(keys, kind="stable")
    cuts = np.flatnonzero(np.diff(keys[order])) + 1
    limits.require_within(len(cuts) + 1, MOST_GROUPS, f'groups of "{by}"', "Choose a column that names them.", "by")
    groups: list[tuple[Member, Indices | None]] = [
        (_group(whole, column, int(each[0])), each) for each in np.split(rows[order], cuts)
    ]
    if column.kind == "text":
        groups.sort(key=lambda group: natural_order(group[0].group or ""))
    return groups, notices


def _text_keys(column: Column) -> np.ndarray:
    """A number for each distinct text, and NaN for none. Sorting the texts themselves would stall the window."""
    known: dict[str, float] = {"": np.nan}
    keys = np.empty(len(column.values))
    for start in range(0, len(keys), TEXTS_AT_ONCE):
        part = slice(start, start + TEXTS_AT_ONCE)
        keys[part] = [known.setdefault(text, len(known)) for text in column.values[part].tolist()]
    return keys


def _group(whole: Member, column: Column, row: int) -> Member:
    value = column.values[row]
    shown = spell_number(float(value)) if column.kind == "number" else str(value)
    if column.kind == "time":
        shown = str(np.datetime_as_string(value, "auto"))
    literal = spell_text(shown) if column.kind == "text" else spell_number(float(column.numbers[row]))
    return replace(whole, group=shown, group_filter=f"{spell_name(column.name)} == {literal}")


def fit_member(recipe: Recipe, member: Member, table: Table) -> Fit:
    """`table` is prepared, and holds or includes the member's rows alone."""
    for name in recipe.inputs:
        table.column(name)
    return fit_model(table, *recipe.model_for(member.column))


def row_of(member: Member, fit: Fit) -> BatchRow:
    statistics, measured = dict(fit.statistics), fit.rows.measured

    def variable(name: str, low: float, high: float) -> Variable:
        column = fit.table.column(name)
        return Variable(name, column.unit, float(low), float(high), column.origin)

    error, passed, tolerance = None if fit.converged else warning(fit), None, fit.options.tolerance
    if tolerance is not None and error is None:
        if np.isnan(statistics["residual_sd"]):
            error = f"With {counted(len(measured), 'row')}, this model would meet any tolerance. Is the data complete?"
        else:
            passed = bool(statistics["max_error"] <= tolerance) and _test_rows_pass(fit, tolerance)
    return BatchRow(
        **vars(member),
        error=error,
        passed=passed,
        coefficients=fit.coefficients,
        quantities=fit.quantities,
        statistics=statistics,
        inputs=tuple(variable(name, *fit.rows.points.extent(Name(name))) for name in fit.model.inputs),
        output=variable(fit.model.target, measured.min(), measured.max()),
        notices=tuple(fit.notices),
    )


def _test_rows_pass(fit: Fit, tolerance: float) -> bool:
    test = fit.test_rows
    return test is None or bool(np.all(np.abs(test.measured - fit.predict(test.points)) <= tolerance))
