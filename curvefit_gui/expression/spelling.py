"""Expression → text."""

import re
from collections.abc import Mapping

from curvefit_gui.expression.tokens import IDENTIFIER, KEYWORDS
from curvefit_gui.expression.tree import COMPARISONS, PI, Binary, Call, Expression, Name, Number, Unary

OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
PRECEDENCE = {"or": OR, "and": AND, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER}
PRECEDENCE |= dict.fromkeys(COMPARISONS, COMPARISON)

Spelled = tuple[str, int]
"""Text, and how tightly its outermost operator binds."""


def spell_number(value: float) -> str:
    """The shortest text that reads back to the same float."""
    return repr(float(value) + 0.0).removesuffix(".0")


def spell_name(name: str) -> str:
    if IDENTIFIER.fullmatch(name) and name not in (*KEYWORDS, "pi", "π"):
        return name
    return "`" + name.replace("`", "``") + "`"


class Speller:
    """Writes the formula language, with only the brackets that it needs. Subclass it for another language."""

    def __call__(self, tree: Expression) -> str:
        return self.node(tree)[0]

    def node(self, tree: Expression) -> Spelled:
        match tree:
            case Number(value):
                return self.number(value)
            case Name(name):
                return self.name(name), ATOM
            case Unary(operator, operand):
                return self.unary(operator, operand)
            case Binary(operator, left, right):
                return self.binary(operator, left, right)
        assert isinstance(tree, Call)
        return self.call(tree.function, tree.arguments)

    def operand(self, tree: Expression, precedence: int) -> str:
        """The tree's text, bracketed if it binds less tightly than `precedence`."""
        text, binds = self.node(tree)
        return text if binds >= precedence else self.bracket(text)

    def bracket(self, text: str) -> str:
        return f"({text})"

    def number(self, value: float) -> Spelled:
        return "pi" if value == PI.value else spell_number(value), SIGN if value < 0 else ATOM

    def name(self, name: str) -> str:
        return spell_name(name)

    def unary(self, operator: str, operand: Expression) -> Spelled:
        if operator == "not":
            return f"not {self.operand(operand, NOT)}", NOT
        return f"-{self.operand(operand, POWER)}", SIGN

    def binary(self, operator: str, left: Expression, right: Expression) -> Spelled:
        binds = PRECEDENCE[operator]
        gap = " " if binds <= SUM else ""
        first = self.operand(left, binds + (binds in (POWER, COMPARISON)))
        return f"{first}{gap}{operator}{gap}{self.operand(right, binds + 1)}", binds

    def call(self, function: str, arguments: tuple[Expression, ...]) -> Spelled:
        return f"{function}({', '.join(map(self, arguments))})", ATOM


spell = Speller()


def rename_in_text(text: str, new_names: Mapping[str, str]) -> str:
    """The text of an expression with some columns renamed, and all else as typed."""

    def rename(match: re.Match[str]) -> str:
        name = match[1].replace("``", "`") if match[1] else match[0]
        return spell_name(new_names[name]) if name in new_names else match[0]

    return re.sub(rf"`((?:[^`]|``)+)`|\"[^\"]*\"|'[^']*'|(?<![\w.]){IDENTIFIER.pattern}\b(?!\s*\()", rename, text)
