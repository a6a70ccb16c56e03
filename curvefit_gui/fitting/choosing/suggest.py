"""Proposals for a model: how many knots and where, and the smallest model that meets a tolerance."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np

from curvefit_gui import progress
from curvefit_gui.data.wording import counted
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name, spell
from curvefit_gui.fitting.choosing.knot_path import FOLDS, MOST_KNOTS, PATIENCE, KnotProblem, Validation
from curvefit_gui.fitting.design import Design
from curvefit_gui.fitting.equalities import hold_key
from curvefit_gui.fitting.estimate import Estimate
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.rows import Rows, Selection
from curvefit_gui.fitting.statistics import root_mean_square
from curvefit_gui.model import Model, Polynomial, Spline
from curvefit_gui.model.polynomial import Plain
from curvefit_gui.rounding import rounded

MOST_DEGREE = 15
"""Beyond this a polynomial swings between the points, and a spline is the safer model."""
PASSES = 2
"""Of finding robust weights and placing knots in turn."""
GENEROUS_KNOTS = 30
"""In a large table, this many follow the trend and are too few to hide correlated noise."""
SPARE_SIZE = 2
"""How many coefficients beyond the validated number a model may use to meet a tolerance."""


@dataclass(frozen=True)
class Suggestion:
    model: Model | None
    """None if no model meets the request."""
    options: FitOptions
    """The fit's, less any coefficient held in the term that was replaced."""
    sentence: str


def suggest_knots(fit: Fit, along: str | None = None) -> Suggestion:
    """The fit's model with a spline on the input `along`, its knots counted and placed by validated error."""
    slot = _Slot(fit, along)
    problem, validation, in_blocks = slot.validated()
    *_, knots = islice(problem.knots(), validation.enough + 1)
    held_out = "held-out blocks of correlated rows" if in_blocks else "held-out rows"
    if validation.exhausted:
        outcome = f"The error on {held_out} was still falling at {validation.tried}, the most that are tried."
    elif validation.tried:
        outcome = f"No number up to {validation.tried} predicts {held_out} clearly better."
    else:
        outcome = "There are too few rows to validate any."
    placed = counted(len(knots), "knot") if knots else "No knots"
    besides = f", besides {len(slot.spline.knots)} locked" if slot.spline.knots else ""
    return slot.suggestion(slot.with_knots(knots), f"{placed} on {spell(slot.spline.argument)}{besides}. {outcome}")


def smallest_model(fit: Fit, tolerance: float, along: str | None = None) -> Suggestion:
    """The polynomial or spline on `along` with the fewest coefficients whose largest error is within `tolerance`.

    Enough knots would meet any tolerance by following the noise, so the search ends just past the validated size,
    unless the error is still falling steeply there.
    """
    if not 0 < tolerance < np.inf:
        raise Error("Give a tolerance above 0: the largest error that you can accept.", "tolerance")
    slot = _Slot(fit, along)
    problem, validation, _ = slot.validated()
    unit = f" {unit}" if (unit := fit.table.column(fit.model.target).unit) else ""
    own = fit.model.terms[slot.index].size if slot.index < len(fit.model.terms) else 0
    limit, own_error = slot.spline.size + validation.best + SPARE_SIZE, _largest_error(fit)
    closest, scatter, refusal = None, [], None
    for size, terms in zip(count(1), slot.terms_by_size(problem), strict=False):
        progress.report("Looking for the smallest model", min(size / limit, 1))
        if own_error <= tolerance and own <= size:
            largest = f"{rounded(own_error, 3)}{unit}"
            return Suggestion(
                fit.asked,
                fit.options,
                f"This model passes, with a largest error of {largest}, and no smaller one does.",
            )
        trials = []
        for term in terms:
            try:
                trials.append((term, slot.screened_trial(term, tolerance)))
            except Error as error:
                refusal = error
        if not trials:
            continue
        term, trial = min(trials, key=lambda pair: max(_largest_error(pair[1]), tolerance))
        if (largest_error := _largest_error(trial)) <= tolerance:
            sentence = f"{_described(term)} is the smallest that passes: its largest error is "
            return slot.suggestion(term, f"{sentence}{rounded(largest_error, 3)}{unit}.")
        if closest is None or largest_error < closest[0]:
            closest = largest_error, term
        scatter.append(min(root_mean_square(each.residuals) for _, each in trials))
        if size >= limit and not (len(scatter) > 2 and scatter[-1] < 0.5 * scatter[-3]):
            break
    if closest is None:
        raise refusal or Error("There are too few rows to compare models. Include more of them.")
    wanted, (reached, term) = f"{rounded(tolerance)}{unit}", closest
    if slot.sample is not slot.rows:
        reached = _largest_error(slot.trial(term, slot.rows))
    if validation.exhausted:
        cause = f"No polynomial, and no spline with up to {MOST_KNOTS} knots, is within {wanted}."
    elif min(scatter) > 1.5 * slot.free_scatter(problem, validation):
        cause = f"No model is within {wanted} under the present constraints and penalties. Try loosening them."
    elif min(scatter) * np.sqrt(2 * np.log(len(fit.rows))) < tolerance or validation.tried == validation.best:
        cause = f"These rows are too few to support a model that is within {wanted}."
    else:
        noise = f"{rounded(min(scatter), 2)}{unit} RMS"
        cause = f"The noise rules out {wanted}: the rows scatter by {noise}, and a larger model would only follow that."
    return Suggestion(None, fit.options, f"{cause} {_described(term)} reaches {rounded(reached, 3)}{unit}.")


def _largest_error(fit: Fit) -> float:
    return float(np.nan_to_num(max(fit.residuals.max(), -fit.residuals.min()), nan=np.inf))


def _described(term: Polynomial | Spline) -> str:
    if isinstance(term, Spline):
        return f"A spline with {counted(len(term.knots), 'knot')}"
    return "A straight line" if term.size == 1 else f"A polynomial of degree {term.size}"


class _Slot:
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

    def suggestion(self, term: Polynomial | Spline, sentence: str) -> Suggestion:
        return Suggestion(self.fit.asked.with_term(self.index, term), self.options, sentence)

    def trial(self, term: Polynomial | Spline, rows: Rows, options: FitOptions | None = None) -> Fit:
        """With any searched parameters of the other terms left where they are."""
        model = self.fit.model.with_term(self.index, term)
        estimate = Estimate(Design(model, rows), options or self.settled)
        return Fit(self.fit.table, model, self.options, Selection(rows, None, ()), estimate, True)

    def screened_trial(self, term: Polynomial | Spline, tolerance: float) -> Fit:
        """In a large table, only a model that nearly passes on a sample is fitted to every row."""
        trial = self.trial(term, self.sample)
        if self.sample is not self.rows and _largest_error(trial) <= 1.2 * tolerance:
            trial = self.trial(term, self.rows)
        if trial.model.needs_search and (self.sample is self.rows or _largest_error(trial) <= tolerance):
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
