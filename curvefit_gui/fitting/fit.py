"""A fitted model, and the function that makes one."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.blas import one_blas_thread
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name, evaluate
from curvefit_gui.fitting import notices
from curvefit_gui.fitting.coefficients import Coefficient, Spelled, quantity_entries, with_intervals
from curvefit_gui.fitting.curve import Curve, Variable
from curvefit_gui.fitting.estimate import Estimate
from curvefit_gui.fitting.inputs import as_points
from curvefit_gui.fitting.intervals.bands import Bands
from curvefit_gui.fitting.options import BAND_KINDS, FitOptions, choice, confidence_level
from curvefit_gui.fitting.rows import Rows, Selection, select_rows
from curvefit_gui.fitting.solving.design import Design, row_slices
from curvefit_gui.fitting.solving.equalities import fix_held_parameters, settle_holds
from curvefit_gui.fitting.statistics import statistics
from curvefit_gui.lazy import lazy
from curvefit_gui.model import Fourier, Model
from curvefit_gui.model.formula import FITTED
from curvefit_gui.model.pieces import Pieces
from curvefit_gui.model.points import Points

if TYPE_CHECKING:
    from curvefit_gui.fitting.converting.conversion import Converted
    from curvefit_gui.fitting.converting.inversion import Root


@one_blas_thread()
def fit_model(table: Table, model: Model, options: FitOptions | None = None) -> "Fit":
    """Fit `model` to the table's included rows. Statistics and intervals are computed when first asked for."""
    options = options or FitOptions()
    bound, settled = fix_held_parameters(model.bind(table.names), options)
    if not (bound.constant or bound.active):
        raise Error("The model has no terms. Add one, or switch the constant on.")
    selection = select_rows(table, bound, options)
    search_notices: tuple[str, ...]
    rows, search_notices, converged = selection.training, (), True
    if settled.hold:
        settled = settle_holds(Design(_with_some_period(bound).resolve(rows.points), rows), settled)
    if bound.needs_search:
        from curvefit_gui.fitting.search import search

        found = search(bound, rows, settled)
        bound, search_notices, converged = found.model, found.notices, found.converged
    design = Design(bound.resolve(rows.points), rows)
    if design.target is not rows.response and not np.isfinite(design.target.sum()):
        raise Error("The equation is undefined at some rows with these parameter values. Change them, or the rows.")
    selection = replace(selection, notices=(*selection.notices, *search_notices))
    return Fit(table, model, options, selection, Estimate(design, settled), converged)


def _with_some_period(model: Model) -> Model:
    """Naming the coefficients takes a basis, before the search has found any period that was left to it."""
    terms = (replace(term, period=term.period or 1.0) if isinstance(term, Fourier) else term for term in model.terms)
    return replace(model, terms=tuple(terms))


