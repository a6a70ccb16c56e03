"""Regression splines on the user's knots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite
from typing import Literal, Self

import numpy as np

from curvefit_gui.errors import Error
from curvefit_gui.model.call import TermCall, finite_floats, require_count, require_positions, write_call
from curvefit_gui.model.points import Points
from curvefit_gui.model.spline_basis import SplineBasis
from curvefit_gui.model.term import Basis, OneInputTerm, Parameter


@dataclass(frozen=True)
class Spline(OneInputTerm):
    knots: tuple[float, ...] = ()
    """In the order given, so that a knot keeps its index while it is dragged past another."""
    count: int | None = None
    """If set, this many knots go at quantiles of the data."""
    degree: int = 3
    natural: bool = False
    smooth: float | Literal["auto"] = 0.0
    free: bool = False
    locked: tuple[int, ...] = ()
    """Indices of the knots that a search leaves alone."""
    title = "Spline"

    def __post_init__(self) -> None:
        object.__setattr__(self, "knots", finite_floats(self.knots, "The knots in spline()"))
        require_count(self.knot_count, 0, "the number of knots in spline()")
        require_positions([index + 1 for index in self.locked], len(self.knots), "lock in spline()")
        if not 1 <= self.degree <= 5:
            raise Error(f"The degree in spline() must be from 1 to 5, not {self.degree}.")
        if self.smooth != "auto" and not (isfinite(self.smooth) and self.smooth >= 0):
            raise Error('smooth in spline() must be "auto", or a number that is not negative.')

    @classmethod
    def from_call(cls, call: TermCall) -> Self:
        argument = call.argument()
        call.accept("knots", "n", "degree", "ends", "smooth", "free", "lock")
        knots, count, degree = call.numbers("knots"), call.whole("n"), call.whole("degree")
        if (knots is None) == (count is None):
            raise Error("spline() needs either knots or n: spline(x, knots=[0.2, 0.5]) or spline(x, n=8).")
        return cls(
            argument,
            knots or (),
            count,
            degree=3 if degree is None else degree,
            natural=call.choice("ends", "free", "natural") == "natural",
            smooth="auto" if call.word("smooth") == "auto" else call.number("smooth") or 0.0,
            free=call.flag("free"),
            locked=tuple(position - 1 for position in call.wholes("lock")),
        )

    @property
    def text(self) -> str:
        return write_call(
            "spline",
            self.argument,
            knots=self.knots if self.count is None else None,
            n=self.count,
            degree=None if self.degree == 3 else self.degree,
            ends="natural" if self.natural else None,
            smooth=self.smooth or None,
            free=self.free or None,
            lock=tuple(index + 1 for index in self.locked) or None,
        )

    @property
    def knot_count(self) -> int:
        return len(self.knots) if self.count is None else self.count

    @property
    def size(self) -> int:
        return self.knot_count + self.degree

    def resolve(self, points: Points) -> Self:
        if self.count is None:
            return self
        ordered = np.sort(points(self.argument))
        knots = _inner_quantiles(ordered, self.count)
        if np.any(np.diff([ordered[0], *knots, ordered[-1]]) <= 0):
            # Heavily repeated values would stack knots on one another.
            knots = _inner_quantiles(ordered[np.r_[True, ordered[1:] > ordered[:-1]]], self.count)
        return replace(self, knots=tuple(knots), count=None)

    def basis(self, points: Points, constant: bool) -> Basis:
        return SplineBasis(self, points.extent(self.argument), constant)

    @property
    def free_indices(self) -> list[int]:
        return [index for index in range(self.knot_count) if self.free and index not in self.locked]

    @property
    def free_parameters(self) -> tuple[Parameter, ...]:
        return tuple(
            Parameter(f"knot {index + 1}", self.knots[index] if self.count is None else None)
            for index in self.free_indices
        )

    def with_free_values(self, values: Sequence[float]) -> Self:
        knots = dict(enumerate(self.knots)) | dict(zip(self.free_indices, values, strict=True))
        return replace(self, knots=tuple(knots.values()), count=None) if self.free else self


def _inner_quantiles(ordered: np.ndarray, count: int) -> list[float]:
    position = np.arange(1, count + 1) * (len(ordered) - 1) / (count + 1)
    below, above = ordered[np.floor(position).astype(int)], ordered[np.ceil(position).astype(int)]
    return (below + position % 1 * (above - below)).tolist()
