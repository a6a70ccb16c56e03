"""Good knots for every count in turn, chosen from a grid of short numbers, and how well each count predicts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats, Indices, Mask
from curvefit_gui.fitting.hinges import hinges
from curvefit_gui.fitting.pooling import bin_edges, pool
from curvefit_gui.fitting.rows import SAMPLE_ROWS
from curvefit_gui.fitting.solving.design import Design
from curvefit_gui.fitting.solving.matrices import r_factor, upper_triangle
from curvefit_gui.model import Spline

CANDIDATES = 160
FOLDS = 10
BINS = 400
"""Of equal counts, and as many of equal widths, into which each fold of a large table is pooled."""
MOST_KNOTS = 50
MOST_EXCHANGES = 20
PATIENCE = 6
"""How many more knots are tried after the best count so far."""


@dataclass(frozen=True)
class Validation:
    best: int
    """The count with the smallest held-out error."""
    enough: int
    """The smallest count whose error is not clearly larger."""
    tried: int
    exhausted: bool
    """Whether the error was still falling when no more knots could be tried."""


class KnotProblem:
    """Adding knots to `spline`, a term of `design`. Each fold's rows are reduced once to a small triangle over
    [the design's columns, a truncated power for each candidate, the target]; the searches never see the rows.
    """

    def __init__(self, design: Design, spline: Spline, folds: Indices, weights: Floats | None) -> None:
        rows, self.spline = design.rows, spline
        u, extent = rows.points(spline.argument), rows.points.extent(spline.argument)
        distinct = np.unique(u[rows.sample])
        self.candidates = _candidates(distinct, spline.degree)
        ranks = np.searchsorted(distinct, self.candidates)
        # Knots with too few rows between them would only let the curve jump.
        self.too_close = np.abs(ranks[:, None] - ranks) < np.clip(len(distinct) // 25, 1, 4)
        weights = np.ones(len(rows)) if weights is None else weights
        if len(rows) > SAMPLE_ROWS:
            columns, u, target, folds, weights = _pooled(design, u, distinct, folds, weights)
        else:
            columns, target = design.sampled, design.target
        blocks = [columns[:1]] if design.model.constant else []
        blocks += [
            columns[own] if basis.reduction is None else basis.reduction.T @ columns[own]
            for basis, own in design.parts()
        ]
        root = np.sqrt(weights)
        fixed = np.vstack([*blocks, columns[design.linear_width :]]) * root
        fixed /= np.maximum(np.linalg.norm(fixed, axis=1, keepdims=True), 1e-300)
        axes, sizes, _ = np.linalg.svd(upper_triangle(fixed.T).T)
        fixed = (axes[:, sizes > 1e-9] / sizes[sizes > 1e-9]).T @ fixed
        target = target * root
        self.rounding = 1e-26 * float(target @ target)
        target = target - (fixed @ target) @ fixed
        self.fixed, self.size, self.folds = len(fixed), len(target), list[Floats]()
        spare = len(distinct) * (1 - 1 / FOLDS) - len(fixed) - 1
        self.most = int(min(max(min(spare, len(rows) / 2), 0), MOST_KNOTS, len(self.candidates)))
        for fold in np.unique(folds):
            progress.report("Preparing to place knots")
            own = np.flatnonzero(folds == fold)
            added = hinges(spline, u[own], self.candidates, extent)
            self.folds.append(r_factor(np.vstack([fixed[:, own], added * root[own], target[own]]).T))

    def knots(self) -> Iterator[tuple[float, ...]]:
        """0, 1, 2, … knots, placed on all the rows."""
        for chosen, _ in self._path(np.vstack(self.folds)):
            yield tuple(sorted(self.candidates[chosen].tolist()))

    def validate(self) -> Validation:
        """Knots are placed afresh without each fold, so that choosing their positions cannot flatter a count."""
        if len(self.folds) < 2:
            return Validation(0, 0, 0, False)
        paths = [self._path(np.vstack(self.folds[:at] + self.folds[at + 1 :])) for at in range(len(self.folds))]
        errors: list[list[float]] = []
        best = 0
        for steps in zip(*paths, strict=False):
            progress.report("Validating the number of knots", len(errors) / (self.most + 1))
            errors.append([np.sum((fold @ step[1]) ** 2) for fold, step in zip(self.folds, steps, strict=True)])
            best = int(np.argmin(np.maximum(np.sum(errors, axis=1), self.rounding)))
            if len(errors) > best + PATIENCE + best // 2:
                break
        excess = np.array(errors) - errors[best]
        # One fold that extrapolates badly inflates the excess and its standard error alike, so cap the allowance.
        allowance = np.minimum(excess.std(axis=1, ddof=1) * np.sqrt(len(self.folds)), 0.02 * np.sum(errors[best]))
        # A knot must also earn one row's variance, which is what estimating a parameter costs.
        allowance += np.sum(errors[best]) / self.size * np.maximum(best - np.arange(len(errors)), 0)
        enough = int(np.argmax(excess.sum(axis=1) <= allowance))
        return Validation(best, enough, len(errors) - 1, best >= MOST_KNOTS - 2)

    def _path(self, stacked: Floats) -> Iterator[tuple[list[int], Floats]]:
        """For each count: the chosen candidates, and w such that rows·w are the residuals.

        Each count is searched from two starts, the last count's knots with the best one added and an even spread.
        """
        triangle, fixed = upper_triangle(stacked), self.fixed
        # The triangle's lower rows are already free of the fixed columns.
        least = 1e-22 * np.sum(triangle[:, fixed:-1] ** 2, axis=0) + 1e-300
        search = _Exchange(triangle[fixed:, fixed:-1], triangle[fixed:, -1], least, self.too_close, self.rounding)
        unmixing, placed = np.linalg.pinv(triangle[:fixed, :fixed], 1e-9), search.improve([])
        while placed is not None:
            weights = np.zeros(len(triangle))
            weights[-1], weights[fixed + np.array(placed.chosen, int)] = 1, -placed.coefficients
            weights[:fixed] = -unmixing @ (triangle[:fixed] @ weights)
            yield placed.chosen, weights
            if len(placed.chosen) >= self.most or placed.addition is None:
                return
            even = np.linspace(0, len(least), len(placed.chosen) + 3)[1:-1].astype(int).tolist()
            found = (search.improve(start) for start in ([*placed.chosen, placed.addition], even))
            placed = min(filter(None, found), key=lambda each: each.squares, default=None)


@dataclass(frozen=True, eq=False)
class _Placed:
    chosen: list[int]
    coefficients: Floats
    squares: float
    addition: int | None
    """The candidate that would help most as one more knot."""


@dataclass(frozen=True, eq=False)
class _Exchange:
    """Least squares of `target` on a few columns of `hinges`. A column's squared length counts only above `least`."""

    hinges: Floats
    target: Floats
    least: Floats
    too_close: Mask
    rounding: float

    def improve(self, start: list[int]) -> _Placed | None:
        """Make the best exchange of one knot for another until none helps. None if the start is degenerate."""
        chosen, least = list(start), self.least
        if self.too_close[np.ix_(chosen, chosen)].sum() > len(chosen):
            return None
        for exchanges_left in range(min(4 * len(chosen), MOST_EXCHANGES), -1, -1):
            q, r = np.linalg.qr(self.hinges[:, chosen])
            if np.any(np.diag(r) ** 2 <= 1e-4 * least[chosen]):
                return None
            inverse, within, explained = np.linalg.inv(r), q.T @ self.hinges, q.T @ self.target
            free, residuals = self.hinges - q @ within, self.target - q @ explained
            pulls, lengths = residuals @ free, np.einsum("ij,ij->j", free, free)
            clashes = self.too_close[chosen].sum(axis=0)
            if not exchanges_left:
                break
            # Row j is the one direction that only knot j provides, so every exchange is scored from one QR.
            own = inverse / np.linalg.norm(inverse, axis=1, keepdims=True)
            across, lost = own @ within, (own @ explained)[:, None]
            gains = (pulls + across * lost) ** 2 / (lengths + across**2 + least) - lost**2
            gains[(clashes > self.too_close[chosen]) | (lengths + across**2 <= least)] = 0
            gains[:, chosen] = 0
            if gains.max() <= 1e-6 * (residuals @ residuals) + self.rounding:
                break
            leaving, entering = np.unravel_index(np.argmax(gains), gains.shape)
            chosen[leaving] = int(entering)
        gains = np.where((clashes == 0) & (lengths > least), pulls**2 / (lengths + least), -1)
        addition = int(np.argmax(gains)) if gains.max(initial=-1) >= 0 else None
        return _Placed(chosen, inverse @ explained, float(residuals @ residuals), addition)


def _pooled(
    design: Design, u: Floats, distinct: Floats, folds: Indices, weights: Floats
) -> tuple[Floats, Floats, Floats, Indices, Floats]:
    """(columns, argument, target, fold, weight): weighted means over narrow bins within each fold."""
    bins = pool(bin_edges(distinct, BINS, (distinct[0], distinct[-1])), u, design.target, weights, folds, FOLDS)
    columns = design.group_sums(bins.labels, bins.count, weights)[:, bins.filled] / bins.weights
    return columns, bins.x, bins.y, bins.filled % FOLDS, bins.weights


def _candidates(distinct: Floats, degree: int) -> Floats:
    """Short numbers, spaced halfway between evenly and by the density of the data, and clear of its ends."""
    margin = min(degree, len(distinct) // 25)
    inner = distinct[margin : len(distinct) - margin]
    if len(inner) < 3:
        return np.empty(0)
    blend = (np.linspace(0, 1, len(inner)) + (inner - inner[0]) / (inner[-1] - inner[0])) / 2
    edges = np.interp(np.linspace(0, 1, min(CANDIDATES, 4 * len(inner)) + 1), blend, inner).tolist()
    found = np.unique([_shortest(low, high) for low, high in pairwise(edges) if high > low])
    return found[(found > distinct[0]) & (found < distinct[-1])]


def _shortest(low: float, high: float) -> float:
    """The number with the fewest digits between the two."""
    middle, coarsest = low / 2 + high / 2, -ceil(log10(max(abs(low), abs(high)))) - 1
    trials = (round(middle, digits) for digits in range(coarsest, 2 - floor(log10(high - low))))
    return next((trial + 0.0 for trial in trials if low <= trial <= high), middle)
