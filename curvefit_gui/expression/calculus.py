"""Exact derivatives and inverses of expressions."""

from functools import cache

from curvefit_gui.expression.functions import FUNCTIONS
from curvefit_gui.expression.parsing import parse
from curvefit_gui.expression.tree import ONE, ZERO, Binary, Call, Expression, Name, Number, Unary, names, substitute

_template = cache(parse)


def derivative(tree: Expression, name: str) -> Expression:
    """d tree / d name. Comparisons count as locally constant."""
    match tree:
        case Name(found):
            return ONE if found == name else ZERO
        case Unary("-", operand):
            return -derivative(operand, name)
        case Binary("+" | "-" | "*" | "/" | "^" as operator, left, right):
            return _arithmetic(operator, left, right, derivative(left, name), derivative(right, name))
        case Call("min" | "max" as function, (left, right)):
            left_wins, right_wins = ("<", ">=") if function == "min" else (">", "<=")
            return Binary(left_wins, left, right) * derivative(left, name) + Binary(
                right_wins, left, right
            ) * derivative(right, name)
        case Call(function, (argument,)):
            return substitute(_template(str(FUNCTIONS[function].slope)), {"u": argument}) * derivative(argument, name)
    return ZERO


def _arithmetic(operator: str, u: Expression, v: Expression, du: Expression, dv: Expression) -> Expression:
    if operator == "+":
        return du + dv
    if operator == "-":
        return du - dv
    if operator == "*":
        return du * v + u * dv
    if operator == "/":
        return (du - u / v * dv) / v
    lowered = Number(v.value - 1) if isinstance(v, Number) else v - 1
    # u^v·log(u) tends to 0 as u does, and data often starts at exactly 0.
    logarithm = Call("log", (u + Binary("==", u, ZERO),))
    return v * u**lowered * du + u**v * logarithm * dv


def invert(tree: Expression, name: str, value: Expression) -> Expression | None:
    """The expression for `name` that makes `tree` equal `value`, or None unless each step can be undone.

    Even powers and trigonometric functions give their principal branch, so check the result against the data.
    """
    holders = [child for child in tree.children if name in names(child)]
    if len(holders) != 1:
        return value if tree == Name(name) else None
    (inner,) = holders
    match tree:
        case Unary("-", _):
            return invert(inner, name, -value)
        case Call(function, _) if inverse := FUNCTIONS[function].inverse:
            return invert(inner, name, substitute(_template(inverse), {"u": value}))
        case Binary("^", left, Number(power)) if inner is left and power % 2 == 1:
            return invert(inner, name, Call("sign", (value,)) * Call("abs", (value,)) ** (ONE / power))
        case Binary("+" | "-" | "*" | "/" | "^" as operator, left, right):
            if inner is left:
                undone = {"+": value - right, "-": value + right, "*": value / right, "/": value * right}
                return invert(inner, name, undone.get(operator, value ** (ONE / right)))
            undone = {"+": value - left, "-": left - value, "*": value / left, "/": left / value}
            return invert(inner, name, undone.get(operator, Call("log", (value,)) / Call("log", (left,))))
    return None