class Fit:
    """`at` is a table, a mapping or a data frame that has the model's inputs. Results are in the measured units."""

    def __init__(
        self, table: Table, asked: Model, options: FitOptions, selection: Selection, estimate: Estimate, converged: bool
    ) -> None:
        self.table, self.options, self.estimate, self.converged = table, options, estimate, converged
        self.asked = asked
        """The model as given; fitting it again gives the same numbers."""
        self.model = estimate.design.model
        """The model with every knot, centre and parameter filled in."""
        self.rows: Rows = selection.training
        self.test_rows = selection.test
        self.row_notices = selection.notices

    def __repr__(self) -> str:
        return f"<Fit {self.formula}, {len(self.rows):,} rows>"

    @property
    def formula(self) -> str:
        return self.model.text

    def placed(self, model: Model) -> Model:
        """`model`, with this fit's knots, centres and values in each term that is still as it was asked for."""
        found = dict(zip(self.asked.terms, self.model.terms, strict=True))
        return replace(model, terms=tuple(found.get(term, term) for term in model.terms))

    @lazy
    def spelled(self) -> Spelled:
        return Spelled(self.estimate)

    @lazy
    @one_blas_thread()
    def coefficients(self) -> tuple[Coefficient, ...]:
        return with_intervals(self.estimate, self.spelled.entries)

    @lazy
    @one_blas_thread()
    def quantities(self) -> tuple[Coefficient, ...]:
        """Free knots and periods; each peak's centre, height, FWHM and area; each harmonic's amplitude and phase."""
        return with_intervals(self.estimate, quantity_entries(self.estimate))

    @lazy
    def covariance(self) -> Floats:
        """Of `coefficients`; NaN for those without a standard error."""
        spread = np.array([entry.direction for entry in self.spelled.entries]) @ self.estimate.uncertainty.root
        spread[[np.isnan(row.std_error) for row in self.coefficients]] = np.nan
        with np.errstate(over="ignore", invalid="ignore"):
            return spread @ spread.T

    @lazy
    @one_blas_thread()
    def statistics(self) -> Mapping[str, float]:
        return MappingProxyType(statistics(self))

    @lazy
    @one_blas_thread()
    def notices(self) -> list[str]:
        return [*self.table.notices, *self.row_notices, *notices.fit_notices(self)]

    @lazy
    def missed_trend(self) -> str | None:
        """The input along which the residuals look like a poor model rather than noise."""
        return notices.trend_input(self)

    @lazy
    def interval_method(self) -> str:
        return notices.interval_method(self)

    @property
    def is_sound(self) -> bool:
        """False if a search did not converge, or found parameters that the data cannot separate."""
        return self.converged and not (self.model.needs_search and self.estimate.linear.undetermined.size)

    @lazy
    def residuals(self) -> Floats:
        """Measured less predicted, at each of `rows`."""
        if not self.model.transformed:
            return self.estimate.residuals
        return self.rows.measured - self.to_measured(self.rows.response - self.estimate.residuals)

    @lazy
    def curve(self) -> Curve:
        design, coefficients = self.estimate.design, self.estimate.coefficients
        parts = [basis.part(coefficients[own]) for basis, own in design.parts()]
        measured = self.rows.measured
        return Curve(
            tuple(self._variable(name, *self.rows.points.extent(Name(name))) for name in self.model.inputs),
            self._variable(self.model.target, float(measured.min()), float(measured.max())),
            float(coefficients[0]),
            tuple(part for part in parts if isinstance(part, Pieces)),
            tuple(summand for part in parts if not isinstance(part, Pieces) for summand in part),
            self.model.measured,
        )

    def _variable(self, name: str, low: float, high: float) -> Variable:
        column = self.table.column(name)
        return Variable(name, column.unit, low, high, column.origin)

    @lazy
    def bands(self) -> Bands:
        return Bands(self)

    def points(self, at: Any) -> Points:
        return as_points(at, self.model.inputs, self.table)

    def to_measured(self, left_side: Floats) -> Floats:
        return evaluate(self.model.measured, {FITTED.name: left_side})

    def left_side(self, at: Any) -> Floats:
        """The sum of the terms: the prediction before any transform is undone."""
        with np.errstate(all="ignore"):
            return self.estimate.design.values(self.points(at), self.estimate.coefficients)

    def directions(self, at: Any) -> Floats:
        """(width, points): the left side's gradient in what `estimate.uncertainty` describes."""
        with np.errstate(all="ignore"):
            return self.estimate.linearised.matrix(self.points(at))

    def predict(self, at: Any) -> Floats:
        return self.to_measured(self.left_side(at))

    @one_blas_thread()
    def band(self, at: Any, kind: str = "confidence", level: float | None = None) -> tuple[Floats, Floats]:
        """(low, high). A prediction band uses the weights or σ in `at` if they are there, and else those nearby."""
        level = self.options.level if level is None else confidence_level(level)
        return self.bands.limits(at, choice("kind", kind, BAND_KINDS), level)

    @one_blas_thread()
    def ensemble(self, at: Any, replicates: int | None = None) -> Floats:
        """(replicates, points): curves that the data could as well have given."""
        points, deviations = self.points(at), self.estimate.uncertainty.deviations[:, :replicates]
        curves = np.empty((deviations.shape[1], points.size))
        with np.errstate(all="ignore"):
            for part in row_slices(points.size, len(deviations)):
                curves[:, part] = deviations.T @ self.directions(points.take(part))
            curves += self.left_side(points)
        return self.to_measured(curves)

    def contributions(self, at: Any) -> Floats:
        """(points, basis functions): value × basis for each coefficient, then each equation; in sum the left side."""
        points = self.points(at)
        with np.errstate(all="ignore"):
            parts = [
                entry.value * points(entry.expression) for entry in self.spelled.entries if entry.expression is not None
            ]
        parts += [offset for basis in self.estimate.design.bases if (offset := basis.offset(points)) is not None]
        return np.column_stack(parts)

    def inverse(self, value: float) -> "tuple[Root, ...]":
        """Every input within the data's range at which the curve equals `value`, ascending."""
        from curvefit_gui.fitting.converting.inversion import inverse

        return inverse(self, value)

    def slope(self, at: Any) -> "Converted":
        """The curve's slope along its one input: arrays `.value`, `.low`, `.high` and `.outside`."""
        from curvefit_gui.fitting.converting.conversion import slope

        return slope(self, at)

    def area(self, start: Any, end: Any) -> "Converted":
        """The area under the curve between values of its one input, in the same form as `slope`."""
        from curvefit_gui.fitting.converting.conversion import area

        return area(self, start, end)

    def export(self, path: str | PathLike[str], **options: Any) -> str | None:
        """Write the format that the suffix names. Some return a remark, such as a lookup table's size."""
        from curvefit_gui.export import export

        return export(self, path, **options)
