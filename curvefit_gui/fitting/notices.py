"""What a user should know about a fit, in plain sentences."""

from typing import TYPE_CHECKING

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Name, spell, spell_name
from curvefit_gui.fitting.coefficients import term_label
from curvefit_gui.fitting.intervals.noise import is_rounding
from curvefit_gui.fitting.intervals.trend import missed_trend
from curvefit_gui.model import Equation, Spline
from curvefit_gui.model.points import Points

if TYPE_CHECKING:
    from curvefit_gui.fitting.fit import Fit

DOWN_WEIGHTED = 0.5
"""A robust weight below this is counted and marked."""


def trend_input(fit: "Fit") -> str | None:
    estimate = fit.estimate
    residuals = estimate.pilot_scores
    if estimate.matched_noise.kind == "none" or is_rounding(estimate.linear_pilot, residuals):
        return None
    # Too few rows cannot show memory, however plain their pattern.
    if estimate.matched_noise.memory is None and len(residuals) > 60:
        return None
    return missed_trend(estimate.linear_pilot, residuals)


def interval_method(fit: "Fit") -> str:
    """A phrase that follows "95% confidence band, …"."""
    noise = fit.estimate.noise
    if noise.kind == "none":
        return "undefined: no degrees of freedom are left"
    if fit.options.intervals == "bootstrap":
        method = f"from {fit.options.replicates:,} resamplings of the rows"
    elif noise.kind == "known":
        method = "from the stated σ"
    elif noise.kind == "pooled":
        method = "textbook, for independent noise of one size"
    elif noise.memory is None:
        method = "allowing for noise of uneven size"
    elif fit.missed_trend:
        method = "widened for a trend that the model misses"
    elif noise.memory.by_set_point:
        method = f"allowing for errors shared at each value of {noise.memory.along}"
    else:
        method = "allowing for correlated noise"
    if fit.estimate.penalties and fit.options.intervals != "bootstrap":
        method += ", and for the penalty's bias"
    return method + (", within the required shape" if fit.options.shape else "")


def fit_notices(fit: "Fit") -> list[str]:
    estimate = fit.estimate
    notices = [notice for basis in estimate.design.bases for notice in basis.notices]
    for term in fit.model.active:
        if isinstance(term, Equation):
            columns, fitted = term.inputs, [parameter.name for parameter in term.parameters]
            taken = [
                f"{_listed(names)} as {what}" for names, what in ((columns, "data"), (fitted, "parameters")) if names
            ]
            notices.append(f"The equation takes {', and '.join(taken)}.")
    return [*notices, *_rank(fit), *_swing(fit), *_noise(fit), *_options(fit), *fit.spelled.notices]


def _listed(names: "list[str] | tuple[str, ...]") -> str:
    return ", ".join(map(spell_name, names))


def _rank(fit: "Fit") -> list[str]:
    solution, design = fit.estimate.linear, fit.estimate.linearised
    if not solution.undetermined.size:
        return []
    unseen = solution.inseparable(np.eye(design.width))
    involved = [
        basis.term
        for (basis, own), moving in zip(design.parts(), design.tangent_slices, strict=True)
        if unseen[own].any() or unseen[moving].any()
    ]
    labels = " and ".join(map(term_label, involved))
    if any(term.needs_search for term in involved):
        lost = [row.basis for row in (*fit.coefficients, *fit.quantities) if np.isnan(row.std_error)]
        listed = ", ".join(lost[:8]) + (", …" if len(lost) > 8 else "") if fit.estimate.noise.kind != "none" else labels
        return [
            f"The data cannot separate {listed}: other values fit equally well, so these have no interval. "
            "Fix one of them, or simplify the model."
        ]
    cause = (
        "There are more coefficients than rows" if len(fit.rows) < fit.model.size else "Some columns repeat or overlap"
    )
    choice = "smallest coefficients"
    if len(involved) == 1 and isinstance(involved[0], Spline):
        cause, choice = "Some knots have too few rows between them", "least rough curve"
    return [
        f"{cause}, so the data does not determine every coefficient of {labels}. "
        f"Of the equally good fits, this one has the {choice}; the coefficients involved have no interval, and the "
        "band does not cover that choice."
    ]


