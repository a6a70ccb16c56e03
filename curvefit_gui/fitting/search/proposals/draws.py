"""Random values for an equation's parameters, on the scales that its form and the data imply.

The expression is walked from the top with the size that each part should have. The argument of exp should change by a
few units across the data, the two sides of a sum should be comparable, and what is subtracted from x should be a place
on x. So the draws follow any change of units or of origin.
"""

from collections.abc import Mapping
from itertools import cycle

import numpy as np

from curvefit_gui.arrays import Floats, Mask
from curvefit_gui.expression import Binary, Call, Expression, Name, Unary, evaluate, invert, names, substitute
from curvefit_gui.model.points import Points

_PASSES_SIZE_ON = ("abs", "sqrt", "min", "max", "minutes", "hours", "days")
_WANTED = Name("")
_ROWS, _INTERESTING = 8, [0, 5, 6, 7]


class Draws:
    """Every value is (count, 1), one for each draw. A draw judges sizes at a few rows of its own.

    Two are at random, two are the ends of the first input, and the rest are picked by `interest`. Each place on an
    input takes the next of those, so that two peaks or two edges do not start on one another.
    """

    def __init__(
        self, points: Points, interest: Floats, known: Mapping[str, float], count: int, random: np.random.Generator
    ) -> None:
        self.random, self.count, self.inputs = random, count, set(points.columns)
        rows = random.integers(points.size, size=(count, _ROWS))
        chances = np.cumsum(interest + 0.3 * interest.mean() + 1e-300)
        picks = np.searchsorted(chances, random.random((count, len(_INTERESTING))) * chances[-1])
        rows[:, _INTERESTING], self._places = np.minimum(picks, points.size - 1), cycle(_INTERESTING)
        for x in list(points.columns.values())[:1]:
            rows[:, 3:5] = x.argmin(), x.argmax()
        self.values: dict[str, Floats | float] = {name: x[rows] for name, x in points.columns.items()} | dict(known)

    def _open(self, tree: Expression) -> list[str]:
        return [name for name in names(tree) if name not in self.values]

    def _has_data(self, tree: Expression) -> bool:
        return not self.inputs.isdisjoint(names(tree))

    def _value(self, tree: Expression) -> Floats:
        return np.broadcast_to(evaluate(tree, self.values), (self.count, _ROWS))

    def _decades(self, low: float, high: float) -> Floats:
        return 10 ** self.random.uniform(low, high, (self.count, 1))

    def _chance(self, share: float) -> Mask:
        return self.random.random((self.count, 1)) < share

    def _measure(self, values: Floats, varying: bool) -> Floats:
        """How much the values change across the data, or else how large they are."""
        values = np.where(np.isfinite(values), values, 0.0)
        size, largest = np.abs(values[:, 1:2]), np.abs(values).max(axis=1, keepdims=True)
        if varying:
            spread = np.ptp(values, axis=1, keepdims=True)
            change = np.where(self._chance(0.7), spread, np.abs(values[:, 1:2] - values[:, 2:3]))
            size = np.where(change > 0, change, np.where(spread > 0, spread, size))
        return np.where(size > 0, size, np.where(largest > 0, largest, 1.0))

    def _sets_own_size(self, tree: Expression) -> bool:
        match tree:
            case _ if not self._open(tree):
                return True
            case Binary("+" | "-", left, right):
                return self._sets_own_size(left) or self._sets_own_size(right)
            case Binary("^", base, _):
                return self._sets_own_size(base)
            case Call(function, _) if function not in _PASSES_SIZE_ON:
                return True
        return bool(tree.children) and all(map(self._sets_own_size, tree.children))

    def _in_order(self, left: Expression, right: Expression) -> list[Expression]:
        """The side that leaves less to choose goes first, and sets the size of the other."""
        return sorted(
            (left, right),
            key=lambda side: (bool(self._open(side)), not self._sets_own_size(side), not self._has_data(side)),
        )

    def place(self, tree: Expression, size: Floats, varying: bool = False) -> None:
        """Draw the tree's open parameters so that it is about `size`, or varies by about that much."""
        if not self._open(tree):
            return
        match tree:
            case Name(name):
                self.values[name] = size * self._decades(-0.3, 0.3) * np.where(self._chance(0.75), 1, -1)
            case Unary(_, operand):
                self.place(operand, size, varying)
            case Binary("*" | "/"):
                self._place_product(tree, size, varying)
            case Binary("^", base, power):
                self.place(power, self._rate() if self._has_data(power) else self._decades(-0.4, 0.5), True)
                root = size ** (1 / self._value(power)[:, :1])
                self.place(base, np.where(np.isfinite(root) & (root > 0), root, 1.0), varying)
            case Binary("-", left, right) if self._crosses_at_parameter(left, right):
                (name,), (x,) = self._open(tree), self.inputs.intersection(names(tree))
                self._place_sum(left, right, False, size, varying)
                place = self._value(Name(x))[:, [next(self._places)]]
                self.values[name] = np.where(self._chance(0.5), place, self.values[name])
            case Binary(_, left, right) | Call(_, (left, right)):
                self._place_sum(left, right, isinstance(tree, Binary) and tree.operator == "+", size, varying)
            case Call(function, (argument,)) if function in _PASSES_SIZE_ON:
                self.place(argument, size**2 if function == "sqrt" else size, varying)
            case Call("log" | "log10" | "log2" | "asin" | "acos", (argument,)):
                self.place(argument, self._decades(-1, 0.5))
            case Call(_, (argument,)):
                self.place(argument, self._rate(), True)

    def _crosses_at_parameter(self, left: Expression, right: Expression) -> bool:
        """Whether the sides are equal where the one open parameter equals the input, as in x/f0 − 1 or x/f0 − f0/x."""
        difference = left - right
        unknown, inputs = self._open(difference), self.inputs.intersection(names(difference))
        mixed = any(self._open(side) and self._has_data(side) for side in (left, right))
        if not (mixed and len(unknown) == len(inputs) == 1):
            return False
        (x,) = inputs
        return bool(np.all(np.abs(self._value(substitute(difference, {unknown[0]: Name(x)}))) < 1e-12))

    def _rate(self) -> Floats:
        """How much the argument of a function changes: mostly a few units, sometimes enough for a narrow feature."""
        return np.where(self._chance(0.7), self._decades(-0.7, 1.3), self._decades(1.3, 3.5))

    def _place_product(self, tree: Binary, size: Floats, varying: bool) -> None:
        first, second = self._in_order(tree.left, tree.right)
        self.place(first, np.ones_like(size), varying)
        divides = tree.operator == "/"
        factor = 1 / self._value(first) if divides and first is tree.right else self._value(first)
        wanted = size / self._measure(factor, varying and self._has_data(first))
        self.place(
            second, 1 / wanted if divides and second is tree.right else wanted, varying and not self._has_data(first)
        )

    def _place_sum(self, left: Expression, right: Expression, adds: bool, size: Floats, varying: bool) -> None:
        first, second = self._in_order(left, right)
        self.place(first, size, varying)
        values = self._value(first)
        if self._has_data(second) or not self._has_data(first):
            ratio = np.where(self._chance(0.75), self._decades(-1, 1), self._decades(1, 3.5))
            self.place(second, self._measure(values, False) * ratio)
            return
        values = np.where(np.isfinite(values), values, 0.0)
        low, high = values.min(axis=1, keepdims=True), values.max(axis=1, keepdims=True)
        beyond = (high - low) * self._decades(-2.5, 1)
        outside = np.where(self._chance(0.7), low - beyond, high + beyond)
        inside = values[:, [next(self._places)]] + (high - low) * self.random.normal(0, 0.003, (self.count, 1))
        mirrored = -values[:, 1:2] * self._decades(-1, 1)
        zero_at = np.where(self._chance(0.35 if adds else 0.7), inside, np.where(self._chance(0.6), outside, mirrored))
        self.aim(second, -zero_at if adds else zero_at)

    def aim(self, tree: Expression, wanted: Floats) -> None:
        """Make a tree without data equal `wanted`, by solving for one of its parameters where that can be done."""
        for name in self._open(tree):
            if (inverse := invert(tree, name, _WANTED)) is not None:
                for other in self._open(tree):
                    if other != name:
                        self.place(Name(other), np.ones_like(wanted))
                solved, mirrored = (evaluate(inverse, {**self.values, "": each}) for each in (wanted, -wanted))
                self.values[name] = np.where(np.isfinite(solved), solved, mirrored)
                return
        self.place(tree, np.abs(wanted))

    def within(self, name: str, low: float, high: float) -> Floats:
        """A parameter's draws, (count,), with those outside its bounds brought in."""
        drawn = np.broadcast_to(self.values[name], (self.count, 1))
        if np.isfinite(high - low):
            shares = np.where(self._chance(0.5), self.random.random(drawn.shape), self._decades(-4, 0))
            inside = low + (high - low) * shares
        else:
            inside = low + np.abs(drawn - low) if np.isfinite(low) else high - np.abs(high - drawn)
        return np.where((drawn >= low) & (drawn <= high), drawn, inside)[:, 0]
