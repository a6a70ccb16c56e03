"""Proposing knots: each one, and each pair of neighbours, is taken out and put back at the best of many places."""

from dataclasses import replace

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.hinges import hinges
from curvefit_gui.fitting.search.proposals.background import Background
from curvefit_gui.fitting.search.proposals.corners import BrokenLine, is_broken_line
from curvefit_gui.fitting.solving.matrices import r_factor
from curvefit_gui.model import Spline

SEARCH_ROWS = 1024
PLACES = 96
RESTARTS = 8


class Hinges:
    """A knot at k adds max(x − k, 0)^degree to a spline, so placing knots among `places` is choosing columns.

    One factorisation reduces the rows to as many as there are places. After that a move costs a few small products.
    """

    def __init__(self, term: Spline, background: Background, places: Floats) -> None:
        points = background.rows.points
        self.places, gap = places, background.spacings(term.argument).knot_room(term)[2]
        columns = hinges(term, points(term.argument), places, points.extent(term.argument))
        factor = _shortened(np.vstack([background.project(columns), background.target]), term.degree)
        self.columns = factor[:-1] / np.maximum(np.linalg.norm(factor[:-1], axis=1, keepdims=True), 1e-300)
        self.target = factor[-1]
        self.crowded = np.abs(places - places[:, None]) < 0.99 * gap

    def _beside(self, kept: list[int]) -> tuple[Floats, Floats]:
        if not kept:
            return self.columns.copy(), self.target
        space = np.linalg.qr(self.columns[kept].T)[0]
        return self.columns - (self.columns @ space) @ space.T, self.target - space @ (self.target @ space)

    def cost(self, chosen: list[int]) -> float:
        return float(np.sum(self._beside(chosen)[1] ** 2))

    def with_one_more(self, kept: list[int]) -> tuple[list[int], float]:
        columns, residuals = self._beside(kept)
        gains = (columns @ residuals) ** 2 / (np.einsum("ij,ij->i", columns, columns) + 1e-22)
        gains[self.crowded[kept].any(axis=0)] = -np.inf
        best = int(gains.argmax())
        return sorted([*kept, best]), float(residuals @ residuals - gains[best])

    def with_two_more(self, kept: list[int]) -> tuple[list[int], float]:
        """Two knots together can make a step or a bump where neither helps alone."""
        columns, residuals = self._beside(kept)
        columns /= np.sqrt(np.einsum("ij,ij->i", columns, columns) + 1e-22)[:, None]
        columns[self.crowded[kept].any(axis=0)] = 0
        pulls, overlaps = columns @ residuals, columns @ columns.T
        gains = pulls[:, None] ** 2 + (pulls - overlaps * pulls[:, None]) ** 2 / (1 + 1e-10 - overlaps**2)
        gains[self.crowded] = 0
        first, second = divmod(int(gains.argmax()), len(gains))
        chosen = sorted([*kept, first, second])
        return chosen, self.cost(chosen) if len(set(chosen)) == len(chosen) else np.inf

    def exchanged(self, chosen: list[int], seen: set[tuple[int, ...]]) -> tuple[float, list[int]]:
        """Until no move helps, or the layout is one that an earlier start passed through."""
        cost, count, pairs = self.cost(chosen), len(chosen), False
        for _ in range(30):
            progress.report("Moving knots")
            before = cost
            for index in range(count - pairs):
                kept = chosen[:index] + chosen[index + 1 + pairs :]
                moved, new_cost = self.with_two_more(kept) if pairs else self.with_one_more(kept)
                if new_cost < cost * (1 - 1e-9):
                    chosen, cost = moved, new_cost
            stalled = cost > before * (1 - 1e-4)
            if stalled and (pairs or tuple(chosen) in seen):
                break
            if stalled:
                seen.add(tuple(chosen))
            pairs = stalled
        return cost, chosen


def _shortened(vectors: Floats, degree: int) -> Floats:
    """Vectors with the same inner products. Only straight hinges differ enough to go by way of their Gram matrix."""
    if degree > 1 or len(vectors) > vectors.shape[1]:
        return r_factor(vectors.T).T
    gram = vectors @ vectors.T
    return np.linalg.cholesky(gram + np.diag(1e-13 * len(gram) ** 0.5 * gram.diagonal() + 1e-300))


def _with_bare_spline(term: Spline, background: Background) -> Background:
    """With what the spline can do on its locked knots alone."""
    points, locked = background.rows.points, tuple(term.knots[index] for index in term.locked)
    bare = replace(term, knots=locked, locked=(), free=False).basis(points, background.trial.objective.model.constant)
    assert bare.reduction is not None
    return background.including(bare.reduction.T @ bare.columns(points))


def rivals(asked: Spline, term: Spline, background: Background) -> list[Spline]:
    knots = np.sort(np.array(term.knots)[term.free_indices])
    if len(background.spacings(term.argument).distinct) <= term.size + 1:
        return []
    whole, thinned = _with_bare_spline(term, background), background.thinned(SEARCH_ROWS)
    coarse = whole if thinned is background else _with_bare_spline(term, thinned)
    layouts = [] if term.degree == len(knots) == 1 else _layouts(term, knots, coarse)
    if is_broken_line(term) and (exact := BrokenLine(term, whole).solved([knots, *layouts])) is not None:
        layouts = [exact]
    return [term.with_free_values(layout.tolist()) for layout in layouts[: 4 if len(knots) <= 12 else 2]]


def _layouts(term: Spline, knots: Floats, background: Background) -> list[Floats]:
    """The best few from the present one, from knots added one by one, and from scattered starts."""
    spacing, count = background.spacings(term.argument), len(knots)
    low, high, _ = spacing.knot_room(term)
    shares = np.linspace(0, 1, min(max(PLACES, 6 * count), 360))
    by_rank = np.interp(shares * (len(spacing.distinct) - 1), np.arange(len(spacing.distinct)), spacing.distinct)
    # Half as many again go evenly across the range, where the rows are unevenly spread.
    evenly = spacing.distinct[0] + shares[::2] * spacing.span
    lonely = np.abs(evenly[:, None] - by_rank).min(axis=1) > spacing.span / len(shares)
    places = np.unique(np.clip(np.r_[by_rank, evenly[lonely], knots], low, high))
    if len(places) < 2 * count + 1:
        return []
    choices, random = Hinges(term, background, places), np.random.default_rng(0)
    greedy: list[int] = []
    for _ in range(count):
        greedy = choices.with_one_more(greedy)[0]
    starts = [np.abs(places - knots[:, None]).argmin(axis=1).tolist(), greedy]
    # One or two knots are placed by trying every place or pair, so one start is enough.
    starts, restarts = (starts[:1], 0) if count <= 2 else (starts, min(RESTARTS, 2 * count - 2, 80 // count))
    starts += [sorted(random.choice(len(places), count, replace=False).tolist()) for _ in range(restarts)]
    seen: set[tuple[int, ...]] = set()
    ends = sorted(choices.exchanged(chosen, seen) for chosen in starts)
    layouts: list[Floats] = []
    for cost, chosen in ends:
        distinct = all(np.abs(places[chosen] - other).max() > 1.5 * spacing.span / len(shares) for other in layouts)
        if distinct and cost < 1.1 * ends[0][0] + 10 * background.variance(ends[0][0]):
            layouts.append(places[chosen])
    return layouts
