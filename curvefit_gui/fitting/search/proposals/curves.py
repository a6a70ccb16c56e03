"""An equation as a family of curves, for many values of its parameters at once."""

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import evaluate, names, substitute
from curvefit_gui.expression.tree import ZERO, Expression
from curvefit_gui.fitting.search.proposals.background import Background
from curvefit_gui.fitting.search.proposals.swarm import Family, Swarm
from curvefit_gui.fitting.search.separation import separate
from curvefit_gui.model import Equation


class Curves(Family):
    """θ is the parameters that do not enter linearly. Here the linear ones may have bounds."""

    def __init__(self, term: Equation, background: Background) -> None:
        self.term = term
        free = {each.name: each for each in term.free_parameters}
        self.parts = parts = separate(term.expression, tuple(free), tuple(free))
        self.fixed = {each.name: float(each.value or 0) for each in term.parameters if each.fixed}
        self.low, self.high = np.array([(free[name].low, free[name].high) for name in parts.nonlinear]).reshape(-1, 2).T
        low, high = np.array([(free[name].low, free[name].high) for name in parts.linear]).reshape(-1, 2).T
        self.coefficient_bounds = (low, high) if np.isfinite([low, high]).any() else None
        self.least_reach = np.zeros(len(parts.nonlinear))
        # Summands that never change go to the background, which copes with c + d*x where x is far from 0.
        still = [
            background.rows.points(substitute(column, self.fixed))
            for column, unbounded in zip(parts.columns, np.isinf(low) & np.isinf(high), strict=True)
            if unbounded and not set(names(column)) & set(parts.nonlinear)
        ]
        self.background = background.including(np.array(still)) if still else background

    def _stack(self, trees: tuple[Expression, ...], values: Floats, coefficients: Floats | None = None) -> Floats:
        known = {**self.background.rows.points.columns, **self.fixed}
        known |= dict(zip(self.parts.nonlinear, values.T[..., None], strict=True))
        if coefficients is not None:
            known |= dict(zip(self.parts.linear, coefficients.T[..., None], strict=True))
        stack = np.empty((len(values), len(trees), len(self.background.rows)))
        for index, tree in enumerate(trees):
            stack[:, index] = evaluate(tree, known)
        return stack

    def columns(self, values: Floats) -> Floats:
        return self._stack(self.parts.columns, values)

    def offset(self, values: Floats) -> Floats | None:
        return None if self.parts.rest == ZERO else self._stack((self.parts.rest,), values)[:, 0]

    def tangents(self, values: Floats, coefficients: Floats) -> Floats:
        return self._stack(self.parts.slopes, values, coefficients)

    def reach(self, values: Floats) -> Floats:
        return np.maximum(3 * np.abs(values), self.least_reach)

    def curve(self, swarm: Swarm, member: int) -> Floats:
        return self._stack((self.term.expression,), swarm.values[[member]], swarm.coefficients[[member]])[0, 0]

    def as_term(self, swarm: Swarm, member: int) -> Equation:
        found = dict(
            zip(
                self.parts.nonlinear + self.parts.linear,
                [*swarm.values[member], *swarm.coefficients[member]],
                strict=True,
            )
        )
        return self.term.with_free_values(
            [min(max(found[each.name], each.low), each.high) for each in self.term.free_parameters]
        )
