"""Sine and cosine harmonics of one period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import atan2, cos, hypot, inf, pi, sin
from typing import Self

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.expression import PI, Call, Expression, Number, spell
from curvefit_gui.model.call import TermCall, require_count, write_call
from curvefit_gui.model.pieces import round_middle
from curvefit_gui.model.points import Points
from curvefit_gui.model.term import Basis, OneInputTerm, Parameter, Quantity, Spelling, spelled_as_is

DISTANT_TURNS = 1000
"""Further from zero than this, as epoch seconds are, angles count from within the data so as to keep their digits."""


@dataclass(frozen=True)
class Fourier(OneInputTerm):
    period: float | None = None
    """None, with `free`, leaves it to the search."""
    harmonics: int = 1
    free: bool = False
    locked: bool = False
    """The period is known, so no search moves it, whatever `free` was given."""
    title = "Harmonics"

    def __post_init__(self) -> None:
        object.__setattr__(self, "free", self.free and not self.locked)
        require_count(self.harmonics, 1, "harmonics in fourier()")
        if self.period is None and not self.free:
            raise Error("fourier() needs a period, as in fourier(x, period=24), or free=True to find one.")
        if self.period is not None and not 0 < self.period < inf:
            raise Error("The period in fourier() must be greater than 0.")

    @classmethod
    def from_call(cls, call: TermCall) -> Self:
        argument = call.argument()
        call.accept("period", "harmonics", "free", "lock", unnamed=2)
        harmonics = call.whole("harmonics")
        return cls(
            argument, call.number("period"), 1 if harmonics is None else harmonics, call.flag("free"), call.flag("lock")
        )

    @property
    def text(self) -> str:
        return write_call(
            "fourier",
            self.argument,
            period=self.period,
            harmonics=self.harmonics,
            free=self.free or None,
            lock=self.locked or None,
        )

    @property
    def size(self) -> int:
        return 2 * self.harmonics

    def basis(self, points: Points, constant: bool) -> Basis:
        assert self.period is not None
        return FourierBasis(self, self.period, points.extent(self.argument))

    @property
    def free_parameters(self) -> tuple[Parameter, ...]:
        return (Parameter("period", self.period, low=0.0),) if self.free else ()

    def with_free_values(self, values: Sequence[float]) -> Self:
        return replace(self, period=float(values[0])) if self.free else self


class FourierBasis(Basis):
    """sin θ, cos θ, sin 2θ, cos 2θ, …"""

    term: Fourier

    def __init__(self, term: Fourier, period: float, extent: tuple[float, float]) -> None:
        self.term, self.period, self.width = term, period, term.size
        low, high = extent
        distant = min(abs(low), abs(high)) > max(DISTANT_TURNS * period, high - low)
        self.origin = round_middle(low, high) if distant else 0.0
        self.turns_at_origin = float(Fraction(self.origin) / Fraction(period) % 1) if distant else 0.0

    def fill(self, at: Points, out: Floats) -> None:
        x = at(self.term.argument)
        turns = (x - self.origin) / self.period + self.turns_at_origin if self.origin else x / self.period
        turns -= np.rint(turns)
        turns *= 2 * pi
        np.sin(turns, out=out[0])
        np.cos(turns, out=out[1])
        if self.width > 2:
            # Turning by θ again and again is stable, and ten times as fast as more sines.
            step = out[1] + 1j * out[0]
            phasor = step.copy()
            for row in range(2, self.width, 2):
                phasor *= step
                out[row], out[row + 1] = phasor.imag, phasor.real

    def tangents(self, at: Points, coefficients: Floats) -> Floats:
        if not self.term.free:
            return super().tangents(at, coefficients)
        waves, orders = self.columns(at), np.arange(1, self.term.harmonics + 1)
        by_angle = (orders * coefficients[::2]) @ waves[1::2] - (orders * coefficients[1::2]) @ waves[::2]
        return (by_angle * at(self.term.argument) * (-2 * pi / self.period**2))[None]

    def spellings(self) -> Iterator[Spelling]:
        yield spelled_as_is(self._waves(self.term.argument))
        if self.origin:
            matrix, shifted = np.zeros((self.width + 1, self.width)), self.term.argument - self.origin
            for index in range(0, self.width, 2):
                angle = pi * (index + 2) * self.turns_at_origin
                matrix[index + 1 : index + 3, index : index + 2] = [[cos(angle), -sin(angle)], [sin(angle), cos(angle)]]
            yield Spelling(self._waves(shifted), matrix, f"waves in {spell(shifted)}")

    def _waves(self, argument: Expression) -> list[Expression]:
        angles = [Number(2.0 * k) * PI * argument / self.period for k in range(1, self.term.harmonics + 1)]
        return [Call(wave, (angle,)) for angle in angles for wave in ("sin", "cos")]

    def quantities(self, coefficients: Floats) -> list[Quantity]:
        """Each harmonic as amplitude·sin(kθ + phase)."""
        found, own, still = super().quantities(coefficients), np.eye(self.width), np.zeros(int(self.term.free))
        for index, (sine, cosine) in enumerate(coefficients.reshape(-1, 2).tolist()):
            name, size = f"harmonic {index + 1}", hypot(sine, cosine)
            along = np.array([[sine, cosine], [-cosine, sine]]) @ own[2 * index : 2 * index + 2] / (size or np.nan)
            found += [
                Quantity(f"{name} amplitude", size, along[0], still),
                Quantity(f"{name} phase (rad)", atan2(cosine, sine), along[1] / (size or np.nan), still),
            ]
        return found
