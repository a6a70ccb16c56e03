"""How the rows lie along a term's argument, and the room that leaves for knots and peaks."""

from dataclasses import dataclass

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Expression
from curvefit_gui.model import Spline
from curvefit_gui.model.points import Points


@dataclass(frozen=True, eq=False)
class Spacing:
    distinct: Floats
    """Ascending."""

    @property
    def span(self) -> float:
        return float(self.distinct[-1] - self.distinct[0]) or 1.0

    @property
    def step(self) -> float:
        """The mean distance between rows, in the tenth of them where they are closest."""
        stride = max((len(self.distinct) - 1) // 10, 1)
        return float(np.diff(self.distinct[::stride]).min(initial=self.span)) / stride

    def knot_room(self, term: Spline) -> tuple[float, float, float]:
        """(lowest, highest, smallest gap). A knot needs rows on both sides to have a place.

        Straight pieces may come close enough to make a step. Curved ones keep two rows apart, one for each unknown,
        or a thousandth of many rows: any closer, and rounding could not tell them apart.
        """
        margin = min(1 if term.degree == 1 else 2, (len(self.distinct) - 1) // 4)
        low, high = self.distinct[[margin, -1 - margin]].tolist()
        rows = max(0.02, 2e-5 * len(self.distinct)) if term.degree == 1 else max(2.2, 1e-3 * len(self.distinct))
        gap = max(rows * self.step, 1e-7 * self.span)
        gap = min(gap, (high - low) / (2 * term.knot_count + 2))
        return low, high, gap

    def peak_bounds(self, count: int) -> tuple[Floats, Floats]:
        """For the centres and then the widths. A narrower peak would rest on one row; a wider one is a baseline."""
        low = np.repeat([self.distinct[0] - self.span / 2, self.step / 2], count)
        return low, np.repeat([self.distinct[-1] + self.span / 2, 4 * self.span], count)


class Spacings:
    """The spacing of any expression, over all the rows. Each is sorted once."""

    def __init__(self, points: Points) -> None:
        self._points, self._known = points, dict[Expression, Spacing]()

    def __call__(self, argument: Expression) -> Spacing:
        if argument not in self._known:
            self._known[argument] = Spacing(np.unique(self._points(argument)))
        return self._known[argument]
