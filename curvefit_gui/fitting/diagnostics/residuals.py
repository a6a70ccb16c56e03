"""A fit's residuals: their distribution, their correlation, and the rows that sway the fit."""

from dataclasses import dataclass
from math import log10, nan, sqrt

import numpy as np

from curvefit_gui.arrays import Floats, Indices, Mask
from curvefit_gui.fitting.choosing.held_out import UNDECIDED
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.intervals.noise import is_rounding
from curvefit_gui.fitting.solving.design import row_slices
from curvefit_gui.model.points import spread_rows

DRAWN_ROWS = 2500
EXTREME_ROWS = 50
NORMAL_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    counts: Indices
    normal: tuple[Floats, Floats]
    """The curve that the counts would follow if the residuals were normal."""


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """The first six fields follow the drawn rows. Residuals and fitted values are on the left side's scale."""

    table_rows: Indices
    """Positions in the table, from 0."""
    inputs: dict[str, Floats]
    fitted: Floats
    residuals: Floats
    """Times the square root of any weight."""
    distances: Floats
    """Cook's."""
    influential: Mask
    influential_count: int
    """Among all the rows."""
    histogram: Histogram
    quantiles: tuple[Floats, Floats]
    """Standard normal quantiles, and the ordered residuals that go with them."""
    quantile_line: tuple[float, float]
    """Intercept and slope of the line through the quartiles."""
    autocorrelation: Floats
    """At lags 1, 2, … rows."""
    autocorrelation_limit: float
    """Independent noise stays within ± this at 95% of lags."""


def diagnose(fit: Fit) -> Diagnostics:
    rows, distances = fit.rows, cooks_distances(fit)
    residuals, limit = rows.weigh(fit.estimate.residuals), influence_limit(fit)
    ends = [
        [end(values)] for values in (*rows.points.columns.values(), rows.response) for end in (np.argmin, np.argmax)
    ]
    strongest = _largest(distances)
    extremes = [_largest(residuals), _largest(residuals, -1), strongest[distances[strongest] > limit]]
    drawn = np.unique(np.concatenate([spread_rows(len(rows), DRAWN_ROWS), *extremes, *ends]))
    ordered = np.sort(residuals)
    return Diagnostics(
        drawn if rows.index is None else rows.index[drawn],
        {name: values[drawn] for name, values in rows.points.columns.items()},
        rows.response[drawn] - fit.estimate.residuals[drawn],
        residuals[drawn],
        distances[drawn],
        distances[drawn] > limit,
        int(np.count_nonzero(distances > limit)),
        _histogram(ordered),
        _normal_quantiles(ordered),
        _quartile_line(ordered),
        _autocorrelation(residuals),
        NORMAL_95 / sqrt(len(rows)),
    )


def cooks_distances(fit: Fit) -> Floats:
    """(rows,): w·r²·h / (p·s²·(1 − h)²), how far the fit moves without each row, as R's `cooks.distance`.

    A robust fit's own weights and scale are used, so a row that it ignores has no influence. Infinite where a row alone
    decides its fitted value; NaN if there is no noise to measure the move against.
    """
    estimate, rows = fit.estimate, fit.rows
    residuals, parameters = rows.weigh(estimate.residuals), estimate.linear.parameters
    if len(rows) - parameters < 0.5 or not parameters or is_rounding(estimate.linear, residuals):
        return np.full(len(rows), nan)
    robust = estimate.reweighting
    scale = sqrt(residuals @ residuals / (len(rows) - parameters)) if robust is None else robust.scale
    distances = estimate.linearised.leverages(estimate.linear.whitener)
    with np.errstate(all="ignore"):
        for part in row_slices(len(rows), 4):
            leverages, weights = distances[part], 1.0 if robust is None else robust.weights[part]
            remainders = 1 - weights * leverages
            moves = (weights * residuals[part] / scale / remainders) ** 2 * leverages / parameters
            distances[part] = np.where(remainders < UNDECIDED, np.inf, moves)
    return distances


def influence_limit(fit: Fit) -> float:
    """Past a distance of 1/p, leaving the row out moves the curve by more than its standard error.

    The usual 4/n alone would mark a twentieth of any good data; here it only keeps small data sets calm.
    """
    return max(1 / max(fit.estimate.linear.parameters, 1), 4 / len(fit.rows))


def _largest(values: Floats, sign: int = 1) -> Indices:
    kept, floor = np.empty(0, np.intp), -np.inf
    for part in row_slices(len(values), 1):
        kept = np.concatenate([kept, part.start + np.flatnonzero(sign * values[part] > floor)])
        if len(kept) > EXTREME_ROWS:
            kept = kept[np.argpartition(sign * values[kept], -EXTREME_ROWS)[-EXTREME_ROWS:]]
            floor = sign * values[kept[0]]
    return kept


def _histogram(ordered: Floats) -> Histogram:
    low, high, size = float(ordered[0]), float(ordered[-1]), len(ordered)
    if low == high:
        low, high = low - (abs(low) or 1), high + (abs(high) or 1)
    edges = np.linspace(low, high, min(max(round(2 * size ** (1 / 3)), 5), 60) + 1)
    counts = np.diff(np.searchsorted(ordered, edges[:-1]), append=size)
    x, mean, spread = np.linspace(low, high, 200), ordered.mean(), ordered.std() or nan
    density = np.exp(-0.5 * ((x - mean) / spread) ** 2) / (spread * sqrt(2 * np.pi))
    return Histogram(edges, counts, (x, density * size * (edges[1] - edges[0])))


def _normal_quantiles(ordered: Floats) -> tuple[Floats, Floats]:
    """With R's plotting positions. Many rows are thinned evenly along the normal axis, which keeps all of the tails."""
    from scipy.special import ndtr, ndtri

    size = len(ordered)
    if size <= DRAWN_ROWS:
        ranks = np.arange(size)
    else:
        reach = -ndtri(0.5 / size)
        ranks = np.unique((size * ndtr(np.linspace(-reach, reach, DRAWN_ROWS // 4))).astype(np.intp))
    offset = 0.375 if size <= 10 else 0.5
    return ndtri((ranks + 1 - offset) / (size + 1 - 2 * offset)), ordered[ranks]


def _quartile_line(ordered: Floats) -> tuple[float, float]:
    from scipy.special import ndtri

    positions = np.array([0.25, 0.75]) * (len(ordered) - 1)
    below, above = ordered[np.floor(positions).astype(int)], ordered[np.ceil(positions).astype(int)]
    low, high = below + positions % 1 * (above - below)
    return float(low + high) / 2, float(high - low) / (2 * float(ndtri(0.75)))


def _autocorrelation(residuals: Floats) -> Floats:
    """About the mean, up to lag 10·log₁₀ n, as R's `acf`. So few lags cost less as dot products than by FFT."""
    size, mean = len(residuals), residuals.mean()
    lags = min(int(10 * log10(size)), size - 1)
    products = np.zeros(lags + 1)
    for part in row_slices(size, 1):
        reach = residuals[part.start : part.stop + lags] - mean
        reach = np.pad(reach, (0, part.stop - part.start + lags - len(reach)))
        products += [reach[: len(reach) - lags] @ reach[lag : len(reach) - lags + lag] for lag in range(lags + 1)]
    return products[1:] / (products[0] or nan)
