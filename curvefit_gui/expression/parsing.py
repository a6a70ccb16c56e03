"""Tokens → Expression.

Python's parser supplies the grammar. It sees only placeholders, because it would refuse columns called `yield` or
`lambda` and rewrite µ as Greek mu. Only the node types listed here are accepted, and nothing is ever run.
"""

import ast
import math
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import pairwise

from curvefit_gui.errors import Error, did_you_mean
from curvefit_gui.expression.functions import ALIASES, FUNCTIONS
from curvefit_gui.expression.tokens import Token, quote, require_shallow, tokenise
from curvefit_gui.expression.tree import PI, Binary, Call, Expression, Name, Number, Unary

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.And: "and",
    ast.Or: "or",
}


def parse(text: str, functions: Mapping[str, int] | None = None) -> Expression:
    """`functions` names further functions that may be called, each with its number of arguments."""
    return parse_tokens(tokenise(text), functions)


def parse_tokens(tokens: Sequence[Token], functions: Mapping[str, int] | None = None) -> Expression:
    if not tokens:
        raise Error("An expression is missing. Write one such as 2*x + 1.")
    builder = _Builder(tokens, functions or {})
    if len(tokens) == 1 and tokens[0].kind != "symbol":
        return builder.leaf(tokens[0])
    for before, after in pairwise(tokens):
        if before.ends_value and (after.kind != "symbol" or (after.text == "(" and before.kind != "word")):
            raise Error(
                f'An operator is missing in "{quote([before, after])}". Write products with *, as in 2*x, '
                "and put a column name that has spaces in backticks."
            )
    source = " ".join(
        token.text.replace("^", "**") if token.kind == "symbol" else f"t{position}"
        for position, token in enumerate(tokens)
    )
    try:
        return builder.build(ast.parse(source, mode="eval").body, 0)
    except SyntaxError:
        raise builder.not_an_expression() from None
    except (RecursionError, MemoryError):
        require_shallow(len(tokens))
        raise


class _Builder:
    def __init__(self, tokens: Sequence[Token], functions: Mapping[str, int]) -> None:
        self.tokens = tokens
        self.functions = functions

    def not_an_expression(self) -> Error:
        symbols = {token.symbol for token in self.tokens if token.depth == self.tokens[0].depth}
        hint = "Compare with ==." if "=" in symbols else "Look for a missing value or a stray operator."
        if "," in symbols:
            hint = "Write decimals with a point."
        return Error(f'"{quote(self.tokens)}" is not a complete expression. {hint}')

    def leaf(self, token: Token) -> Expression:
        if token.kind == "string":
            raise Error(f"{token.text} is text, not a number. A column name goes in backticks, not quotes.")
        if token.kind == "number":
            if math.isinf(float(token.text)):
                raise Error(f"{token.text} is too large a number.")
            return Number(float(token.text))
        return PI if token.kind == "word" and token.text in ("pi", "π") else Name(token.text)

    def build(self, node: ast.expr, depth: int) -> Expression:
        require_shallow(depth)
        match node:
            case ast.Name(placeholder):
                return self.leaf(self.tokens[int(placeholder[1:])])
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.build(operand, depth + 1)
            case ast.UnaryOp(ast.USub(), operand):
                return -self.build(operand, depth + 1)
            case ast.UnaryOp(ast.Not(), operand):
                return Unary("not", self.build(operand, depth + 1))
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return Binary(_OPERATORS[type(operator)], self.build(left, depth + 1), self.build(right, depth + 1))
            case ast.BoolOp(operator, operands):
                return _chain(
                    _OPERATORS[type(operator)], [self.build(each, depth + len(operands)) for each in operands]
                )
            case ast.Compare(first, operators, rest):
                sides = pairwise(self.build(each, depth + len(rest)) for each in (first, *rest))
                return _chain(
                    "and", [Binary(_OPERATORS[type(op)], *pair) for op, pair in zip(operators, sides, strict=True)]
                )
            case ast.Call(ast.Name(placeholder), arguments, keywords):
                name = self.function(self.tokens[int(placeholder[1:])].text)
                if not keywords:
                    return self.call(name, tuple(self.build(each, depth + len(arguments)) for each in arguments))
        raise self.not_an_expression()

    def function(self, typed: str) -> str:
        name = ALIASES.get(typed.lower(), typed.lower())
        if name in FUNCTIONS or name in self.functions:
            return name
        hint = did_you_mean(typed, [*FUNCTIONS, *self.functions]) or f" To multiply, write {typed}*(…)."
        raise Error(f'There is no function "{typed}".{hint}')

    def call(self, name: str, arguments: tuple[Expression, ...]) -> Expression:
        arity = FUNCTIONS[name].arity if name in FUNCTIONS else self.functions[name]
        if name in ("min", "max") and len(arguments) > arity:
            return Call(name, (self.call(name, arguments[:-1]), arguments[-1]))
        if len(arguments) != arity:
            raise Error(f"{name}() takes {arity} value{'s' * (arity > 1)}, not {len(arguments)}.")
        return Call(name, arguments)


def _chain(operator: str, operands: Sequence[Expression]) -> Expression:
    return reduce(lambda left, right: Binary(operator, left, right), operands)
