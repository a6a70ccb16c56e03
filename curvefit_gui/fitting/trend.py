"""Telling a model that misses a trend from noise that is correlated."""

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Name
from curvefit_gui.fitting.memory import MAX_INPUTS_TESTED, correlation_time
from curvefit_gui.fitting.solver import Solution
from curvefit_gui.model import Polynomial, Spline, Term
from curvefit_gui.model.points import spread_rows

TESTED_ROWS = 2048
LARGEST_MODEL = 100
"""Beyond this many parameters, "slightly richer" means nothing."""


def missed_trend(solution: Solution, residuals: Floats) -> str | None:
    """The input along which a slightly richer basis removes most of the residuals' pattern, if there is one."""
    from scipy.special import fdtrc

    design, rows = solution.problem.design, solution.problem.design.rows
    if solution.rank > LARGEST_MODEL:
        return None
    chosen = spread_rows(len(rows.sample), TESTED_ROWS)
    sample = rows.sample[chosen]
    own, points = rows.weigh(solution.whitener.T @ design.sampled[:, chosen], sample), rows.points.take(sample)
    before = _remainder(own, residuals[sample])
    for name in list(points.columns)[:MAX_INPUTS_TESTED]:
        order = np.argsort(points(Name(name)), kind="stable")
        pattern = correlation_time(before[order])[0] - 1
        for term in _richer_terms(Name(name), solution.rank, len(sample)):
            extra = rows.weigh(term.resolve(points).basis(points, True).columns(points), sample)
            after, spare = _remainder(np.vstack([own, extra]), before), len(sample) - solution.rank - term.size
            if spare < 2 or pattern <= 0:
                continue
            gain = float(before @ before) / max(float(after @ after), 1e-300) - 1
            clear = fdtrc(term.size, spare, max(gain, 0) * spare / term.size) < 1e-3
            if clear and (gain > 9 or correlation_time(after[order])[0] - 1 < 0.08 * pattern):
                return name
    return None


def _richer_terms(argument: Name, rank: int, size: int) -> list[Term]:
    splines = [Spline(argument, count=count) for count in (rank + 4, 2 * rank + 8) if count + 3 <= size / 10]
    return [Polynomial.of_degree(argument, min(rank + 1, 4)), *splines]


def _remainder(columns: Floats, values: Floats) -> Floats:
    return values - np.linalg.lstsq(columns @ columns.T, columns @ values, rcond=1e-11)[0] @ columns
