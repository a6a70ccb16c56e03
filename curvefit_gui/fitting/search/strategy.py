"""The order of a search: start, descend, try rival places for each term, and settle on all the rows."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import numpy as np

from curvefit_gui import progress
from curvefit_gui.blas import one_blas_thread
from curvefit_gui.errors import Error
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.fitting.search.coordinates import Coordinates
from curvefit_gui.fitting.search.descent import FINE, ROUGH, descend, promised_gain
from curvefit_gui.fitting.search.identity import natural
from curvefit_gui.fitting.search.objective import Objective, Trial, moving
from curvefit_gui.fitting.search.proposals import equations, knots, peaks, periods
from curvefit_gui.fitting.search.proposals.background import Background
from curvefit_gui.fitting.search.proposals.corners import is_broken_line
from curvefit_gui.fitting.search.reduction import can_pool, oscillates, reduced, without_spikes
from curvefit_gui.fitting.search.settling import chosen_strengths, settle, weighted_residuals
from curvefit_gui.fitting.search.spacing import Spacings
from curvefit_gui.fitting.search.verdict import standard_errors, verdict
from curvefit_gui.fitting.solving.equalities import pinned_points
from curvefit_gui.fitting.solving.robust import robust_scale
from curvefit_gui.lazy import lazy
from curvefit_gui.model import Equation, Fourier, Model, Rbf, Spline, Term

SEARCH_ROWS = 4096
"""Twice as many rows or more are reduced to this many. A cycle is sought in a sample four times as large."""
LARGE_TOLERANCE = 1e-6
"""On many rows, stop within a thousandth of a standard error."""

# Each has rivals(asked, term, background), and all but knots have start(asked, term, background).
PROPOSERS: dict[type, Any] = {Equation: equations, Fourier: periods, Rbf: peaks, Spline: knots}

UNDEFINED = "The equation is undefined at some rows with these parameter values. Change them, or leave those rows out."


@dataclass(frozen=True)
class Found:
    model: Model
    """Resolved, with every free parameter at the optimum."""
    notices: tuple[str, ...]
    converged: bool


def search(model: Model, rows: Rows, options: FitOptions) -> Found:
    """`model` is bound to the table, and the holds in `options` are settled. The same input gives the same result."""
    # scipy brings a BLAS of its own, which has to be loaded to be limited.
    import_module("scipy.optimize")
    with np.errstate(all="ignore"), one_blas_thread():
        return _Search(model, rows, options).run()


def _has_start(term: Term) -> bool:
    """Knots at quantiles are a fair start; evenly spaced peaks are not."""
    if isinstance(term, Spline | Rbf):
        return isinstance(term, Spline) or term.count is None
    return all(each.value is not None for each in moving(term))


class _Search:
    def __init__(self, asked: Model, rows: Rows, options: FitOptions) -> None:
        self.asked, self.rows, self.options = asked, rows, options
        self.model = asked.resolve(rows.points)
        self.spacings, self.notices = Spacings(rows.points), list[str]()
        self.unaided: list[int] = []
        """The terms that had no start at all, and so have been searched for widely once `_started` is done."""
        self.searched = [at for at, term in enumerate(asked.terms) if term.enabled and moving(term)]
        self.pool = can_pool(asked)
        count = max(SEARCH_ROWS * (4 if oscillates(asked) else 1), 8 * asked.size)
        self.few = reduced(rows, count, self.pool and not options.robust)
        pins = pinned_points(asked, options) if options.through else None
        searched_rows = without_spikes(self.few) if options.robust else self.few
        self.objective = Objective(self.model, searched_rows, options, pins=pins)

    @lazy
    def broken_line(self) -> bool:
        """Whether the search is only for straight pieces by plain least squares, which `corners` solves exactly."""
        options, terms = self.options, self.model.active
        if options.robust or options.through or options.hold or options.ridge or self.few is not self.rows:
            return False
        searched = [term for term in terms if term.needs_search]
        smoothed = any(term.smooth for term in terms if isinstance(term, Spline))
        return len(searched) == 1 and is_broken_line(searched[0]) and not smoothed

    def _polished(self, trial: Trial, tolerance: float) -> Trial | None:
        # A broken line is exact already, but for rounding, which only data without noise shows.
        if self.broken_line and trial.cost > 1e20 * trial.objective.rounding:
            return trial
        return settle(trial, self.few, self.spacings, tolerance)

    def run(self) -> Found:
        given = self._given()
        trial = given and self._if_already_best(given)
        if trial is None:
            started = self._started()
            trial = self._settled(self._explored(started), started, given)
        faults, remarks = verdict(trial, self.asked, self.spacings, self.broken_line)
        model = replace(trial.model, terms=tuple(map(_ascending, trial.model.terms)))
        return Found(model, (*faults, *self.notices, *remarks), not faults)

    def _given(self) -> Trial | None:
        """The trial at the user's own values, if there is one for every parameter."""
        if any(each.value is None for at in self.searched for each in moving(self.asked.terms[at])):
            return None
        return self.objective.at(self.objective.values_in(self.model))

    def _if_already_best(self, given: Trial) -> Trial | None:
        """Values to which a descent returns came from an earlier search, and need no new one."""
        if not self.searched:
            return settle(given, self.rows, self.spacings, FINE)
        if self.few is not self.rows:
            return None
        coordinates = Coordinates(given.objective, self.spacings, given.values)
        reach = coordinates.reach.copy()
        for run in coordinates.runs:
            reach[run.indices] = np.inf
        errors = standard_errors(given)
        if not np.all((errors <= 100 * reach) & np.isfinite(errors)):
            # On a plateau nothing moves because nothing has any effect.
            return None
        if not (self.options.robust or self.options.through or chosen_strengths(given)):
            if promised_gain(given, coordinates, coordinates.start) > 10 * given.variance:
                return None
            if descend(given, self.spacings, 1e-6, rounds=1, steps=4).cost < given.cost - 1e-5 * given.variance:
                return None
        if (trial := self._polished(given, FINE)) is None:
            return None
        moved = np.sum((trial.jacobian @ (trial.values - given.values)) ** 2)
        return trial if moved < 1e-5 * trial.variance else None

    def _background(self, trial: Trial, position: int) -> Background:
        return Background(trial, position, self.objective.rows, self.spacings, self.pool)

    def _partial(self, model: Model, missing: list[int]) -> Trial | None:
        terms = tuple(replace(term, enabled=False) if at in missing else term for at, term in enumerate(model.terms))
        objective = Objective(replace(model, terms=terms), self.objective.rows, FitOptions())
        return objective.at(objective.values_in(model))

    def _started(self) -> Trial:
        """Terms without a start get one, each against those placed before it; then rough starts are sharpened."""
        model = self.model
        missing = [at for at in self.searched if not _has_start(self.asked.terms[at])]
        if self.objective.separations and self._partial(model, missing) is None:
            self._forget_starts()
            model, missing = self.model, [at for at in self.searched if not _has_start(self.asked.terms[at])]
        self.unaided = [at for at in missing if all(each.value is None for each in moving(self.asked.terms[at]))]
        # A baseline has to be there before peaks can be told from it.
        missing.sort(key=lambda at: not isinstance(model.terms[at], Equation))
        rough = [at for at in self.searched if at not in missing and isinstance(model.terms[at], Rbf | Fourier)]
        for position in [*missing, *rough]:
            progress.report("Finding start values")
            if (others := self._partial(model, [*missing, position])) is None:
                raise Error(UNDEFINED)
            term = model.terms[position]
            term = PROPOSERS[type(term)].start(self.asked.terms[position], term, self._background(others, position))
            model, missing = model.with_term(position, term), [at for at in missing if at != position]
        if (trial := self.objective.at(self.objective.values_in(model))) is None:
            raise Error(UNDEFINED, "through" if self.options.through else None)
        return trial

    def _forget_starts(self) -> None:
        for position in self.searched:
            if isinstance(term := self.asked.terms[position], Equation):
                blank = tuple(each if each.fixed else replace(each, value=None) for each in term.parameters)
                self.asked = self.asked.with_term(position, replace(term, parameters=blank))
        self.notices.append(
            "The equation is undefined at some rows with the given start values, so they were not used."
        )

    def _explored(self, trial: Trial) -> Trial:
        only = self.searched[0] if len(self.searched) == 1 else None
        alone = None if only is None else self.asked.terms[only]
        if not (isinstance(alone, Spline) and (alone.count is not None or self.broken_line)):
            trial = descend(trial, self.spacings, ROUGH, rounds=3)
        if only in self.unaided:
            return trial
        for _ in range(3 if only is None else 1):
            before = trial
            for position in self.searched:
                term, background = trial.model.terms[position], self._background(trial, position)
                rivals = PROPOSERS[type(term)].rivals(self.asked.terms[position], term, background)
                trial = self._best(trial, position, rivals)
            if trial.cost > before.cost - trial.variance:
                break
        return trial

    def _best(self, trial: Trial, position: int, rivals: list[Term]) -> Trial:
        best, objective = trial, trial.objective
        for term in rivals:
            if rival := objective.at(objective.values_in(trial.model.with_term(position, term))):
                rival = rival if self.broken_line else descend(rival, self.spacings, ROUGH, rounds=1)
                best = rival if rival.cost < best.cost - 1e-9 * best.variance else best
        return best

    def _settled(self, trial: Trial, started: Trial, given: Trial | None) -> Trial:
        large = self.few is not self.rows
        tolerance = ROUGH if large else FINE
        found = self._polished(trial := natural(trial, self.asked), tolerance) or trial
        if self.options.robust and not self.unaided and (own := self._polished(started, tolerance)):
            # A burst of outliers can mislead the search, and not a good start.
            scales = [robust_scale(weighted_residuals(each, self.few)) for each in (own, found)]
            found = own if scales[0] < 0.95 * scales[1] else found
        if not large:
            return found
        if given and not self.options.robust:
            # The summary can miss a narrow feature that the start is on; and an earlier optimum is nearer still.
            whole = replace(found.objective, rows=self.rows)
            both = [each for values in (found.values, given.values) if (each := whole.at(values))]
            found = min(both, key=lambda each: each.cost, default=found)
        if (polished := settle(found, self.rows, self.spacings, LARGE_TOLERANCE)) is None:
            raise Error(f"{UNDEFINED} Bounds can keep the search away from such values.")
        return polished


def _ascending(term: Term) -> Term:
    if isinstance(term, Spline) and term.enabled and term.needs_search:
        return term.with_free_values(sorted(term.knots[index] for index in term.free_indices))
    return term
