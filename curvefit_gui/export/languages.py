"""Expressions in Python, C and Excel."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from curvefit_gui.errors import Error
from curvefit_gui.expression import FUNCTIONS, PI, Binary, Call, Expression, Number, Speller, Unary, spell_number
from curvefit_gui.expression.spelling import ATOM, POWER, PRODUCT, SIGN, SUM, Spelled
from curvefit_gui.expression.tree import COMPARISONS, ZERO

TIME_UNITS = ("minutes", "hours", "days")


@dataclass(frozen=True)
class Sum(Expression):
    """Many summands side by side: as nested additions, thousands would overflow the stack."""

    summands: tuple[Expression, ...]


def weighted(weight: float, expression: Expression) -> Expression:
    """weight × expression, with any minus sign outermost so that a sum can turn it into a subtraction."""
    product = _times(Number(abs(weight)), expression)
    return -product if weight < 0 else product


def _times(factor: Expression, expression: Expression) -> Expression:
    """Multiplies into the leftmost factor, which saves the brackets in 2*(x*z)."""
    if isinstance(expression, Binary) and expression.operator in ("*", "/"):
        return Binary(expression.operator, _times(factor, expression.left), expression.right)
    return factor * expression


class SumSpeller(Speller):
    def node(self, tree: Expression) -> Spelled:
        if not isinstance(tree, Sum):
            return super().node(tree)
        first, *rest = tree.summands or (ZERO,)
        if not rest:
            return self.node(first)
        return " ".join([self.operand(first, SUM), *(" ".join(self.signed(each)) for each in rest)]), SUM

    def signed(self, summand: Expression) -> tuple[str, str]:
        """ "+" or "-", and the text that follows it in a sum."""
        match summand:
            case Unary("-", _):
                return "-", self.operand(-summand, PRODUCT)
            case Number(value) if value < 0:
                return "-", self(-summand)
        return "+", self.operand(summand, PRODUCT)


class ProgramSpeller(SumSpeller):
    """Names become the given identifiers or cells, so nothing that a user typed reaches the code."""

    def __init__(self, identifiers: Mapping[str, str]) -> None:
        self.identifiers = identifiers
        self.called: set[str] = set()

    def name(self, name: str) -> str:
        return self.identifiers[name]

    def unary(self, operator: str, operand: Expression) -> Spelled:
        return self.binary("==", operand, ZERO) if operator == "not" else super().unary(operator, operand)

    def binary(self, operator: str, left: Expression, right: Expression) -> Spelled:
        if operator in COMPARISONS:
            return self.truth(operator, self.operand(left, SUM), self.operand(right, SUM)), ATOM
        if operator in ("and", "or"):
            sides = Binary("!=", left, ZERO), Binary("!=", right, ZERO)
            return self.call("min" if operator == "and" else "max", sides)
        return super().binary(operator, left, right)

    def call(self, function: str, arguments: tuple[Expression, ...]) -> Spelled:
        if function in TIME_UNITS:
            return self.binary("/", arguments[0], Number(1 / FUNCTIONS[function].compute(1.0)))
        self.called.add(function)
        return super().call(self.function(function), arguments)

    @abstractmethod
    def function(self, name: str) -> str: ...

    @abstractmethod
    def truth(self, comparison: str, left: str, right: str) -> str:
        """A comparison that is worth 1 or 0."""


class PythonSpeller(ProgramSpeller):
    RENAMED: ClassVar = {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "min": "minimum", "max": "maximum"}

    def number(self, value: float) -> Spelled:
        return "np.pi" if value == PI.value else repr(float(value) + 0.0), SIGN if value < 0 else ATOM

    def binary(self, operator: str, left: Expression, right: Expression) -> Spelled:
        if operator == "^":
            return f"{self.operand(left, ATOM)} ** {self.operand(right, ATOM)}", POWER
        return super().binary(operator, left, right)

    def function(self, name: str) -> str:
        return f"_{name}" if name in ("erf", "erfc") else f"np.{self.RENAMED.get(name, name)}"

    def truth(self, comparison: str, left: str, right: str) -> str:
        return f"np.where({left} {comparison} {right}, 1.0, 0.0)"


class CSpeller(ProgramSpeller):
    RENAMED: ClassVar = {"abs": "fabs", "min": "fmin", "max": "fmax"}

    def __init__(self, identifiers: Mapping[str, str], precision: str) -> None:
        super().__init__(identifiers)
        self.precision, self.suffix = precision, "f" if precision == "float" else ""

    def number(self, value: float) -> Spelled:
        text = repr(float(value) + 0.0)
        if self.suffix:
            if abs(value) > float(np.finfo(np.float32).max):
                raise Error(f"The curve needs the number {value:.3g}, too large for a float. Use double.", "precision")
            text = f"{np.float32(value) + np.float32(0)!s}f"
        return text, SIGN if value < 0 else ATOM

    def binary(self, operator: str, left: Expression, right: Expression) -> Spelled:
        return self.call("pow", (left, right)) if operator == "^" else super().binary(operator, left, right)

    def function(self, name: str) -> str:
        return "sign_of" if name == "sign" else self.RENAMED.get(name, name) + self.suffix

    def truth(self, comparison: str, left: str, right: str) -> str:
        return f"({self.precision})({left} {comparison} {right})"


class ExcelSpeller(ProgramSpeller):
    RENAMED: ClassVar = {"log": "LN", "log2": "LOG", "floor": "INT", "==": "=", "!=": "<>"}
    LONGEST = 8192
    """Characters in a formula."""
    LARGEST_EXPONENT = 700.0

    def __init__(self, identifiers: Mapping[str, str], overflowing: frozenset[Expression] = frozenset()) -> None:
        """`overflowing` lists the exp() calls that need a cap: Excel has no infinity for 1/(1 + exp(u)) to absorb."""
        super().__init__(identifiers)
        self.overflowing = overflowing

    def __call__(self, tree: Expression) -> str:
        return super().__call__(tree).replace(", ", ",")

    def number(self, value: float) -> Spelled:
        text = spell_number(value if abs(value) > 1e-307 else 0).upper()
        return "PI()" if value == PI.value else text, SIGN if value < 0 else ATOM

    def unary(self, operator: str, operand: Expression) -> Spelled:
        # Excel reads -x^2 as (-x)^2.
        return (f"-{self.operand(operand, ATOM)}", SIGN) if operator == "-" else super().unary(operator, operand)

    def binary(self, operator: str, left: Expression, right: Expression) -> Spelled:
        if operator in ("+", "-") and isinstance(right, Number) and abs(right.value) >= 1e5:
            whole = float(int(right.value))
            if whole != right.value and float(f"{right.value:.15g}") != right.value:
                # Excel keeps 15 digits of a typed number, too few for a knot or centre far from zero.
                left, right = Binary(operator, left, Number(whole)), Number(right.value - whole)
        return super().binary(operator, left, right)

    def call(self, function: str, arguments: tuple[Expression, ...]) -> Spelled:
        if function == "exp" and Call(function, arguments) in self.overflowing:
            arguments = (Call("min", (*arguments, Number(self.LARGEST_EXPONENT))),)
        return super().call(function, (*arguments, Number(2.0)) if function == "log2" else arguments)

    def function(self, name: str) -> str:
        return self.RENAMED.get(name, name.upper())

    def truth(self, comparison: str, left: str, right: str) -> str:
        return f"IF({left}{self.RENAMED.get(comparison, comparison)}{right},1,0)"
