"""Where each parameter may go, expressed as plain bounds on the variables that the descent moves."""

from dataclasses import dataclass
from itertools import pairwise
from math import inf

import numpy as np

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.fitting.search.objective import Objective, moving
from curvefit_gui.fitting.search.spacing import Spacing, Spacings
from curvefit_gui.model import Fourier, Rbf, Spline


@dataclass(frozen=True, eq=False)
class KnotRun:
    """Free knots between two fixed places. Each takes a share, from 0 to 1, of the room that those before it left.

    So bounds on the shares keep the knots in order, apart, and inside the data.
    """

    indices: Indices
    floors: Floats
    room: float

    def knots(self, shares: Floats) -> Floats:
        return self.floors + self.room * (1 - np.cumprod(1 - shares))

    def shares(self, knots: Floats) -> Floats:
        left = np.minimum.accumulate(np.clip(1 - (knots - self.floors) / self.room, 1e-9, 1))
        return np.minimum(1 - left / np.r_[1, left[:-1]], 1 - 1e-9)

    def slopes(self, shares: Floats) -> Floats:
        left = np.maximum(1 - shares, 1e-12)
        return np.tril(self.room * np.cumprod(left)[:, None] / left)


def knot_runs(term: Spline, spacing: Spacing, knots: Floats, first: int) -> list[KnotRun]:
    """`knots` are the free ones, which are at `first` and after in the vector of values."""
    low, high, gap = spacing.knot_room(term)
    fences = sorted({term.knots[index] for index in term.locked if low < term.knots[index] < high})
    order = np.argsort(knots, kind="stable")
    stretches, runs = np.searchsorted(fences, knots[order]), []
    for stretch, (left, right) in enumerate(pairwise([low - gap, *fences, high + gap])):
        if len(members := order[stretches == stretch]):
            own_gap = min(gap, (right - left) / (len(members) + 2)) or 1.0
            floors = left + own_gap * np.arange(1, len(members) + 1)
            runs.append(KnotRun(first + members, floors, right - own_gap - floors[-1]))
    return runs


class Coordinates:
    """The variables are the parameters themselves, except for knots."""

    def __init__(self, objective: Objective, spacings: Spacings, values: Floats) -> None:
        parameters = [each for position in objective.slices for each in moving(objective.model.terms[position])]
        self.low, self.high = np.array([each.low for each in parameters]), np.array([each.high for each in parameters])
        self.reach = np.where(values == 0, inf, np.abs(values))
        """A large move of each variable."""
        self.runs: list[KnotRun] = []
        for position, own in objective.slices.items():
            term = objective.model.terms[position]
            if isinstance(term, Spline) and term.needs_search:
                self.runs += knot_runs(term, spacings(term.argument), values[own], own.start)
                self.low[own], self.high[own], self.reach[own] = 0.0, 1.0, 0.3
            elif isinstance(term, Rbf) and term.needs_search:
                low, high = spacings(term.argument).peak_bounds(term.size)
                self.low[own], self.high[own] = low[term.free_mask], high[term.free_mask]
                self.reach[own] = np.tile(term.with_free_values(values[own].tolist()).widths, 2)[term.free_mask]
            elif isinstance(term, Fourier) and term.needs_search:
                spacing = spacings(term.argument)
                self.low[own], self.high[own] = min(spacing.step / 100, values[own][0] / 2), inf
                self.reach[own] *= min(values[own][0] / spacing.span, 1.0)
        self.start = np.clip(values, self.low, self.high)
        for run in self.runs:
            self.start[run.indices] = run.shares(values[run.indices])

    def values(self, variables: Floats) -> Floats:
        values = np.clip(variables, self.low, self.high)
        for run in self.runs:
            values[run.indices] = run.knots(values[run.indices])
        return values

    def jacobian(self, by_value: Floats, variables: Floats) -> Floats:
        jacobian = by_value.copy()
        for run in self.runs:
            jacobian[:, run.indices] = by_value[:, run.indices] @ run.slopes(variables[run.indices])
        return jacobian

    def pressed(self, jacobian: Floats, variables: Floats) -> Floats:
        """-1 or 1 where a variable is at its lower or upper bound and the fit would improve beyond it; else 0."""
        slopes = jacobian[0]
        near = 1e-7 * np.minimum(self.reach, self.high - self.low)
        near = np.where(np.isfinite(near), near, 0.0)
        below = (variables - self.low <= near) & (slopes >= 0)
        return ((self.high - variables <= near) & (slopes <= 0)) * 1.0 - below
