"""The knots of a broken line, exactly.

Its sum of squares has a corner wherever a knot passes a row, which stalls a descent and makes many small minima. But
once each knot is given a gap between two rows the problem is linear: a hinge at the gap's left end plus a step is a
hinge anywhere in the gap. So the search is over gaps, and running sums make each trial independent of the row count.
"""

from typing import NamedTuple

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats, Indices, Mask
from curvefit_gui.fitting.search.proposals.background import Background
from curvefit_gui.model import Spline, Term

SHIFTS = np.array([-13, -8, -5, -3, -2, -1, 1, 2, 3, 5, 8, 13])
PAIR_SHIFTS = np.array([(left, right) for left in (-3, -1, 1, 3) for right in (-3, -1, 1, 3)])
PAIR_DISTANCES = (1, 2, 3, 5, 9, 16)
MOST_KNOTS = 12
"""The work grows as the fourth power of their number, so more go by descent as curved pieces do."""


def is_broken_line(term: Term) -> bool:
    return isinstance(term, Spline) and term.degree == 1 and len(term.free_indices) <= MOST_KNOTS


class Ramps(NamedTuple):
    """Columns that are 0 up to gap g, and slope·(x − x[g]) + step after it."""

    gaps: Indices
    slopes: Floats
    steps: Floats

    def as_rows(self) -> "Ramps":
        return Ramps(self.gaps[..., None], self.slopes[..., None], self.steps[..., None])

    def as_columns(self) -> "Ramps":
        return Ramps(self.gaps[..., None, :], self.slopes[..., None, :], self.steps[..., None, :])


class Line(NamedTuple):
    cost: float
    gaps: Indices
    shares: Floats
    """How far through its gap each knot is."""


def _from_the_end(values: Floats) -> Floats:
    return np.cumsum(values[::-1], axis=0)[::-1]


