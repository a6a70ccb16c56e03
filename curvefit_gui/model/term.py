"""What every kind of term provides. A `Term` is what the user asked for; a `Basis` is it, set up for some data."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Expression, names
from curvefit_gui.model.pieces import Pieces
from curvefit_gui.model.points import Points


@dataclass(frozen=True)
class Parameter:
    """A number on which the curve depends nonlinearly. A value of None is for the search to find."""

    name: str
    value: float | None = None
    low: float = -inf
    high: float = inf
    fixed: bool = False


@dataclass(frozen=True)
class Term(ABC):
    enabled: bool = field(default=True, kw_only=True)
    """A term that is switched off keeps its place in the designer, but is not in the formula or the fit."""
    title: ClassVar[str]

    @property
    @abstractmethod
    def text(self) -> str:
        """The term as it is written in a formula."""

    @property
    @abstractmethod
    def arguments(self) -> tuple[Expression, ...]:
        """What must be finite at a row for the row to be fitted."""

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for argument in self.arguments for name in names(argument)))

    @property
    @abstractmethod
    def size(self) -> int:
        """How many basis functions or parameters it has."""

    def bind(self, columns: Collection[str]) -> Self:
        """The term, knowing which of its names are columns."""
        return self

    def resolve(self, points: Points) -> Self:
        """The term with what it left to the data filled in: `n=8` becomes knots."""
        return self

    @abstractmethod
    def basis(self, points: Points, constant: bool) -> "Basis":
        """The basis of a resolved term, in a model with or without a constant."""

    @property
    def needs_search(self) -> bool:
        return bool(self.free_parameters)

    @property
    def free_parameters(self) -> tuple[Parameter, ...]:
        """What a search may move, in the order of `Basis.tangents`."""
        return ()

    def with_free_values(self, values: Sequence[float]) -> Self:
        return self


@dataclass(frozen=True)
class OneInputTerm(Term):
    argument: Expression

    @property
    def arguments(self) -> tuple[Expression, ...]:
        return (self.argument,)


class Spelling(NamedTuple):
    """A basis in the user's terms. Row 0 of `matrix` is what it adds to the constant; row i + 1 is for expression i.

    `matrix @ coefficients` gives the exported values. It holds Fractions where floats would lose digits.
    """

    expressions: Sequence[Expression]
    matrix: NDArray[Any]
    form: str | None = None
    """What a notice calls this spelling; None for the plain one."""


class Quantity(NamedTuple):
    """Something that users read off a term, such as a peak's area, with its gradients for error propagation."""

    name: str
    value: float
    by_coefficient: Floats
    by_parameter: Floats


class Basis(ABC):
    """Well-conditioned columns of order one that span a term."""

    term: Term
    width: int
    reduction: Floats | None = None
    """(width, k) with orthonormal columns: the coefficients that the term allows. None allows all."""
    notices: tuple[str, ...] = ()

    @abstractmethod
    def fill(self, at: Points, out: Floats) -> None:
        """Write the columns into `out`, of shape (width, at.size)."""

    def columns(self, at: Points) -> Floats:
        out = np.empty((self.width, at.size))
        self.fill(at, out)
        return out

    def values(self, at: Points, coefficients: Floats) -> Floats:
        return coefficients @ self.columns(at)

    def offset(self, at: Points) -> Floats | None:
        """The part of the term that has no coefficient."""
        return None

    def tangents(self, at: Points, coefficients: Floats) -> Floats:
        """(free parameters, at.size): how the term changes with each, at fixed exported coefficients."""
        return np.empty((0, at.size))

    def roughness(self) -> Floats | None:
        """D, with the term's roughness being |D @ coefficients|²."""
        return None

    def ridge_functions(self) -> tuple[Floats, Floats] | None:
        """If ridge standardises other functions than the columns: (their coefficients from ours, and back)."""
        return None

    @abstractmethod
    def spellings(self) -> Iterator[Spelling]:
        """From the plainest to the one that loses least to rounding."""

    def part(self, coefficients: Floats) -> Pieces | list[tuple[float, Expression]]:
        """The term in the form that exported code evaluates: pieces, or a weighted sum of expressions."""
        *_, spelling = self.spellings()
        return list(zip((spelling.matrix[1:] @ coefficients).astype(float).tolist(), spelling.expressions, strict=True))

    def quantities(self, coefficients: Floats) -> list[Quantity]:
        """By default, the free parameters themselves."""
        free = self.term.free_parameters
        return [
            Quantity(parameter.name, float(parameter.value or 0), np.zeros(self.width), unit)
            for parameter, unit in zip(free, np.eye(len(free)), strict=True)
        ]


def spelled_as_is(expressions: Sequence[Expression]) -> Spelling:
    return Spelling(expressions, np.eye(len(expressions) + 1, len(expressions), -1))
