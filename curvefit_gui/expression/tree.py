"""The nodes of an expression. Python's arithmetic operators build new nodes and leave out what changes nothing."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


class Expression:
    @property
    def children(self) -> tuple["Expression", ...]:
        return ()

    def __neg__(self) -> "Expression":
        if isinstance(self, Number):
            return Number(-self.value) if self.value else self
        return self.operand if isinstance(self, Unary) and self.operator == "-" else Unary("-", self)

    def __add__(self, other: "Expression | float") -> "Expression":
        right = _node(other)
        if isinstance(right, Number) and right.value < 0:
            return self - -right
        return right if self == ZERO else self if right == ZERO else Binary("+", self, right)

    def __sub__(self, other: "Expression | float") -> "Expression":
        right = _node(other)
        if isinstance(right, Number) and right.value < 0:
            return self + -right
        return self if right == ZERO else -right if self == ZERO else Binary("-", self, right)

    def __mul__(self, other: "Expression | float") -> "Expression":
        right = _node(other)
        if ZERO in (self, right):
            return ZERO
        return right if self == ONE else self if right == ONE else Binary("*", self, right)

    def __truediv__(self, other: "Expression | float") -> "Expression":
        right = _node(other)
        return self if right == ONE or self == ZERO else Binary("/", self, right)

    def __pow__(self, other: "Expression | float") -> "Expression":
        right = _node(other)
        return ONE if right == ZERO else self if right == ONE else Binary("^", self, right)


@dataclass(frozen=True)
class Number(Expression):
    value: float


@dataclass(frozen=True)
class Name(Expression):
    """A column, or a parameter of an equation."""

    name: str


@dataclass(frozen=True)
class Unary(Expression):
    operator: str
    """Either "-" or "not"."""
    operand: Expression

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.operand,)


@dataclass(frozen=True)
class Binary(Expression):
    operator: str
    """One of + - * / ^, a comparison, "and" or "or"."""
    left: Expression
    right: Expression

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.left, self.right)


@dataclass(frozen=True)
class Call(Expression):
    function: str
    arguments: tuple[Expression, ...]

    @property
    def children(self) -> tuple[Expression, ...]:
        return self.arguments


ZERO, ONE, PI = Number(0.0), Number(1.0), Number(math.pi)


def _node(value: Expression | float) -> Expression:
    return value if isinstance(value, Expression) else Number(float(value))


def names(tree: Expression) -> tuple[str, ...]:
    """Each name in the tree once, in reading order."""
    if isinstance(tree, Name):
        return (tree.name,)
    return tuple(dict.fromkeys(name for child in tree.children for name in names(child)))


def substitute(tree: Expression, replacements: Mapping[str, Expression | float]) -> Expression:
    match tree:
        case Name(name) if name in replacements:
            return _node(replacements[name])
        case Unary(operator, operand):
            return Unary(operator, substitute(operand, replacements))
        case Binary(operator, left, right):
            return Binary(operator, substitute(left, replacements), substitute(right, replacements))
        case Call(function, arguments):
            return Call(function, tuple(substitute(argument, replacements) for argument in arguments))
    return tree
