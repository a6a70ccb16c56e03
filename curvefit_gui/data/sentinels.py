"""The codes that loggers write in place of a reading."""

import numpy as np

from curvefit_gui.arrays import Floats, Mask

_HUGE = 1e30
_NINES = [float("9" * whole + "." + "9" * fraction) for whole in range(2, 11) for fraction in range(7)]
# A plain 99 is too often a reading. Binary formats may store the codes in single precision.
_CODES = {code for nines in _NINES for code in (nines, -nines)} - {99.0}
_CODES |= {float(np.float32(code)) for code in _CODES if len(repr(abs(code)).removesuffix(".0")) <= 7}


def find_sentinels(values: Floats) -> Mask | None:
    """The all-nines codes and magnitudes from 1e30 that lie far outside all other values. None if there are none."""
    ends: list[float] = []
    rest = values
    # Codes are peeled off both ends, so an ordinary column costs one minimum and one maximum.
    while len(rest) and len(ends) < 8:
        low, high = float(np.fmin.reduce(rest)), float(np.fmax.reduce(rest))
        suspects = [end for end in {low, high} if end in _CODES or abs(end) >= _HUGE]
        if not suspects:
            break
        ends += suspects
        rest = rest[(rest != suspects[0]) & (rest != suspects[-1])]
    else:
        return None
    if not ends or np.isnan(low):
        return None
    codes = []
    for end in sorted(ends, key=lambda end: max(low - end, end - high)):
        if _stands_alone(end, low, high):
            codes.append(end)
        else:
            low, high = min(low, end), max(high, end)
    return np.isin(values, codes) if codes else None


def _stands_alone(code: float, low: float, high: float) -> bool:
    gap, spread = max(low - code, code - high), high - low
    if abs(code) >= _HUGE:
        return abs(code) > 1e6 * max(abs(low), abs(high))
    if code < 0 <= low:
        return gap > spread
    if not spread and abs(code) < 9999:
        return False
    nearest = abs(low if code < low else high)
    return gap > 3 * spread and gap > 2 * min(abs(code), nearest)
