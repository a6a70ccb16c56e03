"""The strongest frequencies in rows at any spacing."""

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.fitting.search.coordinates import Axis

MOST_CELLS = 2**20


def strong_frequencies(
    x: Floats, residuals: Floats, rows: Rows, axis: Axis, count: int, band: tuple[float, float] = (0.0, np.inf)
) -> Floats:
    """The highest peaks of |Σ w·r·exp(2πi·f·x)|, highest first. `residuals` are weighted by √w already.

    The rows are dropped into even cells, so that one FFT does the sums. Even rows get a cell each, which ends the
    spectrum at their Nyquist frequency. Uneven rows have no aliases, and are searched up to their closer spacings.
    """
    gaps = np.diff(axis.distinct)
    if len(gaps) < 2:
        return np.array([1 / axis.span])
    close, usual = np.quantile(gaps[:: len(gaps) // 4096 + 1], [0.25, 0.5])
    even = close > 0.999 * usual and np.abs((x - axis.distinct[0]) / usual % 1 - 0.5).min() > 0.4
    cell = max(usual if even else close / 3, axis.span / MOST_CELLS)
    sums = np.bincount(np.rint((x - axis.distinct[0]) / cell).astype(np.intp), rows.weigh(residuals))
    size = 1 << int(np.ceil(np.log2(max(len(sums), 16) * (2 if len(sums) > MOST_CELLS // 8 else 4))))
    power = np.abs(np.fft.rfft(sums, size))[: int(size * min(cell / close, 1) / 2) + 1]
    peaks = 1 + np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:]))
    peaks = peaks[(peaks >= band[0] * size * cell) & (peaks <= band[1] * size * cell)]
    # A jittered clock leaves aliases nearly as high as the true peak; the tilt gives the lower frequency the tie.
    peaks = peaks[np.argsort(-power[peaks] * (1 - 0.02 * peaks / len(power)), kind="stable")[:count]]
    before, top, after = power[peaks - 1], power[peaks], power[peaks + 1]
    return (peaks + (after - before) / (4 * top - 2 * before - 2 * after)) / (size * cell)
