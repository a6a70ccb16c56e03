"""Which columns a model, its options and a preparation read."""

from curvefit_gui.data.preparation import Preparation
from curvefit_gui.data.table import Table
from curvefit_gui.expression import names
from curvefit_gui.expression.tokens import tokenise
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.rows import column_or_expression
from curvefit_gui.model import Model


def names_in(text: str) -> set[str]:
    """The names in an expression, other than its functions'."""
    tokens = tokenise(text)
    called = {at - 1 for at, token in enumerate(tokens) if token.symbol == "("}
    return {token.text for at, token in enumerate(tokens) if token.kind in ("word", "quoted") and at not in called}


def read_by_fit(table: Table, model: Model, options: FitOptions) -> set[str]:
    """With any name that should be a column but is not."""
    used = {model.target, *model.bind(table.names).inputs, *filter(None, [options.split_by])}
    for text in filter(None, [options.weights, options.sigma]):
        used.update(names(column_or_expression(text, table)))
    return used


def read_by_preparation(preparation: Preparation) -> set[str]:
    texts = [preparation.where or "", *(each.expression for each in preparation.derived)]
    used = {name for text in texts for name in names_in(text)}
    return used | {preparation.fit_range.column} if preparation.fit_range else used
