"""What a required shape means for the coefficients: linear inequalities, one for every x."""

from dataclasses import dataclass

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.expression import derivative, evaluate, spell
from curvefit_gui.fitting.calculus.axis import Axis

ORDER_AND_SIGN = {"increasing": (1, 1), "decreasing": (1, -1), "convex": (2, 1), "concave": (2, -1)}


@dataclass(frozen=True)
class Condition:
    """sign·(the left side's derivative of this order − level) ≥ 0.

    Each method returns (m, width + 1) rows r with r·[coefficients, 1] ≥ 0. They are scaled so that a shortfall is
    comparable with a change in the left side, whatever the order and the unit of x.
    """

    shape: str
    order: int
    sign: int
    level: float = 0.0

    def rows(self, axis: Axis, x: Floats) -> Floats:
        rows = self.raw_rows(axis, x)
        return rows / self.sizes(axis, rows)

    def raw_rows(self, axis: Axis, x: Floats) -> Floats:
        rows = axis.derivatives(x, self.order).T
        rows[:, -1] -= self.level
        return self.sign * rows

    def sizes(self, axis: Axis, raw_rows: Floats) -> Floats:
        linear = raw_rows[:, : axis.design.linear_width]
        return np.linalg.norm(linear, axis=1, keepdims=True) + (axis.high - axis.low) ** -self.order

    def corner_rows(self, axis: Axis, corners: Floats) -> Floats:
        """An increasing curve may only jump up. A convex one may not jump, and its slope may only jump up."""
        found = [np.empty((0, axis.design.width + 1))]
        if not (self.order and len(corners)):
            return found[0]
        sides = [np.split(axis.derivatives(corners.T.ravel(), order).T, 2) for order in range(self.order + 1)]
        for order in range(self.order):
            (before, after), (rate_before, rate_after) = sides[order : order + 2]
            jumps = after - before - (rate_before + rate_after) / 2 * np.diff(corners)
            jumps[:, axis.design.linear_width : -1] = 0
            sizes = np.linalg.norm(after[:, :-1], axis=1, keepdims=True) + (axis.high - axis.low) ** -order
            real = (np.abs(jumps) > 1e-7 * np.maximum(sizes, np.abs(after))).any(axis=1)
            jumps = self.sign * (jumps / sizes)[real]
            found += [jumps] if order == self.order - 1 else [jumps, -jumps]
        return np.vstack(found)


def conditions(axis: Axis, shapes: tuple[str, ...]) -> list[Condition]:
    """The shapes are those of the measured curve, so a falling transform such as 1/y turns them over."""
    model, rows = axis.design.model, axis.design.rows
    rising, straight, measured = 1, True, np.zeros(1)
    if model.transformed:
        measured = np.sort(rows.measured[rows.sample[:: max(len(rows.sample) // 256, 1)]])
        gains = np.atleast_1d(evaluate(derivative(model.response, model.target), {model.target: measured}))
        rising, straight = (1 if np.nanmedian(gains) > 0 else -1), bool(np.all(gains == gains[0]))
    found = []
    for shape in shapes:
        if shape == "positive":
            found += _positive(axis, rising, float(measured[len(measured) // 2]))
            continue
        order, sign = ORDER_AND_SIGN[shape]
        if order == 2 and not straight:
            raise Error(
                f'{model.target} cannot be kept {shape} while the left side is "{spell(model.response)}", because that '
                f"transform bends the curve too. Fit {model.target} itself, or drop {shape}.",
                "shape",
            )
        found.append(Condition(shape, order, sign * rising))
    return found


def _positive(axis: Axis, rising: int, typical: float) -> list[Condition]:
    """The left side stays between its values at 0 and at infinity. Under log(y) that needs no condition at all."""
    model = axis.design.model
    at_zero, at_typical, at_infinity = evaluate(model.response, {model.target: np.array([0, typical, np.inf])})
    found = []
    # A limit that is out of order with the data lies beyond a pole of the transform.
    if np.isfinite(at_zero) and rising * (at_typical - at_zero) * typical >= 0:
        found.append(Condition("positive", 0, rising, float(at_zero)))
    elif typical < 0:
        raise Error(
            f'{model.target} cannot be kept positive: with the left side "{spell(model.response)}", the curve stays '
            "below zero as the data does. Drop positive, or change the left side.",
            "shape",
        )
    if np.isfinite(at_infinity) and rising * (at_infinity - at_typical) > 0:
        found.append(Condition("positive", 0, -rising, float(at_infinity)))
    return found