class BrokenLine:
    """`background` includes the spline without its free knots."""

    def __init__(self, term: Spline, background: Background) -> None:
        rows = background.rows
        self.places, ranks = np.unique(rows.points(term.argument), return_inverse=True)
        self.x = (self.places - self.places[0]) / (self.places[-1] - self.places[0])
        self.widths, self.lengths = np.diff(self.x), np.diff(self.places)
        low, high, self.closest = background.spacings(term.argument).knot_room(term)
        self.first, self.last = np.searchsorted(self.places, low), np.searchsorted(self.places, high, "right") - 2
        self.locked = np.array([term.knots[index] for index in term.locked])
        self.crowded_locked = np.count_nonzero(np.diff(np.sort(self.locked)) < self.closest)
        self.total = float(background.target @ background.target)
        weights = np.ones(len(rows)) if rows.weights is None else rows.weights
        series = [weights, *rows.weigh(np.vstack([background.space, background.target]))]
        # Each has a row for each gap: the sums beyond it of a series times 1, and times x − x[gap].
        self.of_steps = _from_the_end(np.column_stack([np.bincount(ranks, each)[1:] for each in series]))
        self.of_hinges = _from_the_end(self.widths[:, None] * self.of_steps)
        self.counts, self.moments = self.of_steps[:, 0].copy(), self.of_hinges[:, 0].copy()
        self.squares = _from_the_end(self.widths * (2 * self.moments - self.widths * self.counts))

    def _seen(self, ramps: Ramps) -> tuple[Floats, Floats]:
        """Their products with the background's columns, and with the target."""
        sums = ramps.slopes[..., None] * self.of_hinges[ramps.gaps] + ramps.steps[..., None] * self.of_steps[ramps.gaps]
        return sums[..., 1:-1], sums[..., -1]

    def _products(self, one: Ramps, other: Ramps) -> Floats:
        later = np.maximum(one.gaps, other.gaps)
        x = self.x[later]
        u, v = (each.slopes * (x - self.x[each.gaps]) + each.steps for each in (one, other))
        curved = one.slopes * other.slopes * self.squares[later]
        return curved + (one.slopes * v + other.slopes * u) * self.moments[later] + u * v * self.counts[later]

    def _normal_equations(self, ramps: Ramps) -> tuple[Floats, Floats]:
        gram = self._products(ramps.as_rows(), ramps.as_columns())
        shared, pulls = self._seen(ramps)
        diagonal = np.einsum("...jj->...j", gram)
        diagonal += 1e-13 * diagonal + (diagonal == 0)
        return gram - shared @ np.swapaxes(shared, -1, -2), pulls

    def _loose(self, gaps: Indices) -> Ramps:
        """A hinge for each gap, and then a step for each."""
        slopes = np.repeat([1.0, 0.0], gaps.shape[-1])
        return Ramps(np.concatenate([gaps, gaps], axis=-1), slopes, 1 - slopes)

    def _within(self, gaps: Indices) -> tuple[Floats, Floats, Indices]:
        """For (layouts, knots) gaps: the best cost and shares inside them, and the gaps that the knots would prefer."""
        count, widths = gaps.shape[1], self.widths[gaps]
        gram, pulls = self._normal_equations(self._loose(gaps))
        costs, wishes = self._solve(gram, pulls[..., None], widths)
        shares, held = np.clip(wishes, 0, 1), np.zeros(gaps.shape, bool)
        live, knots, excess = np.arange(len(gaps)), np.arange(count), np.abs(wishes - shares)
        while (outside := excess.any(axis=1)).any():
            live, excess = live[outside], excess[outside]
            held[live] = ends = held[live] | (excess >= 0.3 * excess.max(axis=1, keepdims=True))
            # A knot that is held at one end of its gap has a hinge there, and no step.
            change = np.zeros((len(live), 2 * count, 2 * count))
            change[:, knots, knots], change[:, count + knots, count + knots] = 1, ~ends
            change[:, knots, count + knots] = -widths[live] * shares[live] * ends
            own = change @ gram[live] @ change.transpose(0, 2, 1)
            own[:, count + knots, count + knots] += ends
            costs[live], wanted = self._solve(own, change @ pulls[live, :, None], widths[live])
            shares[live] = np.where(ends, shares[live], np.clip(wanted, 0, 1))
            excess = np.where(ends, 0, np.abs(wanted - shares[live]))
        costs[self._crowded(gaps, shares) | ~(costs > -1e-6 * self.total)] = np.inf
        return costs, shares, np.searchsorted(self.x, self.x[gaps] + wishes * widths) - 1

    def _solve(self, gram: Floats, pulls: Floats, widths: Floats) -> tuple[Floats, Floats]:
        """Each layout's cost, and how far through its gap each hinge and step put their knot."""
        solved, count = np.linalg.solve(gram, pulls), widths.shape[1]
        shares = -solved[:, count:, 0] / solved[:, :count, 0] / widths
        return self.total - (solved * pulls).sum(axis=(1, 2)), np.where(np.isnan(shares), 0, shares)

    def _crowded(self, gaps: Indices, shares: Floats) -> Mask:
        every = self.knots(gaps, shares)
        if len(self.locked):
            every = np.sort(np.hstack([every, np.tile(self.locked, (len(gaps), 1))]))
        return (np.diff(every) < self.closest).sum(axis=1) > self.crowded_locked

    def knots(self, gaps: Indices, shares: Floats) -> Floats:
        return np.where(shares == 1, self.places[gaps + 1], self.places[gaps] + shares * self.lengths[gaps])

    def gaps_of(self, knots: Floats) -> Indices:
        return np.searchsorted(self.places, knots) - 1

    def _tidy(self, gaps: Indices) -> Indices:
        """In order, inside the data, and one knot to a gap."""
        order = np.arange(gaps.shape[1])
        lowered = np.clip(np.sort(gaps, axis=1) - order, self.first, self.last - order[-1])
        return np.maximum.accumulate(lowered, axis=1) + order

    def best(self, gaps: Indices, jumps: int, count: int = 1) -> list[Line]:
        """The best few layouts, after each has jumped a few times to the gaps that its knots would prefer."""
        step, found = max(2**18 // gaps.shape[1] ** 2 // 4, 1), []
        for start in range(0, len(gaps), step):
            progress.report("Moving knots")
            here = self._tidy(gaps[start : start + step])
            kept, (costs, shares, wishes) = here, self._within(here)
            for _ in range(jumps):
                new_costs, new_shares, wishes = self._within(here := self._tidy(wishes))
                better = new_costs < costs
                costs[better], shares[better], kept[better] = new_costs[better], new_shares[better], here[better]
            firsts = np.unique(costs, return_index=True)[1][:count]
            found += [Line(float(costs[at]), kept[at], shares[at]) for at in firsts]
        return sorted(found, key=lambda line: line.cost)[:count]

    def _improves(self, new: Line, old: Line) -> bool:
        return new.cost < old.cost - 1e-12 * self.total

    def walked(self, line: Line) -> Line:
        """After shifting each knot, and each pair of neighbours, by a few rows for as long as that helps."""
        own = np.eye(len(line.gaps), dtype=int)
        shifts, pair_shifts = (SHIFTS, PAIR_SHIFTS) if len(own) <= 8 else (SHIFTS[3:-3], PAIR_SHIFTS[[5, 10]])
        pairs = pair_shifts[:, :1, None] * own[:-1] + pair_shifts[:, 1:, None] * own[1:]
        moves = np.vstack([*(shifts[:, None, None] * own), *pairs])
        for _ in range(30):
            (moved,) = self.best(line.gaps + moves, 1)
            if not self._improves(moved, line):
                break
            line = moved
        return line

    def _additions(self, kept: Indices, pair: bool) -> list[list[int]]:
        """Where one more knot, or two close together, would help most, with the others free to give way a little."""
        gaps = np.arange(self.first, self.last + 1)
        new, old = Ramps(gaps, np.ones(1), np.zeros(1)), self._loose(kept)
        gram, old_pulls = self._normal_equations(old)
        values, vectors = np.linalg.eigh(gram)
        whitener = vectors / np.sqrt(np.maximum(values, 1e-13 * values.max(initial=0)))
        shared, pulls = self._seen(new)
        cross = (self._products(new.as_rows(), old) - shared @ self._seen(old)[0].T) @ whitener
        pulls, shared = pulls - cross @ (old_pulls @ whitener), np.hstack([shared, cross])
        sizes = np.maximum(self.squares[gaps] - np.einsum("ij,ij->i", shared, shared), 0) + 1e-10 * self.squares[gaps]
        found = []
        if not pair:
            gains = pulls**2 / sizes
            for _ in range(3):
                best = int(gains.argmax())
                gains[max(best - len(gaps) // 25, 0) : best + len(gaps) // 25 + 1] = 0
                found += [[gaps[best]], [gaps[best] - 1]]
        for far in [each for each in PAIR_DISTANCES if pair and each < len(gaps)]:
            left, right = gaps[:-far], gaps[far:]
            overlaps = self.squares[right] + (self.x[right] - self.x[left]) * self.moments[right]
            overlaps -= np.einsum("ij,ij->i", shared[:-far], shared[far:])
            rest = np.maximum(sizes[far:] - overlaps**2 / sizes[:-far], 1e-10 * self.squares[right])
            gains = (
                pulls[:-far] ** 2 / sizes[:-far] + (pulls[far:] - overlaps * pulls[:-far] / sizes[:-far]) ** 2 / rest
            )
            best = int(gains.argmax())
            found += [[left[best] - 1, right[best]], [left[best], right[best] - 1]]
        return found

    def relocated(self, line: Line) -> Line:
        """After moving a knot, or two, to anywhere among the rows, for as long as that helps."""
        count = len(line.gaps)
        removals = [[at] for at in range(count)]
        removals += [
            [at, other] for at in range(count) for other in range(at + 1, count) if count < 7 or other == at + 1
        ]
        for _ in range(min(2 * count, 6)):
            layouts = []
            for removed in removals:
                kept = np.delete(line.gaps, removed)
                layouts += [[*kept, *added] for added in self._additions(kept, len(removed) == 2)]
            others = [each for each in self.best(np.array(layouts), 2, 3) if np.abs(each.gaps - line.gaps).max() > 2]
            moved = min(map(self.walked, self.promising(others, line)), key=lambda each: each.cost, default=line)
            if not self._improves(moved, line):
                break
            line = moved
        return line

    def promising(self, lines: list[Line], best: Line) -> list[Line]:
        """Those that a walk could still bring level with the best."""
        return [line for line in lines if line.cost < best.cost * (1 + (1 + len(best.gaps)) / len(self.x))]

    def _hopeful_gaps(self) -> Indices:
        """For one knot: the gaps where a free hinge and step gain as much as the best knot on a row does."""
        gaps = np.arange(self.first, self.last + 1)
        if len(self.locked):
            return gaps
        hinges, steps = self.of_hinges[gaps, 1:-1], self.of_steps[gaps, 1:-1]
        bend = self.squares[gaps] * (1 + 1e-10) - np.einsum("ij,ij->i", hinges, hinges)
        overlap = self.moments[gaps] - np.einsum("ij,ij->i", hinges, steps)
        rise = self.counts[gaps] - np.einsum("ij,ij->i", steps, steps) - overlap**2 / bend
        pulls = self.of_hinges[gaps, -1]
        on_row = pulls**2 / bend
        within = on_row + (self.of_steps[gaps, -1] - overlap * pulls / bend) ** 2 / np.abs(rise)
        return gaps[~(within < on_row.max() * (1 - 1e-6))]

    def solved(self, starts: list[Floats]) -> Floats | None:
        """The best knots that can be reached from any of the starts."""
        if self.last - self.first < 2 * len(starts[0]):
            return None
        if len(starts[0]) == 1:
            (line,) = self.best(self._hopeful_gaps()[:, None], 0)
        else:
            lines = self.best(self.gaps_of(np.array(starts)), 3, 3)
            walks = map(self.walked, self.promising(lines[1:], lines[0]) + lines[:1])
            line = self.relocated(min(walks, key=lambda each: each.cost))
        return self.knots(line.gaps, line.shares) if np.isfinite(line.cost) else None
