"""Many roots at once, each between two known points."""

from collections.abc import Callable

import numpy as np

from curvefit_gui.arrays import Floats, Indices

Residual = Callable[[Floats, Indices], Floats]
"""(x, which brackets) → values."""

FALSE_POSITION_STEPS = 12
BISECTION_STEPS = 110


def close_brackets(
    residual: Residual, inner: Floats, outer: Floats, at_inner: Floats, at_outer: Floats, enough: float = 0.0
) -> Floats:
    """Where each residual changes sign, to the last digit of x or until it is within `enough` of zero.

    Anderson and Björck's false position needs about four steps on a smooth curve. Bisection finishes what that leaves:
    jumps, multiple roots and the edge of a domain, where an undefined value counts as being on the outer side.
    """
    found = np.where(np.abs(at_outer) < np.abs(at_inner), outer, inner)
    which = np.flatnonzero(~(np.abs(at_inner) <= enough) & ~(np.abs(at_outer) <= enough))
    old, new, at_old, at_new = inner[which], outer[which], at_inner[which], at_outer[which]
    inner_sign, new_is_inner = np.sign(at_old), np.zeros(len(which), bool)
    with np.errstate(all="ignore"):
        for step in range(FALSE_POSITION_STEPS + BISECTION_STEPS):
            if not len(which):
                break
            x = middle = old / 2 + new / 2
            if step < FALSE_POSITION_STEPS:
                x = new - (new - old) * (at_new / (at_new - at_old))
                x = np.where(np.isfinite(x) & np.isfinite(at_old), x, middle)
            found[which] = x
            value = residual(x, which)
            is_inner = value * inner_sign > 0
            same_side, damping = is_inner == new_is_inner, 1 - value / at_new
            going = ~(np.abs(value) <= enough) & (x != old) & (x != new)
            at_old = np.where(same_side, at_old * np.where(damping > 0, damping, 0.5), at_new)
            old, new, at_new, new_is_inner = np.where(same_side, old, new), x, value, is_inner
            if not going.all():
                kept = np.flatnonzero(going)
                which, old, new, at_old, at_new = which[kept], old[kept], new[kept], at_old[kept], at_new[kept]
                inner_sign, new_is_inner = inner_sign[kept], new_is_inner[kept]
    return found
