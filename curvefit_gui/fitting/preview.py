"""Refitting at the speed of the mouse, whatever the number of rows."""

from dataclasses import replace

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.fitting.pooling import bin_edges, pool
from curvefit_gui.fitting.solving.design import Design
from curvefit_gui.fitting.solving.equalities import equalities
from curvefit_gui.fitting.solving.matrices import gram_root, upper_triangle
from curvefit_gui.fitting.solving.penalties import penalties, stacked
from curvefit_gui.fitting.solving.solver import Problem, Solution
from curvefit_gui.fitting.trace import Trace, TraceRequest, along, contributions, trace
from curvefit_gui.model import Model, Polynomial, Rbf, Spline, Term
from curvefit_gui.model.points import Points

BINS = 700
"""Of each kind: equal counts, equal widths, and equal widths across the view."""
EXACT_ENTRIES = 30_000
"""Up to this many rows × columns, a plain fit is itself fast enough."""


class Preview:
    """Stands in for `fit` while knots and centres on one input move. Build it on a worker: that reads every row.

    The rows are pooled into narrow bins of the input. Splines, peaks and polynomials on it are evaluated at each bin's
    mean. Every other term keeps its bin means and its scatter within bins, so it is still fitted exactly. Robust
    weights, chosen penalties and searched parameters stay as `fit` has them, as does the band's allowance for noise.
    """

    def __init__(self, fit: Fit, name: str, view: tuple[float, float] | None = None) -> None:
        self.fit, self.name = fit, name
        estimate, rows, design = fit.estimate, fit.rows, fit.estimate.design
        x = fit.table.column(name).numbers if name not in fit.model.inputs else rows.points(Name(name))
        x = x[rows.index] if name not in fit.model.inputs and rows.index is not None else x
        if not np.isfinite(x.sum()):
            raise Error(f'"{name}" is missing at some of the fitted rows.')
        low, high, sample = float(x.min()), float(x.max()), np.sort(x[rows.sample])
        weights = rows.weights
        if estimate.reweighting is not None:
            weights = estimate.reweighting.weights * (1.0 if weights is None else weights)
        bins = pool(bin_edges(sample, BINS, (low, high), view or (low, high)), x, design.target, weights)
        self._root_weights, self._points = np.sqrt(bins.weights), Points({name: bins.x}, len(bins.x))
        self._ends = Points({name: np.array([low, high, *sample[::64]])}, 2 + len(sample[::64]))
        kept = [(basis, own) for basis, own in design.parts() if not self._moves(basis.term)]
        self._kept = {_settled(basis.term): (basis, own) for basis, own in kept}
        sums: Floats = np.zeros((design.width, len(bins.x)))
        if any(basis.width for basis, _ in kept):
            sums = design.group_sums(bins.labels, bins.count, np.ones(len(x)) if weights is None else weights)
            sums = sums[:, bins.filled]
        self._pooled = np.vstack([sums / self._root_weights, bins.y * self._root_weights])
        self._within = np.zeros((design.width + 1, 0))
        columns = [*(column for _, own in kept for column in range(own.start, own.stop)), design.width]
        if len(columns) > 1:
            whole = estimate.solution.problem.factor[:, columns]
            self._within = np.zeros((design.width + 1, len(columns)))
            self._within[columns] = gram_root(whole.T @ whole - self._pooled[columns] @ self._pooled[columns].T).T
        self._allowance: tuple[Floats, str, tuple[Floats, Floats]] | None = None
        self._anchor = self._solve(fit.model)

    def _moves(self, term: Term) -> bool:
        return isinstance(term, Spline | Rbf | Polynomial) and term.inputs == (self.name,)

    def trace(self, model: Model, x: Floats, request: TraceRequest) -> Trace | None:
        """What `model` would draw, or None if it differs from the fit in more than a preview can follow."""
        fit, options = self.fit, self.fit.options
        try:
            plain = not (options.robust or options.shape or model.bind(fit.table.names).needs_search)
            if (
                plain
                and options.intervals != "bootstrap"
                and len(fit.table) * (model.size + 4) <= EXACT_ENTRIES
                and not fit.estimate.penalties
            ):
                return trace(fit_model(fit.table, model, options), x, request)
            solution = self._solve(model)
            if solution is None:
                return None
            coefficients = solution.coefficients
            if options.shape:
                from curvefit_gui.fitting.shapes.holding import hold_shape

                coefficients = hold_shape(solution, options).coefficients
        except Error:
            return None
        design, at = solution.problem.design, along(fit, self.name, x)
        with np.errstate(all="ignore"):
            left, band, ensemble = design.values(at, coefficients), None, None
            if (request.band or request.ensemble) and self._anchor and fit.estimate.noise.kind != "none":
                whitened = solution.whitener.T @ design.matrix(at)
                size = np.linalg.norm(whitened, axis=0)
                if request.band:
                    below, above = self._margins_per_unit(at, request.band)
                    scale = 1.0 if request.band == "prediction" else size
                    band = fit.bands.measured_limits(left, below * scale, above * scale)
                if request.ensemble:
                    draws = np.random.default_rng(options.seed).standard_normal((len(whitened), request.ensemble)).T
                    ensemble = fit.to_measured(left + draws @ whitened * np.sqrt(fit.estimate.noise.effective_variance))
        return Trace(x, fit.to_measured(left), band, ensemble, contributions(design, coefficients, at, request))

    def _margins_per_unit(self, at: Points, kind: str) -> tuple[Floats, Floats]:
        """The exact fit's margins, per unit of its textbook error; a prediction band hardly moves, and stays whole."""
        x, fit = at(Name(self.name)), self.fit
        if self._allowance is None or self._allowance[1] != kind or not np.array_equal(self._allowance[0], x):
            assert self._anchor is not None
            size = np.linalg.norm(self._anchor.whitener.T @ self._anchor.problem.design.matrix(at), axis=0)
            below, above = fit.bands.reach(at, kind, fit.options.level)
            unit = 1.0 if kind == "prediction" else np.maximum(size, 1e-9 * np.nanmax(size) + 1e-300)
            self._allowance = x, kind, (below / unit, above / unit)
        return self._allowance[2]

    def _solve(self, model: Model) -> Solution | None:
        fit, bases, blocks = self.fit, [], []
        if (model.response, model.constant) != (fit.model.response, fit.model.constant):
            return None
        model = replace(model, terms=tuple(map(_settled, fit.placed(model).terms)))
        for term in model.active:
            if self._moves(term):
                bases.append(term.resolve(self._ends).basis(self._ends, model.constant))
                blocks.append(self._with_within(bases[-1].columns(self._points) * self._root_weights))
            elif term in self._kept:
                basis, own = self._kept[term]
                bases.append(basis)
                blocks.append(np.hstack([self._pooled[own], self._within[own]]))
            else:
                return None
        target = np.hstack([self._pooled[-1:], self._within[-1:]])
        matrix = np.vstack([self._with_within(self._root_weights[None]), *blocks, target])
        design = Design(model, fit.rows, bases)
        problem = Problem(design, upper_triangle(matrix.T), equalities(design, fit.estimate.options))
        chosen = penalties(problem, fit.options.ridge)
        strengths = {
            each.key: fit.estimate.strengths.get(each.key, 0.0) if each.strength == "auto" else each.strength
            for each in chosen
        }
        return problem.solve(stacked(chosen, strengths))

    def _with_within(self, pooled: Floats) -> Floats:
        return np.hstack([pooled, np.zeros((len(pooled), self._within.shape[1]))])


def _settled(term: Term) -> Term:
    return replace(term, free=False) if isinstance(term, Spline | Rbf) and term.free else term
