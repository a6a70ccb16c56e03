"""The strongest frequencies in rows at any spacing."""

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.fitting.search.proposals.background import SIGNIFICANT
from curvefit_gui.fitting.search.spacing import Spacing

MOST_CELLS = 2**20
CYCLES_PER_GAP = 8
MOST_FAST_CYCLES = 2**14
"""A cycle faster than uneven rows is sought up to so many turns in their mean gap, and so many in all."""

Band = tuple[float, float]


def strong_frequencies(
    x: Floats, residuals: Floats, rows: Rows, spacing: Spacing, count: int, band: Band = (0.0, np.inf)
) -> Floats:
    """The highest peaks of |Σ w·r·exp(2πi·f·x)|, highest first. `residuals` are weighted by √w already.

    Even rows end the spectrum at their Nyquist frequency. Uneven rows are searched up to their closer spacings, and
    then beyond: one reading a night can show a cycle of hours. A jittered clock leaves aliases there that are nearly
    as high as a true peak, so a faster cycle counts only if it fits clearly better.
    """
    gaps = np.diff(spacing.distinct)
    if len(gaps) < 2:
        return np.array([1 / spacing.span])
    close, usual = np.quantile(gaps[:: len(gaps) // 4096 + 1], [0.25, 0.5])
    x, weighted = x - spacing.distinct[0], rows.weigh(residuals)
    even = close > 0.999 * usual and np.abs(x / usual % 1 - 0.5).min() > 0.4
    cell = max(usual if even else close / 3, spacing.span / MOST_CELLS)
    limit = 0.5 / max(close, cell)
    slow = _peaks(x, weighted, cell, limit, band)[:count]
    fastest = min(CYCLES_PER_GAP * len(gaps), MOST_FAST_CYCLES) / spacing.span
    if even or min(fastest, band[1]) <= limit:
        return slow
    fast = _peaks(x, weighted, 1 / (6 * fastest), fastest, (max(band[0], limit), band[1]))[:count]
    total, misfits = residuals @ residuals, np.array([_misfit(x, residuals, rows, each) for each in fast])
    to_beat = min((_misfit(x, residuals, rows, each) for each in slow[:3]), default=total)
    clear = misfits * (1 + SIGNIFICANT / max(len(x) - 4, 1)) + 1e-3 * total < to_beat
    return np.r_[fast[clear][np.argsort(misfits[clear])], slow]


def _peaks(x: Floats, weighted: Floats, cell: float, limit: float, band: Band) -> Floats:
    """Of the spectrum up to `limit`. The rows are dropped into even cells from x = 0, so that one FFT does the sums."""
    sums = np.bincount(np.rint(x / cell).astype(np.intp), weighted)
    size = 1 << int(np.ceil(np.log2(max(len(sums), 16) * (2 if len(sums) > MOST_CELLS // 8 else 4))))
    power = np.abs(np.fft.rfft(sums, size))[: round(size * cell * limit) + 1]
    peaks = 1 + np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:]))
    peaks = peaks[(peaks >= band[0] * size * cell) & (peaks <= band[1] * size * cell)]
    # The tilt gives the lower frequency a tie with its alias.
    peaks = peaks[np.argsort(-power[peaks] * (1 - 0.02 * peaks / len(power)), kind="stable")]
    before, top, after = power[peaks - 1], power[peaks], power[peaks + 1]
    return (peaks + (after - before) / (4 * top - 2 * before - 2 * after)) / (size * cell)


def _misfit(x: Floats, residuals: Floats, rows: Rows, frequency: float) -> float:
    """The sum of squares that a sine of this frequency leaves."""
    turned = 2 * np.pi * frequency * x
    waves = rows.weigh(np.array([np.sin(turned), np.cos(turned), np.ones(len(x))])).T
    return float(np.sum((residuals - waves @ np.linalg.lstsq(waves, residuals)[0]) ** 2))
