"""The functions behind `import curvefit_gui as cf`."""

from collections.abc import Sequence
from dataclasses import fields, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

from curvefit_gui.data.preparation import Preparation, prepare
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.reading import as_table, read_file
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error, did_you_mean
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.model import Model, parse_formula
from curvefit_gui.project.usage import read_by_fit, read_by_preparation
from curvefit_gui.spans import copied

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from curvefit_gui.batches.summary import Batch

Options = TypeVar("Options", ReadOptions, FitOptions)


def read(path: str | PathLike[str], **overrides: Any) -> Table:
    """Read a data file as the instrument wrote it. `overrides` replace the reader's guesses: see `ReadOptions`."""
    return read_file(path, _options(ReadOptions, overrides))


def fit(data: Any, formula: str, *, where: str | None = None, **options: Any) -> Fit:
    """Fit a formula to a table, a path, a dict of arrays or a data frame. For `options`, see `FitOptions`."""
    model, chosen = parse_formula(formula), _options(FitOptions, options)
    table = as_table(data)
    if not isinstance(where, str | None):
        raise Error('where is a condition on the columns, written as text: where="t > 10".', "where")
    if where:
        table = prepare(table, replace(table.preparation or Preparation(), where=where))
    return fit_model(_detached(table, model, chosen), model, chosen)


def load(path: str | PathLike[str], model: str | None = None) -> Fit:
    """The fit of a project's current model, or of the one named `model`."""
    from curvefit_gui.project import file

    workspace = file.load(path, model)
    named = workspace.work.named
    return fit_model(prepare(workspace.table, workspace.work.preparation), named.model, named.options)


def batch(
    data: Any,
    model: str | PathLike[str],
    *,
    by: str | None = None,
    columns: str | Sequence[str] = (),
    where: str | None = None,
    executor: "Executor | None" = None,
    **options: Any,
) -> "Batch":
    """Fit a formula, or a project's model, to each of many files; `by` group, and for each of several Y `columns`.

    `data` is a folder, a pattern, a file or a list of these; a table; or a dict that names tables. `options` are
    those of `read` and `fit`. Without an `executor`, a pool of threads does the work.
    """
    from curvefit_gui.batches.request import recipe_from, sources_from
    from curvefit_gui.batches.running import run_batch

    recipe, model_files = recipe_from(model)
    reading = {each.name: options.pop(each.name) for each in fields(ReadOptions) if each.name in options}
    recipe = replace(
        recipe,
        options=_options(FitOptions, vars(recipe.options) | options),
        reading=replace(recipe.reading, **reading),
        preparation=replace(recipe.preparation, where=recipe.preparation.where if where is None else where),
        by=by,
        columns=(columns,) if isinstance(columns, str) else tuple(columns),
    )
    return replace(run_batch(recipe, sources_from(data), executor), model_files=tuple(model_files))


def _options(kind: type[Options], given: dict[str, Any]) -> Options:
    known = [field.name for field in fields(kind)]
    for name in given.keys() - known:
        hint = did_you_mean(name, known) or f" The options are: {', '.join(known)}."
        raise Error(f'There is no option "{name}".{hint}')
    return kind(**given)


def _detached(table: Table, model: Model, options: FitOptions) -> Table:
    """With copies of what the fit reads: its intervals and its project come later, when the caller may reuse arrays."""
    try:
        used = read_by_fit(table, model, options) | read_by_preparation(table.preparation or Preparation())
    except Error:
        return table  # The fit reports it, with the option's name.
    unprepared = table.as_read
    copies = {
        column: replace(column, values=copied(column.values))
        for column in unprepared.columns
        if column.name in used and (table.source is None or column.values.flags.writeable)
    }

    def with_copies(whole: Table) -> Table:
        columns = tuple(copies.get(column, column) for column in whole.columns)
        return replace(whole, columns=columns, unprepared=None if whole is unprepared else with_copies(unprepared))

    return with_copies(table) if copies else table
