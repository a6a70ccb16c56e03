"""Telling a model that misses a trend from noise that is correlated."""

import numpy as np

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.expression import Name
from curvefit_gui.fitting.intervals.memory import (
    MAX_INPUTS_TESTED,
    correlation_time,
    long_run_inflation,
    set_point_edges,
)
from curvefit_gui.fitting.solving.solver import Solution
from curvefit_gui.model import Polynomial, Spline, Term
from curvefit_gui.model.points import spread_rows

TESTED_ROWS = 2048
LARGEST_MODEL = 100
"""Beyond this many parameters, "slightly richer" means nothing."""


def missed_trend(solution: Solution, residuals: Floats) -> str | None:
    """The input along which a slightly richer basis removes most of the residuals' pattern, if there is one."""
    design, rows = solution.problem.design, solution.problem.design.rows
    if solution.rank > LARGEST_MODEL:
        return None
    chosen = spread_rows(len(rows.sample), TESTED_ROWS)
    sample = rows.sample[chosen]
    own, points = rows.weigh(solution.whitener.T @ design.sampled[:, chosen], sample), rows.points.take(sample)
    before, rank = _remainder(own, residuals[sample])
    for name in list(points.columns)[:MAX_INPUTS_TESTED]:
        x = points(Name(name))
        order, levels = np.argsort(x, kind="stable"), np.searchsorted(set_point_edges(x), x, side="right")
        pattern = _pattern(before[order], rank)
        for term in _richer_terms(Name(name), solution.rank, len(sample)):
            extra = rows.weigh(term.resolve(points).basis(points, True).columns(points), sample)
            after, richer_rank = _remainder(np.vstack([own, extra]), before)
            added, spare = richer_rank - rank, len(sample) - richer_rank
            if spare < 2 or added < 1 or pattern <= 0:
                continue
            gain = float(before @ before) / max(float(after @ after), 1e-300) - 1
            if gain <= 9:
                # A spline can follow a faint drift, or any noise in few rows, so it must gain more to count.
                if isinstance(term, Spline) and (gain < 0.25 or 10 * term.size > len(sample)):
                    continue
                if _pattern(after[order], richer_rank) >= 0.08 * pattern:
                    continue
                # Any added column takes more from noise that is still correlated, in this order or the file's.
                gain /= max(long_run_inflation(each, richer_rank) for each in (after, after[order]))
            # With several inputs, only a level and a slope are sure to be spent on this one.
            spent = rank if len(points.columns) == 1 else min(rank, 2)
            if _is_clear(gain, added, spare, 1e-3) and _outweighs_set_points(levels, before, after, spent, added):
                return name
    return None


def _pattern(residuals: Floats, rank: int) -> float:
    return max(correlation_time(residuals)[0], long_run_inflation(residuals, rank)) - 1


def _outweighs_set_points(levels: Indices, before: Floats, after: Floats, rank: int, added: int) -> bool:
    """Whether the gain is more than the added columns would get from an error at each repeated value of the input."""
    sizes = np.bincount(levels)
    if 2 * len(sizes) > len(levels):
        return True
    old, new = (float(np.sum(np.bincount(levels, each) ** 2 / sizes)) for each in (before, after))
    return _is_clear(old / max(new, 1e-300) - 1, added, len(sizes) - rank - added, 0.02)


def _is_clear(gain: float, added: int, spare: int, chance: float) -> bool:
    """The F test of columns that lower a sum of squares by `gain` times what they leave."""
    from scipy.special import fdtrc

    return spare > 0 and bool(fdtrc(added, spare, max(gain, 0) * spare / added) < chance)


def _richer_terms(argument: Name, rank: int, size: int) -> list[Term]:
    splines = [Spline(argument, count=count) for count in (rank + 4, 2 * rank + 8) if count + 3 <= size / 4]
    return [
        *(Polynomial.of_degree(argument, degree) for degree in sorted({min(rank, 4), min(rank + 1, 4)} - {0})),
        *splines,
    ]


def _remainder(columns: Floats, values: Floats) -> tuple[Floats, int]:
    """(What the columns leave of the values, their rank.)"""
    coefficients, _, rank, _ = np.linalg.lstsq(columns @ columns.T, columns @ values, rcond=1e-11)
    return values - coefficients @ columns, int(rank)
