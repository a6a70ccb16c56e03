"""The functions behind `import curvefit_gui as cf`."""

from dataclasses import fields, replace
from os import PathLike
from typing import Any, TypeVar

from curvefit_gui.data.preparation import Preparation, prepare
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.reading import as_table, read_file
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error, did_you_mean
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.model import Model, parse_formula

Options = TypeVar("Options", ReadOptions, FitOptions)


def read(path: str | PathLike[str], **overrides: Any) -> Table:
    """Read a data file as the instrument wrote it. `overrides` replace the reader's guesses: see `ReadOptions`."""
    return read_file(path, _options(ReadOptions, overrides))


def fit(data: Any, formula: str, *, where: str | None = None, **options: Any) -> Fit:
    """Fit a formula to a table, a path, a dict of arrays or a data frame. For `options`, see `FitOptions`."""
    model, chosen = parse_formula(formula), _options(FitOptions, options)
    table = _detached(as_table(data), model)
    if where:
        table = prepare(table, replace(table.preparation or Preparation(), where=where))
    return fit_model(table, model, chosen)


def load(path: str | PathLike[str], model: str | None = None) -> Fit:
    """The fit of a project's current model, or of the one named `model`."""
    from curvefit_gui.project import file

    workspace = file.load(path, model)
    named = workspace.work.named
    return fit_model(prepare(workspace.table, workspace.work.preparation), named.model, named.options)


def _options(kind: type[Options], given: dict[str, Any]) -> Options:
    known = [field.name for field in fields(kind)]
    for name in given.keys() - known:
        hint = did_you_mean(name, known) or f" The options are: {', '.join(known)}."
        raise Error(f'There is no option "{name}".{hint}')
    return kind(**given)


def _detached(table: Table, model: Model) -> Table:
    """With copies of the model's columns: a fit computes its intervals later, when the caller may have reused them."""
    used = {model.target, *model.bind(table.names).inputs}
    columns = [
        replace(column, values=column.values.copy())
        if column.name in used and (table.source is None or column.values.flags.writeable)
        else column
        for column in table.columns
    ]
    return replace(table, columns=tuple(columns))
