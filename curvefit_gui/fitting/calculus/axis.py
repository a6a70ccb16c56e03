"""A one-input model along its input: where its features lie, and its exact derivatives."""

from collections.abc import Iterator
from math import pi

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.expression import Expression, Name, derivative, names, spell_name
from curvefit_gui.expression.features import angles, raised, switches
from curvefit_gui.fitting.calculus.bases import by_argument, landmarks, through_cycles
from curvefit_gui.fitting.calculus.brackets import close_brackets
from curvefit_gui.fitting.solving.design import Design
from curvefit_gui.lazy import lazy
from curvefit_gui.model.equation import EquationBasis
from curvefit_gui.model.points import Points
from curvefit_gui.model.spline_basis import SplineBasis

AROUND_A_PEAK = np.geomspace(1e-5, 4, 40)
"""Distances from its centre, in even steps of the survey."""


class Axis:
    """`purpose` begins the sentence that refuses a model without exactly one input."""

    def __init__(self, design: Design, purpose: str, option: str | None = None) -> None:
        inputs = design.model.inputs
        if len(inputs) != 1:
            has = f"{len(inputs)}: {', '.join(map(spell_name, inputs))}" if inputs else "none"
            raise Error(f"{purpose} needs a model with one input, but this one has {has}. Fit one input alone.", option)
        self.design, self.name = design, inputs[0]
        self.low, self.high = design.rows.points.extent(Name(self.name))

    def at(self, x: Floats) -> Points:
        return Points({self.name: x}, len(x))

    @lazy
    def _expressions(self) -> list[Expression]:
        """For each basis, its argument or its whole equation."""
        return [
            basis.part(np.empty(0))[0][1] if isinstance(basis, EquationBasis) else basis.term.arguments[0]
            for basis in self.design.bases
        ]

    def survey(self, cells: int, span: tuple[float, float] | None = None) -> tuple[Floats, Floats]:
        """(nodes, corners): ascending points across `span` between which no column turns more than once.

        `cells` is how many even steps there are at least. `corners` is (k, 2): the nodes just below and just above
        each place where a derivative may jump.
        """
        low, high = span or (self.low, self.high)
        even = np.linspace(low, high, cells + 1)
        arguments = [*self._expressions, *(each for basis in self.design.bases for each in basis.term.arguments)]
        if any(argument != Name(self.name) for argument in arguments):
            even = np.unique(np.concatenate([even, self._for_curved_arguments(low, high, cells)]))
        marks: list[Floats] = [even]
        corners: list[Floats] = [np.empty(0)]
        for basis, expression in zip(self.design.bases, self._expressions, strict=True):
            corners += [self._crossings(switch, np.zeros(1), even, exact=True) for switch in switches(expression)]
            if isinstance(basis, SplineBasis):
                corners.append(self._crossings(expression, basis.breaks, even, exact=True))
            values = self.at(even)(expression)
            if basis.width and np.isfinite(values).any():
                marks.append(self._crossings(expression, landmarks(basis, values[np.isfinite(values)]), even))
            marks += self._waves_and_peaks(expression, even, (high - low) / cells)
        places = np.unique(np.concatenate(corners))
        places = places[(places > low) & (places < high)]
        gap = 8 * np.spacing(np.maximum(np.abs(places), 1e-3 * (high - low)))
        sides = np.clip(np.column_stack([places - gap, places + gap]), low, high)
        nodes = _thinned(np.unique(np.concatenate(marks)), np.concatenate([[low], sides.ravel(), [high]]))
        return nodes, sides

    def _for_curved_arguments(self, low: float, high: float, cells: int) -> Floats:
        """Logarithms, roots and decays do their turning near zero, near an end, or where the rows are dense."""
        rows = self.design.rows
        sample = np.sort(rows.points(Name(self.name))[rows.sample[:: max(len(rows.sample) // (4 * cells), 1)]])
        near = (high - low) * np.geomspace(1e-7, 0.1, max(cells // 4, 8))
        marks = [sample[:: max(len(sample) // cells, 1)], low + near, high - near]
        ends = np.array([low, high])
        for end in ends[~np.isfinite(self.derivatives(ends, 2).sum(axis=0))]:
            marks.append(end + (low + high - 2 * end) * np.geomspace(1e-12, 0.3, 120))
        if low * high > 0:
            marks.append(np.geomspace(low, high, cells))
        joined = np.concatenate(marks)
        return joined[(joined > low) & (joined < high)]

    def _waves_and_peaks(self, expression: Expression, x: Floats, step: float) -> Iterator[Floats]:
        """An expression has no knots or widths to go by, but its form says where it changes faster than `x` shows."""
        for angle in angles(expression):
            values = self.at(x)(angle)
            if self.name in names(angle) and np.isfinite(values).any():
                yield self._crossings(angle, through_cycles(values[np.isfinite(values)], 2 * pi)[1:-1], x)
        for base in raised(expression):
            if self.name in names(base) and len(centres := self._crossings(base, np.zeros(1), x)) == 1:
                around = centres + step * np.concatenate([-AROUND_A_PEAK, AROUND_A_PEAK])
                yield around[(around > x[0]) & (around < x[-1])]

    def _crossings(self, expression: Expression, levels: Floats, x: Floats, exact: bool = False) -> Floats:
        """Every input at which the expression passes one of `levels`, as far as the points `x` can tell."""
        if expression == Name(self.name):
            return levels[(levels > x[0]) & (levels < x[-1])]
        levels, values = np.sort(levels), self.at(x)(expression)
        passed = np.searchsorted(levels, values)
        counts = np.where(np.isfinite(values[1:] + values[:-1]), np.abs(np.diff(passed)), 0)
        cell = np.repeat(np.arange(len(counts)), counts)
        within = np.arange(len(cell)) - (np.cumsum(counts) - counts)[cell]
        level = levels[np.minimum(passed[1:], passed[:-1])[cell] + within]
        before, after = values[cell] - level, values[cell + 1] - level
        if not exact:
            return x[cell] + np.diff(x)[cell] * before / (before - after)
        return close_brackets(lambda at, own: self.at(at)(expression) - level[own], x[cell], x[cell + 1], before, after)

    @lazy
    def _slopes(self) -> list[Expression]:
        return [derivative(expression, self.name) for expression in self._expressions]

    @lazy
    def _bends(self) -> list[Expression]:
        return [derivative(slope, self.name) for slope in self._slopes]

    def derivatives(self, x: Floats, order: int) -> Floats:
        """(width + 1, len(x)): the value, slope or bend of each column, and last of the equations' sum."""
        design, at = self.design, self.at(x)
        out = np.zeros((design.width + 1, len(x)))
        with np.errstate(all="ignore"):
            if order == 0:
                out[:-1] = design.matrix(at)
                out[-1] = 0 if (offset := design.offset(at)) is None else offset
                return out
            for index, (basis, own) in enumerate(design.parts()):
                argument = self._expressions[index]
                if isinstance(basis, EquationBasis):
                    out[-1] += at((self._slopes if order == 1 else self._bends)[index])
                    continue
                u = at(argument)
                out[own] = by_argument(basis, at, u, order)
                if argument != Name(self.name):
                    out[own] *= at(self._slopes[index]) ** order
                    if order == 2:
                        out[own] += by_argument(basis, at, u, 1) * at(self._bends[index])
            if design.width > design.linear_width:
                out[design.linear_width : -1] = self._tangent_derivatives(x, order)
        return out

    def _tangent_derivatives(self, x: Floats, order: int) -> Floats:
        """By differences, since they shape only the intervals. Of the two sides, the one without a corner is taken."""
        step = np.full(len(x), 1e-5 * (self.high - self.low))
        if self.low >= 0:
            step = np.where(x > 0, np.minimum(step, 1e-4 * x), step)
        step = np.maximum(step, 4 * np.spacing(np.abs(x)))
        step = (x + step) - x
        near = np.array([self.design.matrix(self.at(x + k * step))[self.design.linear_width :] for k in range(-2, 3)])
        bends = np.diff(near, 2, axis=0)
        forward = (np.abs(bends[2]) <= np.abs(bends[0])) | (x - 2 * step < self.low)
        if order == 2:
            return np.where(forward, bends[2], bends[0]) / step**2
        return np.where(forward, near[3] - near[2] - bends[2] / 2, near[2] - near[1] + bends[0] / 2) / step


def _thinned(marks: Floats, fixed: Floats) -> Floats:
    """`fixed`, and those marks that are not much closer to a neighbour than the marks around them are."""
    if len(marks) < 3:
        return np.unique(fixed)
    gaps = np.diff(marks)
    padded = np.concatenate([gaps[:1], gaps, gaps[-1:]])
    least = 0.2 * np.maximum(padded[:-2], padded[2:])
    kept, least = marks[1:][gaps > least], least[gaps > least]
    fixed = np.unique(fixed)
    after = np.clip(np.searchsorted(fixed, kept), 1, len(fixed) - 1)
    clear = np.minimum(kept - fixed[after - 1], fixed[after] - kept) > 0.1 * least
    return np.sort(np.concatenate([kept[clear], fixed]))
