"""The last descent, repeated until robust weights, automatic penalties and pinned points agree with its result."""

from dataclasses import replace
from typing import Any

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.estimate import Estimate
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.fitting.search.descent import ROUGH, descend
from curvefit_gui.fitting.search.objective import Trial
from curvefit_gui.fitting.search.reduction import reweighted
from curvefit_gui.fitting.search.spacing import Spacings
from curvefit_gui.fitting.solving.design import Design, row_slices
from curvefit_gui.fitting.solving.equalities import pinned_points
from curvefit_gui.fitting.solving.penalties import PenaltyKey
from curvefit_gui.fitting.solving.robust import robust_scale, robust_weights
from curvefit_gui.model import Spline

MOST_PASSES = 60
PENALTY_PASSES = 4
"""A strength and the places that suit it can chase each other for ever, to no visible effect."""


def weighted_residuals(trial: Trial, rows: Rows) -> Floats:
    residuals = rows.response.copy()
    for part in row_slices(len(rows), trial.design.width):
        residuals[part] -= trial.fitted(rows.points.take(part))
    return rows.weigh(residuals)


def chosen_strengths(trial: Trial) -> dict[PenaltyKey, float]:
    """Of the automatic penalties, as a fit with the trial's knots and centres would choose them."""
    objective = trial.objective
    smooths = [term.smooth for term in objective.model.active if isinstance(term, Spline)]
    if "auto" not in (objective.options.ridge, *smooths):
        return {}
    options = replace(objective.options, through=(), shape=(), robust=None, sigma=None)
    return Estimate(Design(trial.model, objective.rows), options).strengths


def settle(trial: Trial, rows: Rows, spacings: Spacings, tolerance: float) -> Trial | None:
    """The minimum on `rows` that is nearest to `trial`, which may be on other rows. None if it is undefined on these.

    Pins are heavy rows, whose targets are shifted by what the curve still misses: the method of multipliers. That
    meets them exactly, whether a coefficient or a nonlinear parameter has to give way.
    """
    options, moved = trial.objective.options, np.inf
    for done in range(MOST_PASSES):
        objective, before = trial.objective, trial
        changes: dict[str, Any] = {} if objective.rows is rows else {"rows": rows}
        if options.robust:
            residuals = weighted_residuals(trial, rows)
            changes["rows"] = reweighted(rows, robust_weights(options.robust, residuals, robust_scale(residuals)))
        if done < PENALTY_PASSES and (strengths := chosen_strengths(trial)):
            changes["strengths"] = strengths
        if objective.pins is not None and done:
            changes["pins"] = objective.pins[0], objective.pins[1] + _misses(trial)
        started = replace(objective, **changes).at(trial.values) if changes else trial
        if started is None:
            return trial if done else None
        rough = bool(options.robust) and moved > ROUGH
        trial = descend(started, spacings, max(tolerance, ROUGH / 100) if rough else tolerance)
        if not (options.robust or options.through or "strengths" in changes):
            break
        sample = trial.objective.sample
        change = rows.weigh(trial.fitted(sample) - before.fitted(sample), rows.sample)
        moved = float(np.mean(change**2)) * len(rows) / trial.variance
        if done and moved < max(tolerance, 1e-9) * 10 and _pins_met(trial):
            break
    return trial


def _misses(trial: Trial) -> Floats:
    points, wanted = pinned_points(trial.objective.model, trial.objective.options)
    return wanted - trial.fitted(points)


def _pins_met(trial: Trial) -> bool:
    rows = trial.objective.rows
    return (
        trial.objective.pins is None or np.abs(_misses(trial)).max() <= 1e-10 * np.abs(rows.response[rows.sample]).max()
    )
