"""The place in a model that a suggestion fills, and trial fits of the terms that could fill it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from curvefit_gui import progress
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name, spell
from curvefit_gui.fitting.choosing.knot_path import FOLDS, PATIENCE, KnotProblem, Validation
from curvefit_gui.fitting.estimate import Estimate
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.rows import Rows, Selection
from curvefit_gui.fitting.solving.design import Design
from curvefit_gui.fitting.solving.equalities import hold_key
from curvefit_gui.fitting.statistics import root_mean_square
from curvefit_gui.model import Polynomial, Spline
from curvefit_gui.model.polynomial import Plain

MOST_DEGREE = 15
"""Beyond this a polynomial swings between the points, and a spline is the safer model."""
PASSES = 2
"""Of finding robust weights and placing knots in turn."""
GENEROUS_KNOTS = 30
"""In a large table, this many follow the trend and are too few to hide correlated noise."""


class Slot:
    """The one term that a suggestion replaces: the spline on the input, or else its polynomial, or else a new term."""

    def __init__(self, fit: Fit, along: str | None) -> None:
        terms, name = fit.model.terms, along or next(iter(fit.model.inputs), None)
        if name is None:
            raise Error("The model has no input. Add a term on the column that the curve should follow.")
        own = {index: term for index, term in enumerate(terms) if term.enabled and term.inputs == (name,)}
        ranked = [index for kind in (Spline, Polynomial) for index, term in own.items() if isinstance(term, kind)]
        ranked += [index for index, term in own.items() if isinstance(term, Plain) and _is_monotone(term, fit, name)]
        self.index = next(iter(ranked), len(terms))
        self.spline = Spline(own[self.index].arguments[0] if ranked else Name(name))
        if isinstance(old := own.get(self.index), Spline):
            kept = tuple(old.knots[index] for index in old.locked)
            self.spline = replace(old, knots=kept, count=None, free=False, locked=tuple(range(len(kept))))
        prefix, settled = hold_key(self.index, 0).removesuffix("1"), fit.estimate.options
        # Holds on an equation's parameters are absent from the settled ones, which keep the order of the others.
        parameters = {each.name for term in terms for each in getattr(term, "parameters", ())}
        named = [pair for pair in fit.options.hold if pair[0] not in parameters]
        dropped = [pair for pair, (key, _) in zip(named, settled.hold, strict=True) if key.startswith(prefix)]
        self.options = replace(fit.options, hold=tuple(pair for pair in fit.options.hold if pair not in dropped))
        self.settled = replace(settled, hold=tuple(pair for pair in settled.hold if not pair[0].startswith(prefix)))
        self.plain = FitOptions(robust=fit.options.robust, sigma=fit.options.sigma)
        if name not in fit.model.inputs:
            fit = fit_model(fit.table, fit.asked.with_term(self.index, Plain(Name(name))), self.options)
        self.fit, self.rows = fit, fit.rows
        self.sample = fit.rows if len(fit.rows.sample) == len(fit.rows) else fit.rows.take(fit.rows.sample)
        self.distinct = len(np.unique(self.sample.points(self.spline.argument)))
        if self.distinct < 3:
            raise Error(
                f"{spell(self.spline.argument)} has too few different values to suggest a curve. Include more rows."
            )

    def with_knots(self, knots: tuple[float, ...]) -> Spline:
        every = tuple(sorted({*self.spline.knots, *knots}))
        return replace(self.spline, knots=every, locked=tuple(sorted(map(every.index, set(self.spline.knots)))))

    def trial(self, term: Polynomial | Spline, rows: Rows, options: FitOptions | None = None) -> Fit:
        """With any searched parameters of the other terms left where they are."""
        model = self.fit.model.with_term(self.index, term)
        estimate = Estimate(Design(model, rows), options or self.settled)
        return Fit(self.fit.table, model, self.options, Selection(rows, None, ()), estimate, True)

    def screened_trial(self, term: Polynomial | Spline, tolerance: float) -> Fit:
        """In a large table, only a model that nearly passes on a sample is fitted to every row."""
        trial = self.trial(term, self.sample)
        if self.sample is not self.rows and largest_error(trial) <= 1.2 * tolerance:
            trial = self.trial(term, self.rows)
        if trial.model.needs_search and (self.sample is self.rows or largest_error(trial) <= tolerance):
            trial = fit_model(self.fit.table, self.fit.asked.with_term(self.index, term), self.options)
        return trial

    def free_scatter(self, problem: KnotProblem, validation: Validation) -> float:
        """The RMS error of the validated spline without constraints or penalties."""
        *_, knots = islice(problem.knots(), validation.enough + 1)
        return root_mean_square(
            self.trial(replace(self.with_knots(knots), smooth=0.0), self.sample, self.plain).residuals
        )

    def terms_by_size(self, problem: KnotProblem) -> Iterator[list[Polynomial | Spline]]:
        """Those with 1, 2, … coefficients, the polynomial first, while they leave the data a degree of freedom."""
        straight_ends = self.spline.natural and self.spline.degree > 2
        first, path = self.spline.size - 2 * straight_ends, problem.knots()
        for size in range(1, self.distinct - 1):
            terms: list[Polynomial | Spline] = []
            if size <= MOST_DEGREE:
                terms.append(Polynomial.of_degree(self.spline.argument, size))
            if size >= first and (knots := next(path, None)) is not None and (knots or self.spline.knots):
                terms.append(self.with_knots(knots))
            yield terms

    def validated(self) -> tuple[KnotProblem, Validation, bool]:
        """Also whether whole blocks were held out.

        Correlation and outliers can only be told from a trend once the model follows the trend. So a pilot spline is
        fitted first, and its residuals give the blocks and the robust weights.
        """
        rows, model = self.rows, self.fit.model.with_term(self.index, self.spline)
        design, others = Design(model, rows), self.fit.estimate.design
        # The other terms' knots, centres and parameters may shift to make room, as they will in the real fit.
        about = np.zeros(design.width)
        for basis, own in design.parts():
            for earlier, theirs in others.parts():
                if earlier.term is basis.term:
                    about[own] = self.fit.estimate.coefficients[theirs]
        design = design.linearised(about)
        folds = np.resize(np.arange(FOLDS, dtype=np.uint8), len(rows))
        if self.sample is rows:
            folds[np.argsort(rows.points(self.spline.argument), kind="stable")] = folds.copy()
        weights, blocks = rows.weights, False
        problem = KnotProblem(design, self.spline, folds, weights)
        for _ in range(PASSES):
            pilot = self.trial(self._trend(problem), rows, self.plain).estimate
            memory = pilot.matched_noise.memory
            if memory is not None:
                folds, blocks = (memory.labels % FOLDS).astype(np.uint8), True
            if pilot.reweighting is not None:
                weights = pilot.reweighting.weights * (1.0 if rows.weights is None else rows.weights)
            if memory is not None or pilot.reweighting is not None:
                problem = KnotProblem(design, self.spline, folds, weights)
            if pilot.reweighting is None:
                break
        return problem, problem.validate(), blocks

    def _trend(self, problem: KnotProblem) -> Spline:
        """The spline whose residuals are to be taken as noise: the best by BIC when the noise may be autoregressive.

        A count validated on single rows would not do: it follows correlated noise, and so hides the correlation.
        """
        terms = (replace(self.with_knots(knots), smooth=0.0) for knots in problem.knots())
        if self.sample is not self.rows:
            return list(islice(terms, GENEROUS_KNOTS + 1))[-1]
        order, scores = np.argsort(self.rows.points(self.spline.argument), kind="stable"), dict[Spline, float]()
        for term in terms:
            progress.report("Telling the trend from the noise")
            residuals = self.trial(term, self.rows, self.plain).estimate.pilot_scores[order]
            earlier = np.column_stack([residuals[1:-1], residuals[:-2]])
            fresh = residuals[2:] - earlier @ np.linalg.lstsq(earlier, residuals[2:])[0]
            scores[term] = len(fresh) * np.log(fresh @ fresh + 1e-300) + 2 * term.size * np.log(len(order))
            best = min(scores, key=scores.__getitem__)
            if term.size > best.size + 2 * PATIENCE:
                break
        return best


def _is_monotone(term: Plain, fit: Fit, name: str) -> bool:
    """Whether the term is the input on another scale, as log(R) is, rather than a feature such as abs(x) or a step."""
    sample = fit.rows.points.take(fit.rows.sample)
    steps = np.diff(sample(term.argument)[np.unique(sample(Name(name)), return_index=True)[1]])
    return bool(np.all(steps > 0) or np.all(steps < 0))


def largest_error(fit: Fit) -> float:
    return float(np.nan_to_num(max(fit.residuals.max(), -fit.residuals.min()), nan=np.inf))
