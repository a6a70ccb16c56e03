"""The one description of a fitted curve from which every export is written."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Expression, evaluate
from curvefit_gui.model.formula import FITTED
from curvefit_gui.model.pieces import Pieces


@dataclass(frozen=True)
class Variable:
    name: str
    unit: str | None
    low: float
    high: float
    """Its range over the fitted rows; for a time column, in seconds from `origin`."""
    origin: np.datetime64 | None = None


@dataclass(frozen=True, eq=False)
class Curve:
    """output = measured, at FITTED = constant + Σ pieces + Σ weight·expression. Stable for any offset or knot count."""

    inputs: tuple[Variable, ...]
    output: Variable
    constant: float
    pieces: tuple[Pieces, ...]
    summands: tuple[tuple[float, Expression], ...]
    measured: Expression

    def __call__(self, inputs: Mapping[str, Floats]) -> Floats:
        total = self.constant + sum(piece(evaluate(piece.argument, inputs)) for piece in self.pieces)
        total = total + sum(weight * evaluate(expression, inputs) for weight, expression in self.summands)
        return evaluate(self.measured, {FITTED.name: total})
