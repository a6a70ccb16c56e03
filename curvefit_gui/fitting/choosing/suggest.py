"""Proposals for a model: how many knots and where, and the smallest model that meets a tolerance."""

from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from curvefit_gui import progress
from curvefit_gui.data.wording import counted
from curvefit_gui.errors import Error
from curvefit_gui.expression import spell
from curvefit_gui.fitting.choosing.knot_path import MOST_KNOTS
from curvefit_gui.fitting.choosing.slot import Slot, largest_error
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.statistics import root_mean_square
from curvefit_gui.model import Model, Polynomial, Spline
from curvefit_gui.rounding import rounded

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
    slot = Slot(fit, along)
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
    return _suggestion(slot, slot.with_knots(knots), f"{placed} on {spell(slot.spline.argument)}{besides}. {outcome}")


def smallest_model(fit: Fit, tolerance: float, along: str | None = None) -> Suggestion:
    """The polynomial or spline on `along` with the fewest coefficients whose largest error is within `tolerance`.

    Enough knots would meet any tolerance by following the noise, so the search ends just past the validated size,
    unless the error is still falling steeply there.
    """
    if not 0 < tolerance < np.inf:
        raise Error("Give a tolerance above 0: the largest error that you can accept.", "tolerance")
    slot = Slot(fit, along)
    problem, validation, _ = slot.validated()
    unit = f" {unit}" if (unit := fit.table.column(fit.model.target).unit) else ""
    own = fit.model.terms[slot.index].size if slot.index < len(fit.model.terms) else 0
    limit, own_error = slot.spline.size + validation.best + SPARE_SIZE, largest_error(fit)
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
        term, trial = min(trials, key=lambda pair: max(largest_error(pair[1]), tolerance))
        if (reached := largest_error(trial)) <= tolerance:
            sentence = f"{_described(term)} is the smallest that passes: its largest error is "
            return _suggestion(slot, term, f"{sentence}{rounded(reached, 3)}{unit}.")
        if closest is None or reached < closest[0]:
            closest = reached, term
        scatter.append(min(root_mean_square(each.residuals) for _, each in trials))
        if size >= limit and not (len(scatter) > 2 and scatter[-1] < 0.5 * scatter[-3]):
            break
    if closest is None:
        raise refusal or Error("There are too few rows to compare models. Include more of them.")
    wanted, (reached, term) = f"{rounded(tolerance)}{unit}", closest
    if slot.sample is not slot.rows:
        reached = largest_error(slot.trial(term, slot.rows))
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


def _suggestion(slot: Slot, term: Polynomial | Spline, sentence: str) -> Suggestion:
    return Suggestion(slot.fit.asked.with_term(slot.index, term), slot.options, sentence)


def _described(term: Polynomial | Spline) -> str:
    if isinstance(term, Spline):
        return f"A spline with {counted(len(term.knots), 'knot')}"
    return "A straight line" if term.size == 1 else f"A polynomial of degree {term.size}"
