"""Which rows a fit uses, with their inputs, response and weights."""

from dataclasses import dataclass

import numpy as np

from curvefit_gui.arrays import Floats, Indices, Mask
from curvefit_gui.data.table import Table
from curvefit_gui.data.wording import counted
from curvefit_gui.errors import Error
from curvefit_gui.expression import Expression, Name, derivative, evaluate, names, parse, spell
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.splits import choose_test_rows
from curvefit_gui.lazy import lazy
from curvefit_gui.model import Model
from curvefit_gui.model.formula import FITTED
from curvefit_gui.model.points import Points, spread_rows

SAMPLE_ROWS = 8192
"""Up to this many rows, everything is computed row by row. Beyond it, what needs no exactness uses a sample."""


@dataclass(frozen=True, eq=False)
class Rows:
    points: Points
    measured: Floats
    response: Floats
    """The left side: `measured`, transformed."""
    weights: Floats | None = None
    """Scaled to mean 1."""
    weight_scale: float = 1.0
    """The mean of the weights as given. With known σ, its inverse is the variance at weight 1."""
    index: Indices | None = None
    """Each row's position in the table; None if they are all of its rows."""

    def __len__(self) -> int:
        return len(self.response)

    @lazy
    def sample(self) -> Indices:
        return spread_rows(len(self), SAMPLE_ROWS)

    @lazy
    def root_weights(self) -> Floats | None:
        return None if self.weights is None else np.sqrt(self.weights)

    def weigh(self, values: Floats, rows: slice | Indices = slice(None)) -> Floats:
        """`values`, which lie along `rows` on their last axis, times the square roots of those rows' weights."""
        return values if self.root_weights is None else values * self.root_weights[rows]

    def take(self, rows: Indices) -> "Rows":
        measured = self.measured[rows]
        response = measured if self.response is self.measured else self.response[rows]
        weights, scale = _normalised(None if self.weights is None else self.weights[rows])
        index = rows if self.index is None else self.index[rows]
        return Rows(self.points.take(rows), measured, response, weights, scale * self.weight_scale, index)


@dataclass(frozen=True, eq=False)
class Selection:
    training: Rows
    test: Rows | None
    notices: tuple[str, ...]


def column_or_expression(text: str, table: Table) -> Expression:
    return Name(text) if text in table else parse(text)


def select_rows(table: Table, model: Model, options: FitOptions) -> Selection:
    """The included rows at which the model and the weights are defined. `model` is bound to the table."""
    if model.target in model.inputs:
        raise Error(f'"{model.target}" is on both sides of the formula. Choose another column for one of them.')
    points = Points({name: table.column(name).numbers for name in model.inputs}, len(table))
    measured = table.column(model.target).numbers
    if not len(table):
        raise Error("The data has no rows.")
    response = evaluate(model.response, {model.target: measured})
    given = _given_weights(table, options)
    gaps = {f"{model.target} is missing": measured, f"{spell(model.response)} is undefined": response}
    gaps = {cause: values for cause, values in gaps.items() if not np.isfinite(values.sum())}
    for argument in dict.fromkeys(
        [*map(Name, model.inputs), *(each for term in model.active for each in term.arguments)]
    ):
        if not np.isfinite(points.extent(argument)).all():
            state = "missing" if isinstance(argument, Name) else "undefined"
            gaps[f"{spell(argument)} is {state}"] = points(argument)
    usable = {cause: np.isfinite(values) for cause, values in gaps.items()}
    if given is not None:
        usable[f"{options.sigma or options.weights} is missing"] = np.isfinite(given)
        if options.weights:
            usable[f"{options.weights} is 0"] = given != 0
    kept, notices = _leave_out(table.included, usable)
    rows = Rows(points, measured, response)
    if kept is not None:
        if not kept.any():
            raise Error(" ".join(["No rows are left to fit.", *table.notices[-3:], *notices]))
        rows = rows.take(np.flatnonzero(kept))
    _require_usable_response(model, rows)
    if given is not None:
        rows = _weighted(rows, given if rows.index is None else given[rows.index], model, options)
    if not options.test_fraction:
        return Selection(rows, None, notices)
    testing = choose_test_rows(table, rows.index, len(rows), options)
    held_out = f"{counted(int(testing.sum()), 'row is', 'rows are')} kept out of the fit, to test it on."
    return Selection(rows.take(np.flatnonzero(~testing)), rows.take(np.flatnonzero(testing)), (*notices, held_out))


def _leave_out(kept: Mask | None, usable: dict[str, Mask]) -> tuple[Mask | None, tuple[str, ...]]:
    notices = []
    for cause, mask in usable.items():
        lost = np.flatnonzero(~mask if kept is None else kept & ~mask)
        if len(lost):
            listed = ", ".join(str(row + 1) for row in lost[:5]) + (", …" if len(lost) > 5 else "")
            subject = counted(len(lost), "row is", "rows are")
            notices.append(f"{subject} left out because {cause} there (data row{'s' * (len(lost) > 1)} {listed}).")
            kept = mask if kept is None else kept & mask
    return kept, tuple(notices)


def _require_usable_response(model: Model, rows: Rows) -> None:
    measured, response = rows.measured[rows.sample], rows.response[rows.sample]
    size = np.abs(response).max()
    if size > 1e140 or 0 < size < 1e-140:
        raise Error(f"{spell(model.response)} reaches {size:.1e}, too extreme to square. Fit it in other units.")
    if model.transformed:
        restored = evaluate(model.measured, {FITTED.name: response})
        if not np.allclose(restored, measured, rtol=1e-4, atol=1e-6 * np.abs(measured).max()):
            raise Error(
                f'The left side "{spell(model.response)}" cannot be undone over the range of {model.target}. '
                "Fit a derived column instead."
            )


def _given_weights(table: Table, options: FitOptions) -> Floats | None:
    """The σ or the relative weights, as the user gave them."""
    text = options.sigma or options.weights
    if not text:
        return None
    try:
        expression = column_or_expression(text, table)
        return Points({name: table.column(name).numbers for name in names(expression)}, len(table))(expression)
    except Error as error:
        raise Error(str(error), "sigma" if options.sigma else "weights") from None


def weights_from(given: Floats, measured: Floats, model: Model, options: FitOptions) -> Floats:
    """Weights on the fitted scale. A σ is in the measured units, and is carried over by the transform's slope."""
    if not options.sigma:
        return given
    with np.errstate(all="ignore"):
        return 1 / (given * evaluate(derivative(model.response, model.target), {model.target: measured})) ** 2


def _weighted(rows: Rows, given: Floats, model: Model, options: FitOptions) -> Rows:
    weights = weights_from(given, rows.measured, model, options)
    bad = np.flatnonzero((given <= 0) | ~(weights > 0) | np.isinf(weights))
    if len(bad):
        option, text = ("sigma", options.sigma) if options.sigma else ("weights", options.weights)
        row = bad[0] if rows.index is None else rows.index[bad[0]]
        raise Error(
            f"{option} must be above 0 and give a finite weight, but {text} is {given[bad[0]]:g} "
            f"in data row {row + 1}. Correct the value, or leave the row out.",
            option,
        )
    return Rows(rows.points, rows.measured, rows.response, *_normalised(weights), rows.index)


def _normalised(weights: Floats | None) -> tuple[Floats | None, float]:
    if weights is None:
        return None, 1.0
    largest = float(weights.max())
    scaled = weights / largest
    mean = float(scaled.mean())
    scaled /= mean
    return scaled, mean * largest
