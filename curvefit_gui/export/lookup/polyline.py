"""The polyline with the fewest corners that stays within a distance of a given one (Imai and Iri's method).

The lines that fit through the tube so far lie between a steepest and a flattest one, which rest on the convex hulls
of its two walls. When none goes further, the extreme one is kept, and the next line has to cross it between where it
last touched one wall and where it meets the other. Each point is handled once.
"""

from collections import deque
from itertools import pairwise
from math import inf, nextafter
from typing import NamedTuple

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats

Point = tuple[float, float]
SIDES = (1, -1)
"""The upper wall with the steepest line, and the lower wall with the flattest."""


class _Line(NamedTuple):
    x: float
    y: float
    slope: float

    def at(self, x: float) -> float:
        return self.y + self.slope * (x - self.x)


def _slope(start: Point, end: Point) -> float:
    return (end[1] - start[1]) / (end[0] - start[0])


def fewest_corners(x: Floats, y: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """For at least two strictly ascending x. The result spans the same range; its corners need not lie on the input."""
    points: list[Point] = list(zip(x.tolist(), y.tolist(), strict=True))
    hulls = {side: deque([(points[0][0], points[0][1] + side * tolerance)]) for side in SIDES}
    extremes: dict[int, _Line] = {}
    lines: list[_Line] = []
    windows: list[tuple[float, float]] = []
    for count, (before, (here, level)) in enumerate(pairwise(points), 1):
        if count % 20_000 == 0:
            progress.report("Choosing the table's points", count / len(points))
        for side, line in extremes.items():
            if (beyond := side * (level - line.at(here)) - tolerance) > 0:
                within = max(tolerance - side * (before[1] - line.at(before[0])), 0.0)
                leaves = min(before[0] + (here - before[0]) * within / (within + beyond), nextafter(here, -inf))
                lines.append(line)
                windows.append((line.x, leaves))
                hulls[side] = deque([(line.x, line.y), *(point for point in hulls[side] if point[0] > line.x)])
                hulls[-side] = deque([(leaves, line.at(leaves))])
                extremes = {-side: _Line(leaves, line.at(leaves), line.slope)}
                break
        for side in SIDES:
            wall, opposite = (here, level + side * tolerance), hulls[-side]
            if side not in extremes or side * (wall[1] - extremes[side].at(here)) < 0:
                while len(opposite) > 1 and side * _slope(opposite[1], wall) <= side * _slope(opposite[0], wall):
                    opposite.popleft()
                extremes[side] = _Line(*wall, _slope(opposite[0], wall))
        for side, hull in hulls.items():
            wall = here, level + side * tolerance
            while len(hull) > 1 and side * _slope(hull[-2], hull[-1]) >= side * _slope(hull[-1], wall):
                hull.pop()
            hull.append(wall)
    start = windows[-1][1] if windows else points[0][0]
    lines.append(_between(extremes[1], extremes[-1], _slope((start, float(np.interp(start, x, y))), points[-1])))
    corners = [(points[0][0], lines[0].at(points[0][0]))]
    for (first, second), (earliest, latest) in zip(pairwise(lines), windows, strict=True):
        gap = first.slope - second.slope
        crossing = latest + ((second.at(latest) - first.at(latest)) / gap if gap else 0.0)
        crossing = min(max(crossing, earliest), latest)
        corners.append((crossing, first.at(crossing)))
    corners.append((points[-1][0], lines[-1].at(points[-1][0])))
    return np.array(corners)[:, 0], np.array(corners)[:, 1]


def _between(steepest: _Line, flattest: _Line, slope: float) -> _Line:
    """The blend of two lines that is nearest to `slope`. Following the curve's own slope keeps a table monotone."""
    spread = steepest.slope - flattest.slope
    share = min(max((slope - flattest.slope) / spread, 0.0), 1.0) if spread > 0 else 0.5
    level = share * steepest.y + (1 - share) * flattest.at(steepest.x)
    return _Line(steepest.x, level, flattest.slope + share * spread)