def _swing(fit: "Fit") -> list[str]:
    """Least squares is free to do anything between the rows, and in a gap it often does."""
    rows = fit.rows
    if len(fit.model.inputs) != 1:
        return []
    (name,) = fit.model.inputs
    grid = np.linspace(*rows.points.extent(Name(name)), 257)
    left = fit.left_side(Points({name: grid}, len(grid)))
    left = np.where(np.isfinite(left), left, rows.response[0])
    fitted = rows.response[rows.sample] - fit.estimate.residuals[rows.sample]

    def overshoot(*seen: Floats) -> Floats:
        low, high = min(each.min() for each in seen), max(each.max() for each in seen)
        return np.maximum(low - left, left - high) - 2 * (high - low) - 1e-9 * max(-low, high)

    # The sample settles nearly every case without a pass over all the rows.
    if overshoot(fitted).max() <= 0 or (beyond := overshoot(fitted, rows.response)).max() <= 0:
        return []
    return [
        f"Near {name} = {grid[beyond.argmax()]:.4g} the curve swings far outside the data, with too few rows there to "
        'hold it. Remove knots or centres there, lower the degree, or use a spline with smooth="auto".'
    ]


def _noise(fit: "Fit") -> list[str]:
    estimate, notices = fit.estimate, []
    used, found = estimate.noise, estimate.matched_noise
    if used.kind == "none":
        return ["The model has as many parameters as there are rows, so there is no interval. Use fewer, or more rows."]
    if fit.missed_trend:
        notices.append(
            f"The residuals follow a pattern along {fit.missed_trend}: the model misses a trend. "
            "Raise the degree, or add knots or a term."
        )
    elif found.memory is not None and found.memory.inflation < 1:
        effect = "The intervals allow for that." if used is found else "These intervals are wider than they need be."
        notices.append(f"The residuals oscillate, as hum does, and so partly cancel in the fit. {effect}")
    elif found.memory is not None:
        memory = found.memory
        shared = (
            f"Rows at the same value of {memory.along} share an error"
            if memory.by_set_point
            else f"Residuals that are neighbours in {memory.along or 'the file'} are correlated"
        )
        effect = (
            "The intervals allow for that." if used is found else 'These intervals ignore that; "auto" allows for it.'
        )
        size, worth = len(fit.rows), max(len(fit.rows) / max(memory.inflation, 1), 1)
        notices.append(f"{shared}, so the {size:,} rows say as much as about {worth:,.0f} independent ones. {effect}")
        if memory.by_set_point and found.blocks is None:
            notices[-1] += " With so few values, a model that is too stiff would look the same."
    if fit.options.sigma and found.kind != "known":
        ratio = np.sqrt(found.effective_variance * fit.rows.weight_scale)
        outcome = "The intervals are widened to match." if used is found else "These intervals still trust σ."
        if fit.options.intervals != "bootstrap":
            notices.append(
                f"The residuals call for intervals {ratio:.2g} times as wide as the stated σ gives. {outcome}"
            )
    return notices


def _options(fit: "Fit") -> list[str]:
    estimate, notices = fit.estimate, []
    if (robust := estimate.reweighting) is not None:
        if not robust.converged:
            notices.append(
                "The robust fit did not settle, so it may not be the best one. Try Huber, or a simpler model."
            )
        if count := int(np.count_nonzero(robust.weights < DOWN_WEIGHTED)):
            notices.append(f"The robust fit gives {count:,} of the {len(fit.rows):,} rows less than half their weight.")
    for penalty in estimate.penalties:
        if penalty.strength == "auto":
            what = (
                "ridge λ"
                if penalty.key == "ridge"
                else f"smoothing on {spell(fit.model.terms[penalty.key].arguments[0])}"
            )
            notices.append(f"The data chose {what} = {estimate.strengths[penalty.key]:.3g}.")
    return notices + list(estimate.shape.notices if estimate.shape else ())
