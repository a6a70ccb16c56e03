"""Expressions in LaTeX. The result needs amsmath."""

import re
import unicodedata

from curvefit_gui.data.wording import printable
from curvefit_gui.export.languages import SumSpeller
from curvefit_gui.expression import PI, Binary, Expression, Number, spell_number
from curvefit_gui.expression.spelling import AND, ATOM, NOT, OR, POWER, PRODUCT, SIGN, SUM, Spelled
from curvefit_gui.expression.tree import COMPARISONS

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_GREEK = {
    unicodedata.lookup(
        f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}"
    ): name
    for name in _GREEK_NAMES.split()
} | {"µ": "mu", "\N{OHM SIGN}": "Omega"}
_ESCAPES = (
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {letter: rf"\ensuremath{{\{name}}}" for letter, name in _GREEK.items()}
)
_RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "and": r"\land", "or": r"\lor"}
_FUNCTIONS = {name: f"\\{name}" for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max")} | {
    "log": r"\ln",
    "log10": r"\log_{10}",
    "log2": r"\log_{2}",
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
}
_ENCLOSING = {"sqrt": (r"\sqrt{", "}"), "abs": (r"\left|", r"\right|"), "floor": (r"\lfloor ", r"\rfloor")}


class LatexSpeller(SumSpeller):
    def bracket(self, text: str) -> str:
        return rf"\left({text}\right)"

    def number(self, value: float) -> Spelled:
        if value == PI.value:
            return r"\pi", ATOM
        mantissa, _, exponent = spell_number(value).partition("e")
        if exponent:
            return rf"{mantissa} \times 10^{{{int(exponent)}}}", PRODUCT
        return mantissa, SIGN if value < 0 else ATOM

    def name(self, name: str) -> str:
        if re.fullmatch("[A-Za-z]", name):
            return name
        if name in _GREEK or name in _GREEK.values():
            return f"\\{_GREEK.get(name, name)}"
        escaped = "".join(_ESCAPES.get(each, each) for each in printable(name))
        return rf"\text{{{escaped}}}"

    def unary(self, operator: str, operand: Expression) -> Spelled:
        if operator == "not":
            return self.binary("==", operand, Number(0.0))
        return f"-{self.operand(operand, PRODUCT)}", SUM

    def binary(self, operator: str, left: Expression, right: Expression) -> Spelled:
        if operator == "/":
            return rf"\frac{{{self(left)}}}{{{self(right)}}}", POWER
        if operator == "^":
            return f"{self.operand(left, ATOM)}^{{{self(right)}}}", POWER
        if operator == "*":
            second = self.operand(right, PRODUCT if isinstance(right, Binary) else POWER)
            gap = r" \cdot " if second[0].isdigit() or second.startswith(r"\frac") else r"\,"
            return f"{self.operand(left, PRODUCT)}{gap}{second}", PRODUCT
        if operator in (*COMPARISONS, "and", "or"):
            # Iverson's brackets: 1 if true, and else 0.
            relation, binds = _RELATIONS.get(operator, operator), {"and": AND, "or": OR}.get(operator, NOT)
            return rf"\left[{self.operand(left, binds)} {relation} {self.operand(right, binds)}\right]", ATOM
        return super().binary(operator, left, right)

    def call(self, function: str, arguments: tuple[Expression, ...]) -> Spelled:
        inside = ", ".join(map(self, arguments))
        if function in _ENCLOSING:
            return inside.join(_ENCLOSING[function]), ATOM
        return _FUNCTIONS.get(function, rf"\operatorname{{{function}}}") + self.bracket(inside), ATOM
