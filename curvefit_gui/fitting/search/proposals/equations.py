"""Proposing values for an equation's parameters: many draws, of which the best descend together."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name, derivative, names, spell
from curvefit_gui.expression.features import angles, has_corners
from curvefit_gui.fitting.search.objective import moving
from curvefit_gui.fitting.search.proposals.background import Background
from curvefit_gui.fitting.search.proposals.curves import Curves
from curvefit_gui.fitting.search.proposals.draws import Draws
from curvefit_gui.fitting.search.proposals.periodogram import strong_frequencies
from curvefit_gui.fitting.search.proposals.swarm import Swarm, assess, best_of, fly
from curvefit_gui.model import Equation

SEARCH_ROWS = 160
MOST_ROUNDS = 8
FIRST_STRETCHES = (1 / 64, 1 / 16, 1 / 4)
"""The shares of the rows from which a fit is widened."""


class Explorer:
    """Draws are judged on a few rows, and the best of them on all the background's."""

    def __init__(self, term: Equation, background: Background) -> None:
        self.term, self.background, self.random = term, background, np.random.default_rng(0)
        self.fine = Curves(term, background)
        self.parts = self.fine.parts
        self.coarse = Curves(term, background.thinned(max(SEARCH_ROWS, 20 * term.size)))
        waves = angles(term.expression)
        # A sine inside another's angle modulates it, and its own frequency is not in the spectrum.
        inner = {each for angle in waves for each in angles(angle)}
        slopes = [(derivative(angle, name), name) for angle in waves if angle not in inner for name in term.inputs]
        self.rates = [
            (slope, name)
            for slope, name in slopes
            if set(names(slope)) & set(self.parts.nonlinear) and not set(names(slope)) & set(term.inputs)
        ]
        """How fast each sine turns with an input, where that is for the search to find."""
        self.changes_pitch = len(term.inputs) == 1 and any(
            name in names(slope) and set(names(slope)) & set(self.parts.nonlinear) for slope, name in slopes
        )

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
        best = self._by_rounds(held, best)
        widened = [self._by_widening(held, share) for share in FIRST_STRETCHES if self.changes_pitch]
        return min((each for each in (best, *widened) if each is not None), key=lambda s: s.costs[0], default=None)

    def _by_widening(self, held: Mapping[str, float], share: float) -> Swarm | None:
        """A chirp shows no one frequency, but its first stretch is easy, and leads on to a longer one."""
        rows = self.background.rows
        order = np.argsort(rows.points.columns[self.term.inputs[0]], kind="stable")

        def stretch(count: int) -> Background:
            return replace(self.background, rows=rows.take(order[:count]))

        count = min(max(int(share * len(rows)), 5 * self.term.size), len(rows))
        if (swarm := Explorer(self.term, stretch(count))._by_rounds(held)) is None:
            return None
        while count < len(rows):
            count = min(count * 3 // 2, len(rows))
            curves = Curves(self.term, stretch(count).thinned(4 * SEARCH_ROWS))
            swarm = fly(curves, curves.background, swarm.values[self.distinct(swarm, 4)], 12)
        swarm = fly(self.fine, self.fine.background, swarm.values[:1], 6)
        return swarm if np.isfinite(swarm.costs[0]) else None

    def _by_rounds(self, held: Mapping[str, float], best: Swarm | None = None) -> Swarm | None:
        """Rounds of fresh draws, and of redrawing one summand at a time, until they stop finding anything better."""
        background, nonlinear = self.fine.background, self.parts.nonlinear
        if not nonlinear:
            return assess(self.fine, background, np.empty((1, 0)))
        size, groups, idle = min(len(nonlinear), 5), self.parts.movable_alone, 0
        if has_corners(self.term.expression, nonlinear):
            # No slope leads a step to its place, so it has to be drawn there.
            groups = groups + [[at] for at in range(len(nonlinear)) if [at] not in groups]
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

    def _patterned(self, best: Swarm) -> bool:
        points, residuals = self.fine.background.rows.points, best.residuals[0]
        ordered = residuals[np.argsort(next(iter(points.columns.values()), residuals), kind="stable")]
        return bool(ordered[1:] @ ordered[:-1] > 2 / np.sqrt(len(ordered)) * best.costs[0])

    def _patience(self, best: Swarm) -> int:
        """Rounds without a gain to allow: more for more parameters, and while the residuals show a pattern."""
        many = len(self.parts.nonlinear) > 2
        return self._patterned(best) * (1 + many) + (many or bool(self.parts.movable_alone or self.rates))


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
