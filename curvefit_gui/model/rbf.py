"""Radial basis functions: peaks, each with its own centre and width."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log, pi, sqrt
from typing import Self

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.expression import Binary, Call, Expression, Number
from curvefit_gui.model.call import TermCall, finite_floats, require_count, require_positions, write_call
from curvefit_gui.model.points import Points
from curvefit_gui.model.term import Basis, OneInputTerm, Parameter, Quantity, Spelling, spelled_as_is

# Per unit of width: the full width at half maximum, and the area under a peak of height one.
PROPORTIONS = {"gaussian": (2 * sqrt(2 * log(2)), sqrt(2 * pi)), "lorentzian": (2.0, pi)}


@dataclass(frozen=True)
class Rbf(OneInputTerm):
    centers: tuple[float, ...] = ()
    widths: tuple[float, ...] = ()
    """σ of a Gaussian, or half the FWHM of a Lorentzian: one for all, one each, or none to follow the spacing."""
    count: int | None = None
    """If set, this many centres go evenly across the data."""
    shape: str = "gaussian"
    free: bool = False
    locked: tuple[int, ...] = ()
    locked_widths: tuple[int, ...] = ()
    """Indices of the centres, and of the widths, that a search leaves alone."""
    title = "Peaks (RBF)"

    def __post_init__(self) -> None:
        object.__setattr__(self, "centers", finite_floats(self.centers, "The centers in rbf()"))
        object.__setattr__(self, "widths", finite_floats(self.widths, "The widths in rbf()"))
        require_count(self.size, 1, "the number of centers in rbf()")
        require_positions([index + 1 for index in self.locked], len(self.centers), "lock in rbf()")
        require_positions([index + 1 for index in self.locked_widths], self.size, "lock_width in rbf()")
        if len(self.widths) not in (0, 1, self.size):
            raise Error(f"width in rbf() needs one number, or one for each of the {self.size} centers.")
        if any(width <= 0 for width in self.widths):
            raise Error("Each width in rbf() must be greater than 0.")

    @classmethod
    def from_call(cls, call: TermCall) -> Self:
        argument = call.argument()
        call.accept("centers", "n", "width", "shape", "free", "lock", "lock_width")
        centers, count = call.numbers("centers"), call.whole("n")
        if (centers is None) == (count is None):
            raise Error("rbf() needs either centers or n: rbf(x, centers=[0.2, 0.5], width=0.1) or rbf(x, n=5).")
        return cls(
            argument,
            centers or (),
            call.numbers("width") or (),
            count,
            call.choice("shape", *PROPORTIONS),
            call.flag("free"),
            tuple(position - 1 for position in call.wholes("lock")),
            tuple(position - 1 for position in call.wholes("lock_width")),
        )

    @property
    def text(self) -> str:
        return write_call(
            "rbf",
            self.argument,
            centers=self.centers if self.count is None else None,
            n=self.count,
            width=self.widths[0] if len(set(self.widths)) == 1 else self.widths or None,
            shape=None if self.shape == "gaussian" else self.shape,
            free=self.free or None,
            lock=tuple(index + 1 for index in self.locked) or None,
            lock_width=tuple(index + 1 for index in self.locked_widths) or None,
        )

    @property
    def size(self) -> int:
        return len(self.centers) if self.count is None else self.count

    def resolve(self, points: Points) -> Self:
        low, high = points.extent(self.argument)
        centers = self.centers
        if self.count is not None:
            centers = tuple(np.linspace(low, high, self.count).tolist()) if self.count > 1 else ((low + high) / 2,)
        distinct = np.unique(centers)
        spacing = float(np.median(np.diff(distinct))) if len(distinct) > 1 else (high - low) / 4
        widths = self.widths or (spacing or 1.0,)
        return replace(self, centers=centers, widths=widths * (len(centers) // len(widths)), count=None)

    def basis(self, points: Points, constant: bool) -> Basis:
        return RbfBasis(self)

    @property
    def free_mask(self) -> list[bool]:
        """Which of the centres, and then of the widths, a search may move."""
        return [
            self.free and index not in locked
            for locked in (self.locked, self.locked_widths)
            for index in range(self.size)
        ]

    @property
    def free_parameters(self) -> tuple[Parameter, ...]:
        unknown = (None,) * self.size
        widths = self.widths * (self.size // len(self.widths)) if self.widths else unknown
        every = [Parameter(f"centre {at}", value) for at, value in enumerate(self.centers or unknown, 1)]
        every += [Parameter(f"width {at}", value, low=0.0) for at, value in enumerate(widths, 1)]
        return tuple(parameter for parameter, free in zip(every, self.free_mask, strict=True) if free)

    def with_free_values(self, values: Sequence[float]) -> Self:
        """For a resolved term."""
        every = np.array([*self.centers, *self.widths])
        every[self.free_mask] = values
        return replace(self, centers=tuple(every[: self.size]), widths=tuple(every[self.size :]))


class RbfBasis(Basis):
    term: Rbf

    def __init__(self, term: Rbf) -> None:
        self.term, self.width, self.gaussian = term, term.size, term.shape == "gaussian"
        self.centers, self.widths = np.array(term.centers)[:, None], np.array(term.widths)[:, None]

    def fill(self, at: Points, out: Floats) -> None:
        np.subtract(at(self.term.argument), self.centers, out=out)
        np.square(out, out=out)
        if self.gaussian:
            out *= -0.5 / self.widths**2
            # Far tails would give subnormal numbers, on which the processor is many times slower.
            np.exp(out.clip(-300.0, 0.0, out=out), out=out)
        else:
            out += self.widths**2
            np.divide(self.widths**2, out, out=out)

    def tangents(self, at: Points, coefficients: Floats) -> Floats:
        distance = (at(self.term.argument) - self.centers) / self.widths
        peaks = self.columns(at)
        by_centre = coefficients[:, None] * distance / self.widths * (peaks if self.gaussian else 2 * peaks**2)
        return np.concatenate([by_centre, by_centre * distance])[self.term.free_mask]

    def spellings(self) -> Iterator[Spelling]:
        yield spelled_as_is(list(map(self._expression, self.term.centers, self.term.widths)))

    def _expression(self, centre: float, width: float) -> Expression:
        distance, variance = (self.term.argument - centre) ** 2, Binary("^", Number(width), Number(2.0))
        if self.gaussian:
            return Call("exp", (-distance / (Number(2.0) * variance),))
        return Number(1.0) / (Number(1.0) + distance / variance)

    def quantities(self, coefficients: Floats) -> list[Quantity]:
        fwhm, area = PROPORTIONS[self.term.shape]
        own, moves = np.eye(self.width), np.eye(2 * self.width)[:, self.term.free_mask]
        found = []
        for index, (centre, width, height) in enumerate(
            zip(self.term.centers, self.term.widths, coefficients.tolist(), strict=True)
        ):
            name, by_centre, by_width = f"peak {index + 1}", moves[index], moves[self.width + index]
            found += [
                Quantity(f"{name} centre", centre, 0 * own[index], by_centre),
                Quantity(f"{name} height", height, own[index], 0 * by_centre),
                Quantity(f"{name} FWHM", fwhm * width, 0 * own[index], fwhm * by_width),
                Quantity(f"{name} area", area * width * height, area * width * own[index], area * height * by_width),
            ]
        return found
