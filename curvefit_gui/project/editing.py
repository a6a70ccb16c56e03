"""Edits of a workspace that take more than replacing a field."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from curvefit_gui.data.first_guess import guess_axes
from curvefit_gui.data.preparation import DerivedColumn, Preparation, prepare
from curvefit_gui.data.table import Column, Table, origins, with_origins
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name
from curvefit_gui.model import Model, Polynomial
from curvefit_gui.model.renaming import renamed, unplaced
from curvefit_gui.project.renaming import with_new_names
from curvefit_gui.project.view import View
from curvefit_gui.project.workspace import NamedModel, Work, Workspace

FIRST_DEGREE = 3


def begin(table: Table, earlier: Workspace | None = None) -> Workspace:
    """The first fit of a newly opened table. A table like the earlier one keeps its models."""
    if earlier is not None and _is_like(table, earlier):
        work = replace(earlier.work, preparation=_for_other_rows(earlier.work.preparation))
        return Workspace(table, work, replace(earlier.view, x_range=None, y_range=None, reference=None))
    x, y = guess_axes(table)
    preparation = Preparation()
    if x is None:
        x = next(name for name in ("index", "row number") if name not in table)
        preparation = Preparation(derived=(DerivedColumn(x, "row"),))
    degree = 1 if len(table) < 8 else FIRST_DEGREE
    model = Model(Name(y), (Polynomial.of_degree(Name(x), degree),))
    return Workspace(table, Work((NamedModel("Model 1", model),), preparation=preparation), View(x=x))


def _is_like(table: Table, earlier: Workspace) -> bool:
    """Whether the table has the same columns, as far as the earlier work uses them."""
    try:
        new, old = _head(table, earlier.work.preparation), _head(earlier.table, earlier.work.preparation)
    except Error:
        return False
    used = {earlier.view.x or ""}
    for named in earlier.work.models:
        options = named.options
        used |= {named.model.target, *named.model.bind(old.names).inputs}
        used |= {name for name in (options.weights, options.sigma, options.split_by) if name and name in old}
    return all(name in new and name in old and new.column(name).kind == old.column(name).kind for name in used)


def _for_other_rows(preparation: Preparation) -> Preparation:
    return Preparation(derived=preparation.derived, where=preparation.where)


def _head(table: Table, preparation: Preparation) -> Table:
    """A few rows with the derived columns and the filter: enough to check names and expressions at no cost."""
    columns = tuple(replace(column, values=column.values[:4]) for column in table.columns)
    return prepare(Table(columns), _for_other_rows(preparation))


class Carried(NamedTuple):
    workspace: Workspace
    remark: str
    whole: bool
    """Whether none of the earlier work was given up."""
    same_rows: bool = False
    """Whether the earlier rows are where they were."""


def carry_over(table: Table, earlier: Workspace) -> Carried:
    """The earlier work on the same data, read again."""
    old = earlier.table
    if len(table.columns) == len(old.columns):
        changed = {
            was: now for was, now in zip(old.names, table.names, strict=True) if was not in table and now not in old
        }
        if changed:
            earlier = with_new_names(earlier, changed)
            old = earlier.table
    if not _is_like(table, earlier):
        return Carried(
            begin(table), f"Read {len(table):,} rows. The columns have changed, so the model starts afresh.", False
        )
    if len(table) >= len(old) and all(
        _continues(table.column(each.name), each) for each in old.columns if each.name in table
    ):
        grown = f"; {len(table) - len(old):,} are new" if len(table) > len(old) else ""
        workspace = replace(earlier, table=with_origins(table, origins(old)))
        return Carried(workspace, f"Read {len(table):,} rows{grown}.", whole=True, same_rows=True)
    preparation = earlier.work.preparation
    kept = replace(preparation, excluded=b"", corrections=())
    same_reading = bool(table.source and old.source and table.source.asked == old.source.asked)
    table = with_origins(table, origins(old)) if same_reading else table
    lost = " The rows have changed, so exclusions and corrections were cleared." if kept != preparation else ""
    workspace = replace(earlier, table=table, work=replace(earlier.work, preparation=kept))
    return Carried(workspace, f"Read {len(table):,} rows.{lost}", not lost)


def _continues(new: Column, old: Column) -> bool:
    """Whether the old rows are still there. The last may have been half written, and missing cells may have changed."""
    rows = len(old.values) - 1
    if new.kind != old.kind or old.kind == "text":
        return True
    before, after = old.values[:rows], new.values[:rows]
    return bool(np.all((before == after) | np.isnan(before) | np.isnan(after)))


def check_preparation(workspace: Workspace, preparation: Preparation) -> None:
    """Raise `Error` for a bad expression or cell, or for the loss of a column that a model uses."""
    head, before = _head(workspace.table, preparation), workspace.work.preparation
    for correction in set(preparation.corrections) - set(before.corrections):
        prepare(_head(workspace.table, Preparation()), Preparation(corrections=(replace(correction, row=0),)))
    known = _head(workspace.table, before).names
    for named in workspace.work.models:
        for name in (named.model.target, *named.model.bind(known).inputs):
            if name not in head:
                raise Error(f'"{name}" is used by {named.name}. Change the model first.', "derived")


def with_model(workspace: Workspace, model: Model) -> Workspace:
    """Raises `Error` if the model names a column that is missing or is text. The view turns to one of its inputs."""
    head = _head(workspace.table, workspace.work.preparation)
    inputs, named = model.bind(head.names).inputs, workspace.work.named
    for name in (model.target, *inputs):
        _ = head.column(name).numbers
    if model.target in inputs:
        raise Error(f'"{model.target}" is on both sides of the formula. Choose another column for one of them.')
    options = named.options
    if [(type(term), term.size) for term in model.terms] != [(type(term), term.size) for term in named.model.terms]:
        # Held coefficients are named by position, which now means something else.
        options = replace(options, hold=_holds_that_stand(options.hold, named.model, model))
    if options.through and (model.target, inputs) != (named.model.target, named.model.bind(head.names).inputs):
        options = replace(options, through=())
    work = workspace.work.with_named(NamedModel(named.name, model, options))
    return replace(workspace, work=work, view=replace(workspace.view, x=axis_for(work, workspace)))


def axis_for(work: Work, shown: Workspace) -> str | None:
    """The column on show, unless the current model of `work` has other inputs."""
    inputs = work.named.model.bind([*shown.table.names, *(each.name for each in work.preparation.derived)]).inputs
    return shown.view.x if shown.view.x in inputs or not inputs else inputs[0]


def _holds_that_stand(
    holds: tuple[tuple[str, float], ...], before: Model, after: Model
) -> tuple[tuple[str, float], ...]:
    same = [position for position, (old, new) in enumerate(zip(before.terms, after.terms, strict=False)) if old == new]
    return tuple(
        (key, value) for key, value in holds if key == "1" or any(key.startswith(f"#{at + 1}.") for at in same)
    )


def with_axes(workspace: Workspace, x: str, y: str) -> Workspace:
    model, shown = workspace.work.named.model, workspace.view.x or x
    if x == y:
        # Choosing the other axis's column swaps the two.
        x, y = (x, shown) if y == model.target else (model.target, y)
    inputs = model.bind(_head(workspace.table, workspace.work.preparation).names).inputs
    if y != model.target:
        others = tuple(term for term in model.terms if y == shown or y not in term.inputs)
        model = replace(model, response=Name(y), terms=others)
    if x not in inputs:
        terms = tuple(unplaced(term) if shown in term.inputs else term for term in model.terms)
        model = replace(renamed(replace(model, terms=terms), {shown: x}), response=model.response)
    return with_model(replace(workspace, view=replace(workspace.view, x=x)), model)
