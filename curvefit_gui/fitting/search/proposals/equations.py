"""Proposing values for an equation's parameters: many draws, of which the best descend together."""

from collections.abc import Mapping

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name, derivative, evaluate, names, spell, substitute
from curvefit_gui.expression.features import angles
from curvefit_gui.expression.tree import ZERO, Expression
from curvefit_gui.fitting.search.objective import moving
from curvefit_gui.fitting.search.proposals.background import Background
from curvefit_gui.fitting.search.proposals.draws import Draws
from curvefit_gui.fitting.search.proposals.periodogram import strong_frequencies
from curvefit_gui.fitting.search.proposals.swarm import Family, Swarm, assess, best_of, fly
from curvefit_gui.fitting.search.separation import separate
from curvefit_gui.model import Equation

SEARCH_ROWS = 160
MOST_ROUNDS = 8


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


class Explorer:
    """Draws are judged on a few rows, and the best of them on all the background's."""

    def __init__(self, term: Equation, background: Background) -> None:
        self.term, self.random = term, np.random.default_rng(0)
        self.fine = Curves(term, background)
        self.parts = self.fine.parts
        self.coarse = Curves(term, background.thinned(max(SEARCH_ROWS, 20 * term.size)))
        slopes = [(derivative(angle, name), name) for angle in angles(term.expression) for name in term.inputs]
        self.rates = [
            (slope, name)
            for slope, name in slopes
            if set(names(slope)) & set(self.parts.nonlinear) and not set(names(slope)) & set(term.inputs)
        ]
        """How fast each sine turns with an input, where that is for the search to find."""

    def drawn(self, count: int, residuals: Floats, held: Mapping[str, float], amplitudes_first: bool = False) -> Floats:
        """`residuals`, at the fine rows, say where to put features and which frequencies to try.

        An amplitude that also appears further in can take its size from the readings, or from that inner place.
        """
        background, parts = self.fine.background, self.parts
        rows = background.rows
        residuals = residuals - np.median(residuals)
        draws = Draws(rows.points, residuals**2, {**self.fine.fixed, **held}, count, self.random)
        for slope, name in self.rates:
            if not set(names(slope)) <= draws.values.keys():
                draws.aim(slope, 2 * np.pi * self._frequencies(name, residuals, count))
        for name in parts.amplitudes if amplitudes_first else ():
            draws.place(Name(name), np.full((count, 1), np.ptp(rows.response)))
        for column in parts.columns:
            draws.place(column, np.ones((count, 1)))
        draws.place(parts.rest, np.abs(self.random.choice(rows.response, (count, 1))) + 1e-300)
        values = np.column_stack(list(map(draws.within, parts.nonlinear, self.fine.low, self.fine.high)))
        values = values[np.isfinite(values).all(axis=1)]
        if len(values) and not held:
            self.fine.least_reach = self.coarse.least_reach = 0.03 * np.median(np.abs(values), axis=0)
        return values

    def _frequencies(self, name: str, residuals: Floats, count: int) -> Floats:
        background = self.fine.background
        x, spacing = background.rows.points(Name(name)), background.spacings(Name(name))
        trend = background.rows.weigh(np.vander((x - x.mean()) / spacing.span, 2).T).T
        level = residuals - trend @ np.linalg.lstsq(trend, residuals)[0]
        peaks = np.r_[strong_frequencies(x, level, background.rows, spacing, 5 + len(self.rates)), 1 / spacing.span]
        chosen = peaks[(len(peaks) * self.random.random((count, 1)) ** 2).astype(int)]
        # A sine that is squared or rectified repeats twice in each turn.
        chosen = np.where(self.random.random((count, 1)) < 0.2, chosen / 2, chosen)
        slow = self.random.uniform(0.1, 2, (count, 1)) / spacing.span
        return np.where(self.random.random((count, 1)) < 0.1, slow, chosen)

    def flown(self, batches: list[Floats], each: int) -> Swarm | None:
        """The best of each batch descend. None if the equation is undefined for all of them."""
        coarse, fine = self.coarse, self.fine
        starts = [best_of(coarse, coarse.background, batch, each) for batch in batches if len(batch)]
        if not sum(map(len, starts)):
            return None
        swarm = fly(coarse, coarse.background, np.vstack(starts), 15 + 5 * min(len(self.parts.nonlinear), 5))
        if coarse.background.rows is not fine.background.rows:
            swarm = fly(fine, fine.background, swarm.values[self.distinct(swarm, 4)], 12)
        return swarm if np.isfinite(swarm.costs[0]) else None

    def distinct(self, swarm: Swarm, count: int) -> list[int]:
        chosen = [0]
        for member, cost in enumerate(swarm.costs):
            if np.isfinite(cost) and cost > swarm.costs[chosen[-1]] * (1 + 1e-2 / swarm.residuals.shape[1]):
                chosen.append(member)
        return chosen[:count]

    def explored(self, held: Mapping[str, float], best: Swarm | None = None) -> Swarm | None:
        """Rounds of fresh draws, and of redrawing one summand at a time, until they stop finding anything better."""
        background, nonlinear = self.fine.background, self.parts.nonlinear
        if not nonlinear:
            return assess(self.fine, background, np.empty((1, 0)))
        size, groups, idle = min(len(nonlinear), 5), self.parts.movable_alone, 0
        for _ in range(MOST_ROUNDS):
            count = 60 * size**2 if size < 3 else 150 * size
            batches = [self.drawn(count, background.target, held)]
            if self.parts.amplitudes:
                batches.append(self.drawn(count, background.target, held, amplitudes_first=True))
            if best is not None:
                for group in groups:
                    others = {name: best.values[0, at] for at, name in enumerate(nonlinear) if at not in group}
                    batches.append(self.drawn(50 * len(group), best.residuals[0], others | dict(held)))
            found = self.flown(batches, 6 * size if len(batches) == 1 else max(8 * size // len(batches), 3))
            if found is None:
                continue
            margin = 0.1 * background.variance(found.costs[0])
            idle = 0 if best is None or found.costs[0] < best.costs[0] - margin else idle + 1
            best = found if best is None or found.costs[0] < best.costs[0] else best
            if idle >= self._patience(best):
                break
        return best

    def _patience(self, best: Swarm) -> int:
        """Rounds without a gain to allow: more for more parameters, and while the residuals show a pattern."""
        points, residuals, count = self.fine.background.rows.points, best.residuals[0], len(self.parts.nonlinear)
        ordered = residuals[np.argsort(next(iter(points.columns.values()), residuals), kind="stable")]
        patterned = ordered[1:] @ ordered[:-1] > 2 / np.sqrt(len(ordered)) * best.costs[0]
        return int(patterned) * (1 + (count > 2)) + (count > 2 or bool(self.parts.movable_alone or self.rates))


def start(asked: Equation, term: Equation, background: Background) -> Equation:
    """With the missing start values found to suit those that were given."""
    explorer = Explorer(term, background)
    given = {each.name: each.value for each in asked.free_parameters if each.value is not None}
    held = {name: given[name] for name in explorer.parts.nonlinear if name in given}
    best = explorer.explored(held) or (explorer.explored({}) if held else None)
    if best is None:
        raise Error(
            f"{spell(term.expression)} is undefined at some rows for every value of its parameters that was tried. "
            "Give start values, or leave out the rows where it takes a root or a logarithm of a negative number or "
            "divides by zero."
        )
    return explorer.fine.as_term(best, 0)


def rivals(asked: Equation, term: Equation, background: Background) -> list[Equation]:
    explorer = Explorer(term, background)
    curves, values = explorer.fine, {each.name: each.value for each in term.parameters}
    background = curves.background
    present = assess(curves, background, np.array([[values[name] for name in curves.parts.nonlinear]], float))
    best = explorer.explored({}, present if np.isfinite(present.costs[0]) else None)
    if best is None or not best.costs[0] < present.costs[0] - 0.1 * background.variance(best.costs[0]):
        return []
    if any(each.value is not None for each in moving(asked)) and np.isfinite(present.costs[0]):
        rival = np.vstack([curves.curve(best, 0), curves.tangents(best.values[:1], best.coefficients[:1])[0]])
        if background.stands_apart(curves.curve(present, 0), rival):
            return []
    return [curves.as_term(best, 0)]
