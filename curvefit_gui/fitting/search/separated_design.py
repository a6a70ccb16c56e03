"""A design in which an equation's linear parameters are coefficients like any others."""

from collections.abc import Iterator

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import evaluate
from curvefit_gui.expression.tree import ZERO
from curvefit_gui.fitting.search.separation import Separation
from curvefit_gui.fitting.solving.design import Design, row_slices
from curvefit_gui.lazy import lazy
from curvefit_gui.model import Equation
from curvefit_gui.model.points import Points
from curvefit_gui.model.term import Basis, Spelling, spelled_as_is

LARGEST = 1e150
"""Beyond this a value cannot be squared."""


class SeparatedBasis(Basis):
    """An equation whose linear parameters are coefficients. It has columns and an offset."""

    term: Equation

    def __init__(self, term: Equation, separation: Separation, values: Floats, sample: Points) -> None:
        self.term, self.separation, self.width = term, separation, len(separation.linear)
        self.known = {each.name: each.value for each in term.parameters if each.fixed}
        self.known |= dict(zip(separation.nonlinear, values, strict=True))
        self.sizes = np.ones(self.width)
        sizes = np.abs(self.columns(sample)).max(axis=1)
        self.sizes = np.where(sizes > 1e-290, sizes, 1.0)

    def fill(self, at: Points, out: Floats) -> None:
        values = {**at.columns, **self.known}
        for row, column, size in zip(out, self.separation.columns, self.sizes, strict=True):
            row[:] = evaluate(column, values) / size

    def offset(self, at: Points) -> Floats | None:
        if self.separation.rest == ZERO:
            return None
        return np.broadcast_to(evaluate(self.separation.rest, {**at.columns, **self.known}), at.size)

    def parameter_values(self, coefficients: Floats) -> dict[str, float | None]:
        return self.known | dict(zip(self.separation.linear, coefficients / self.sizes, strict=True))

    def tangents(self, at: Points, coefficients: Floats) -> Floats:
        values = {**at.columns, **self.parameter_values(coefficients)}
        tangents = np.empty((len(self.separation.slopes), at.size))
        for row, slope in zip(tangents, self.separation.slopes, strict=True):
            row[:] = evaluate(slope, values)
        return np.where(np.abs(tangents) < LARGEST, tangents, 0.0)

    def ridge_functions(self) -> tuple[Floats, Floats]:
        """Ridge leaves an equation's parameters alone."""
        return np.zeros((self.width, self.width)), np.zeros((self.width, self.width))

    def spellings(self) -> Iterator[Spelling]:
        yield spelled_as_is(self.separation.columns)


class SeparatedDesign(Design):
    """A design that may hold a `SeparatedBasis`."""

    def tangent_count(self, basis: Basis) -> int:
        return len(basis.separation.slopes) if isinstance(basis, SeparatedBasis) else super().tangent_count(basis)

    @lazy
    def target(self) -> Floats:
        if not any(isinstance(basis, SeparatedBasis) and basis.separation.rest != ZERO for basis in self.bases):
            return self.rows.response
        target = self.rows.response.copy()
        for part in row_slices(len(target), 1):
            if (offset := self.offset(self.rows.points.take(part))) is not None:
                target[part] -= offset
        return target
