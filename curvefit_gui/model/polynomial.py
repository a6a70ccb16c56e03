"""Polynomials, and the plain term that is one expression with one coefficient."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, log10
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from curvefit_gui import limits
from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.expression import Expression, Name, evaluate, spell
from curvefit_gui.expression.spelling import PRODUCT
from curvefit_gui.model.call import TermCall, finite_floats, write_call
from curvefit_gui.model.pieces import Pieces, piecewise_powers, power_of_two_near, round_middle
from curvefit_gui.model.points import Points
from curvefit_gui.model.term import Basis, OneInputTerm, Spelling, Term

# Above this degree, powers of x across the whole range lose more than three digits however x is centred.
SINGLE_PIECE_DEGREE = 12
NIL = Fraction(0)


@dataclass(frozen=True)
class Polynomial(OneInputTerm):
    powers: tuple[float, ...] = (1.0,)
    title = "Polynomial"

    def __post_init__(self) -> None:
        powers = tuple(sorted(set(finite_floats(self.powers, "The powers in poly()"))))
        if not powers or 0 in powers:
            raise Error("poly() needs powers other than 0; the constant is a term of its own.")
        _require_degree(ceil(max(map(abs, powers))))
        object.__setattr__(self, "powers", powers)

    @classmethod
    def of_degree(cls, argument: Expression, degree: int) -> Self:
        if degree < 1:
            raise Error(f"The degree in poly() must be at least 1, not {degree}. For a constant alone, write y ~ 1.")
        _require_degree(degree)
        return cls(argument, tuple(range(1, degree + 1)))

    @classmethod
    def from_call(cls, call: TermCall) -> Self:
        argument = call.argument()
        call.accept("degree", "powers", unnamed=1)
        degree, powers = call.whole("degree"), call.numbers("powers")
        if (degree is None) == (powers is None):
            raise Error("poly() needs a degree or a list of powers: poly(x, 3) or poly(x, powers=[1, 3]).")
        return cls(argument, powers or ()) if degree is None else cls.of_degree(argument, degree)

    @property
    def degree(self) -> int | None:
        """None unless the powers are 1, 2, … degree."""
        return len(self.powers) if self.powers == tuple(range(1, len(self.powers) + 1)) else None

    @property
    def text(self) -> str:
        if self.degree:
            return write_call("poly", self.argument, self.degree)
        return write_call("poly", self.argument, powers=self.powers)

    @property
    def arguments(self) -> tuple[Expression, ...]:
        partly_undefined = [power for power in self.powers if power < 0 or not power.is_integer()]
        return (self.argument, *(self.argument**power for power in partly_undefined))

    @property
    def size(self) -> int:
        return len(self.powers)

    def basis(self, points: Points, constant: bool) -> Basis:
        kind = ChebyshevBasis if self.degree else PowerBasis
        return kind(self, self.argument, self.powers, points.extent(self.argument), constant)


@dataclass(frozen=True)
class Plain(OneInputTerm):
    title = "Expression"

    @property
    def text(self) -> str:
        return spell.operand(self.argument, PRODUCT)

    @property
    def size(self) -> int:
        return 1

    def basis(self, points: Points, constant: bool) -> Basis:
        return ChebyshevBasis(self, self.argument, (1.0,), points.extent(self.argument), constant)


def _require_degree(degree: int) -> None:
    limits.require_within(degree, limits.POLYNOMIAL_DEGREE, "as a polynomial's degree", "A spline bends more safely.")


class PowerBasis(Basis):
    """(x/scale)^k for the listed powers, which no shift of x preserves."""

    def __init__(
        self, term: Term, argument: Expression, powers: tuple[float, ...], extent: tuple[float, float], constant: bool
    ) -> None:
        self.term, self.argument, self.powers, self.extent, self.constant = term, argument, powers, extent, constant
        self.width = len(powers)
        self.magnitude = power_of_two_near(max(map(abs, extent)))
        if abs(log10(self.magnitude)) * max(map(abs, powers)) > 280:
            raise Error(f"The powers in {term.text} are too extreme for a float. Use other units, or a lower degree.")

    def fill(self, at: Points, out: Floats) -> None:
        scaled = at(self.argument) / self.magnitude
        for power, row in zip(self.powers, out, strict=True):
            row[:] = evaluate(Name("u") ** power, {"u": scaled})

    def spellings(self) -> Iterator[Spelling]:
        factors = np.diag(self.magnitude ** -np.array(self.powers))
        yield Spelling([self.argument**power for power in self.powers], np.vstack([np.zeros(self.width), factors]))


class ChebyshevBasis(PowerBasis):
    """T₁(u) … T_d(u), where u runs from −1 to 1 over the data; without a constant, x·T₀(u) … x·T_d−1(u).

    The columns are nearly orthogonal whatever the offset and scale of x. They turn into powers of x in exact rational
    arithmetic, so the change of basis loses nothing.
    """

    @property
    def mapping(self) -> tuple[float, float]:
        """(centre, gain), with u = (x − centre)·gain."""
        low, high = self.extent
        return low / 2 + high / 2, 2 / (high - low) if high > low else 1 / self.magnitude

    def fill(self, at: Points, out: Floats) -> None:
        x, (centre, gain) = at(self.argument), self.mapping
        rows = out if self.constant else out[1:]
        if len(rows):
            u = np.subtract(x, centre, out=rows[0])
            u *= gain
            doubled = u + u if len(rows) > 1 else u
            for order in range(1, len(rows)):
                np.multiply(doubled, rows[order - 1], out=rows[order])
                rows[order] -= rows[order - 2] if order > 1 else 1.0
        if not self.constant:
            rows *= np.divide(x, self.magnitude, out=out[0])

    def taylor(self, origin: float) -> NDArray[Any]:
        """Fractions, (degree + 1, width): each column's coefficients of (x − origin)^k."""
        centre, gain = map(Fraction, self.mapping)

        def times(series: list[Fraction], at_origin: Fraction, slope: Fraction) -> list[Fraction]:
            return [
                at_origin * this + slope * lower for this, lower in zip([*series, NIL], [NIL, *series], strict=True)
            ]

        u = (Fraction(origin) - centre) * gain
        series = [[Fraction(1)], [u, gain]]
        while len(series) <= self.width:
            raised = times(series[-1], 2 * u, 2 * gain)
            series.append([this - before for this, before in zip(raised, [*series[-2], NIL, NIL], strict=True)])
        if self.constant:
            series = series[1:]
        else:
            unit = 1 / Fraction(self.magnitude)
            series = [times(each, Fraction(origin) * unit, unit) for each in series[: self.width]]
        return np.array([each + [NIL] * (self.width + 1 - len(each)) for each in series], object).T

    def _piece_layout(self) -> tuple[Floats, Floats]:
        """Breaks and origins, closer together towards the ends, where the columns swing fastest."""
        low, high = self.extent
        count = 1 if self.width <= SINGLE_PIECE_DEGREE else self.width // 3
        edges = low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, count + 1))) / 2
        return edges[1:-1], np.array([round_middle(*edges[piece : piece + 2].tolist()) for piece in range(count)])

    def spellings(self) -> Iterator[Spelling]:
        yield Spelling([self.argument**power for power in self.powers], self.taylor(0.0))
        middle = round_middle(*self.extent)
        shifted = [(self.argument - middle) ** power for power in self.powers]
        yield Spelling(shifted, self.taylor(middle), f"powers of {spell(self.argument - middle)}")
        breaks, origins = self._piece_layout()
        if len(breaks):
            matrix = np.vstack([np.zeros((1, self.width), int), *map(self.taylor, origins.tolist())])
            yield Spelling(piecewise_powers(self.argument, breaks, origins, self.width), matrix, "piecewise powers")

    def ridge_functions(self) -> tuple[Floats, Floats]:
        unit = np.array([Fraction(self.magnitude) ** power for power in range(1, self.width + 1)])
        to_powers = self.taylor(0.0)[1:] * unit[:, None]
        inverse = np.full_like(to_powers, NIL)
        for row in reversed(range(self.width)):
            inverse[row, row] = 1
            inverse[row] = (inverse[row] - to_powers[row, row + 1 :] @ inverse[row + 1 :]) / to_powers[row, row]
        return to_powers.astype(float), inverse.astype(float)

    def part(self, coefficients: Floats) -> Pieces | list[tuple[float, Expression]]:
        exact = np.array([Fraction(value) for value in coefficients.tolist()])
        breaks, origins = self._piece_layout()
        scale = power_of_two_near((self.extent[1] - self.extent[0]) / 2)
        unit = np.array([Fraction(scale) ** power for power in range(self.width + 1)])
        local = np.array([self.taylor(origin) @ exact * unit for origin in origins.tolist()], float)
        return Pieces(self.argument, breaks, origins, scale, local)
