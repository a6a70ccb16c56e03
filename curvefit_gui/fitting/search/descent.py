"""From a start to the nearest minimum."""

from contextlib import suppress

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.search.coordinates import Coordinates
from curvefit_gui.fitting.search.objective import Trial
from curvefit_gui.fitting.search.spacing import Spacings

ROUGH, FINE = 1e-3, 1e-13
"""Gains, in variances of one row, that are not worth another step. A gain of 1 is a move of one standard error."""
STEPS = 40
"""Before the variables are scaled afresh."""


class _Arrived(Exception):
    pass


def descend(trial: Trial, spacings: Spacings, tolerance: float, rounds: int = 10, steps: int = STEPS) -> Trial:
    """The trial at the nearest minimum, or the best one met in `rounds` times `steps` steps."""
    if not len(trial.values):
        return trial
    if trial.objective.moves_penalty:
        # Each step is dear, its slopes are only good to a few digits, and smoothing leaves the knots little to do.
        tolerance, rounds, steps = max(tolerance, ROUGH), min(rounds, 3), min(steps, STEPS // 2)
    for _ in range(rounds):
        run = _Run(trial, spacings, tolerance, steps)
        trial = run.best
        if run.arrived or run.first.cost - trial.cost <= max(tolerance * trial.variance, 1e-15 * trial.cost):
            break
    return trial


def newton_step(jacobian: Floats, cost: float) -> tuple[Floats, float]:
    """The Gauss–Newton step, and the fall in the sum of squares that it promises."""
    sizes = np.linalg.norm(jacobian, axis=0)
    sizes[sizes == 0] = 1
    left, values, right = np.linalg.svd(jacobian / sizes, full_matrices=False)
    seen = values > 1e-12
    along = left[0, seen] * np.sqrt(cost)
    return -(along / values[seen]) @ right[seen] / sizes, float(along @ along)


def promised_gain(trial: Trial, coordinates: Coordinates, variables: Floats) -> float:
    jacobian = coordinates.jacobian(trial.jacobian, variables)
    return newton_step(jacobian * (coordinates.pressed(jacobian, variables) == 0), trial.cost)[1]


class _Run:
    """One call of scipy's trust-region solver, on variables that are 0 at the start and of order one.

    Its own scaling would depend on where zero is, and so treat epoch seconds differently from elapsed ones.
    """

    def __init__(self, start: Trial, spacings: Spacings, tolerance: float, steps: int) -> None:
        from scipy.optimize import least_squares

        self.coordinates = coordinates = Coordinates(start.objective, spacings, start.values)
        self.tolerance, self.arrived = tolerance, False
        allowed = coordinates.values(coordinates.start)
        if not np.allclose(allowed - start.values, 0, atol=1e-9 * np.abs(start.values - start.values.mean()).min()):
            start = start.objective.at(allowed) or start
        self.first = self.best = self.latest = start
        self.unit = np.sqrt(start.cost + start.objective.rounding)
        sizes = np.linalg.norm(coordinates.jacobian(start.jacobian, coordinates.start), axis=0)
        scales = np.minimum(np.minimum(self.unit / sizes, coordinates.reach), coordinates.high - coordinates.low)
        self.scales = np.where(np.isfinite(scales) & (scales > 0), scales, 1.0)
        # scipy's first trust radius is the length of the start, and it moves a start that is on a bound.
        self.origin = np.full(len(scales), len(scales) ** -0.5)
        bounds = [
            self.origin + (edge - coordinates.start) / self.scales for edge in (coordinates.low, coordinates.high)
        ]
        self.position = self.origin
        with suppress(_Arrived, np.linalg.LinAlgError):
            self._jacobian(self.origin)
            least_squares(
                self._residuals, self.origin, self._jacobian, bounds, ftol=1e-15, xtol=1e-12, gtol=None, max_nfev=steps
            )

    def _variables(self, position: Floats) -> Floats:
        return self.coordinates.start + (position - self.origin) * self.scales

    def _residuals(self, position: Floats) -> Floats:
        progress.report("Refining the fit")
        residuals = np.zeros(len(position) + 1)
        if self.latest is not self.first or np.abs(position - self.origin).max() > 1e-9:
            trial = self.first.objective.at(self.coordinates.values(self._variables(position)))
            if trial is None:
                return residuals + np.inf
            self.latest = trial
            if trial.cost < self.best.cost:
                self.best = trial
        residuals[0] = np.sqrt(self.latest.cost) / self.unit
        return residuals

    def _jacobian(self, position: Floats) -> Floats:
        """Called after each step that is accepted, and so the place to decide that it was the last."""
        trial, variables = self.latest, self._variables(position)
        negligible = max(self.tolerance * trial.variance, 1e-15 * trial.cost, trial.objective.rounding / 100)
        if promised_gain(trial, self.coordinates, variables) <= negligible:
            self.arrived = True
            raise _Arrived
        return self.coordinates.jacobian(trial.jacobian, variables) * self.scales / self.unit
