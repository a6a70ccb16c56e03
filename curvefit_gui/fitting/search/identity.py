"""Of the parameter values that give the very same curve, the ones that the user means."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Name, derivative, evaluate, names
from curvefit_gui.expression.features import angles
from curvefit_gui.fitting.search.objective import Trial, moving
from curvefit_gui.model import Equation, Model


def natural(trial: Trial, asked: Model) -> Trial:
    """Signs as in the start values or else positive, phases within half a turn, and like summands in order.

    No symmetry is assumed: a change is kept only if the sum of squares shows the curve to be the same.
    """
    for position in trial.objective.separations:
        term = asked.terms[position]
        assert isinstance(term, Equation)
        trial = _Symmetries(trial, position, term).settled()
    return trial


class _Symmetries:
    def __init__(self, trial: Trial, position: int, asked: Equation) -> None:
        self.trial, self.position, self.asked = trial, position, asked
        self.own, self.parameters = trial.objective.slices[position], moving(asked)
        self.starts = np.array([each.value for each in self.parameters], float)
        self.signs = np.where(self.starts < 0, -1, 1)

    @property
    def values(self) -> Floats:
        return self.trial.values[self.own].copy()

    def settled(self) -> Trial:
        for _ in self.parameters:
            faults = self._wrong_signs(self.trial)
            flipped = (same for values in (self._flips() if faults else ()) if (same := self._same_curve(values)))
            if (better := next((each for each in flipped if self._wrong_signs(each) < faults), None)) is None:
                break
            self.trial = better
        for index, (turn, home) in self._phases().items():
            values = self.values
            if turns := np.rint((values[index] - home) / turn):
                values[index] -= turns * turn
                self.trial = self._same_curve(values) or self.trial
        groups = self.trial.objective.separations[self.position].groups
        for first, second in combinations(groups, 2):
            if len(first) == len(second):
                values = self.values
                values[first + second] = values[second + first]
                if self._disorder(values, first + second) < self._disorder(self.values, first + second):
                    self.trial = self._same_curve(values) or self.trial
        return self.trial

    def _same_curve(self, values: Floats) -> Trial | None:
        if not all(each.low <= value <= each.high for each, value in zip(self.parameters, values, strict=True)):
            return None
        trial, every = self.trial, self.trial.values.copy()
        every[self.own] = values
        other = trial.objective.at(every)
        return other if other and abs(other.cost - trial.cost) <= 1e-3 * trial.variance else None

    def _wrong_signs(self, trial: Trial) -> int:
        """A width or a frequency counts for more than all the amplitudes."""
        phases = {self.parameters[index].name for index in self._phases()}
        found = trial.model.terms[self.position].free_parameters
        return sum(
            len(found) if asked in self.parameters else 1
            for asked, each in zip(self.asked.free_parameters, found, strict=True)
            if asked.name not in phases and (each.value or 0) * (asked.value or 1) < 0
        )

    def _phases(self) -> dict[int, tuple[float, float]]:
        """For each parameter that only shifts a wave: the shift of one whole turn, and the value to stay near."""
        term = self.trial.model.terms[self.position]
        assert isinstance(term, Equation)
        values, phases, inputs = {each.name: each.value for each in term.parameters}, {}, set(term.inputs)
        for angle in angles(term.expression):
            own = inputs & set(names(angle))
            for index, each in enumerate(self.parameters):
                slope = derivative(angle, each.name)
                only_shifts = own and not {*inputs, each.name} & set(names(slope))
                if only_shifts and (rate := abs(float(evaluate(slope, values)))):
                    # In w*(x - x0) the shift is a place on x.
                    home = self.trial.design.rows.points.extent(Name(min(own)))[0] if names(slope) else 0.0
                    phases[index] = 2 * np.pi / rate, home if each.value is None else each.value
        return phases

    def _flips(self) -> Iterator[Floats]:
        phases, indices = self._phases(), range(len(self.parameters))
        wrong = [index for index in indices if index not in phases and self.values[index] * self.signs[index] < 0]
        flips = [[index] for index in wrong] + [
            [index, other] for index in wrong for other in indices if other != index
        ]
        for flip in [*flips[:24], []]:
            values = self.values
            values[flip] *= -1
            if flip:
                yield values
            for index, (turn, _) in phases.items():
                yield values + (np.arange(len(values)) == index) * turn / 2
        # In a*(exp(-k*x) - exp(-l*x)), exchanging the rates changes the sign of a.
        for group in self.trial.objective.separations[self.position].groups:
            if len(group) == 2:
                values = self.values
                values[group] = values[group[::-1]]
                yield values

    def _disorder(self, values: Floats, pair: list[int]) -> float:
        """How far two summands are from their starts or, without any, from being in ascending order."""
        found, starts = values[pair], self.starts[pair]
        if np.isnan(starts).all():
            return float(found[0])
        given = ~np.isnan(starts)
        logarithmic = np.where(found * starts > 0, np.log(np.abs(found / starts)) ** 2, 100.0)
        return float(logarithmic[given].sum())
