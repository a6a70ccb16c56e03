"""A nonlinear part of a model: an expression whose names that are not columns are fitted."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Self

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error, did_you_mean
from curvefit_gui.expression import Expression, Name, derivative, names, spell, spell_name, spell_number, substitute
from curvefit_gui.lazy import lazy
from curvefit_gui.model.call import TermCall, Tokens, constant, is_call
from curvefit_gui.model.points import Points
from curvefit_gui.model.term import Basis, Parameter, Quantity, Spelling, Term, spelled_as_is


@dataclass(frozen=True)
class Equation(Term):
    expression: Expression
    parameters: tuple[Parameter, ...] = ()
    """Those that the user described; after `bind`, all of them, in reading order."""
    title = "Equation"

    def __post_init__(self) -> None:
        known = names(self.expression)
        if not known:
            raise Error(f'The equation "{spell(self.expression)}" has no column or parameter. Write one such as a*x^b.')
        for parameter in self.parameters:
            name, value = parameter.name, parameter.value
            if name not in known:
                raise Error(f'"{name}" is not in the equation {spell(self.expression)}.{did_you_mean(name, known)}')
            if not parameter.low < parameter.high:
                raise Error(
                    f"The lower bound of {name} must be below its upper bound. To hold it, write {name}=fixed(…)."
                )
            if value is None and parameter.fixed:
                raise Error(f"{name} is fixed, so it needs a value.")
            if value is not None and not parameter.low <= value <= parameter.high:
                raise Error(f"The start value of {name}, {spell_number(value)}, is outside its bounds.")

    @classmethod
    def from_call(cls, call: TermCall) -> Self:
        expression = call.argument()
        if call.positional:
            raise Error("After the expression, equation() takes named values: equation(a*exp(-t/tau), a=1, tau=3).")
        return cls(expression, tuple(_read_parameter(name, tokens) for name, tokens in call.keywords.items()))

    @property
    def settings(self) -> list[str]:
        """`name=…` for each parameter that has a value or bounds."""
        return [
            f"{spell_name(each.name)}={_write_parameter(each)}"
            for each in self.parameters
            if each != Parameter(each.name)
        ]

    @property
    def text(self) -> str:
        return f"equation({', '.join([spell(self.expression), *self.settings])})"

    @property
    def arguments(self) -> tuple[Expression, ...]:
        fitted = {parameter.name for parameter in self.parameters}
        return tuple(Name(name) for name in names(self.expression) if name not in fitted)

    @property
    def size(self) -> int:
        return len(self.parameters)

    def bind(self, columns: Collection[str]) -> Self:
        given = {parameter.name: parameter for parameter in self.parameters}
        fitted = [name for name in names(self.expression) if name in given or name not in columns]
        return replace(self, parameters=tuple(given.get(name, Parameter(name)) for name in fitted))

    def basis(self, points: Points, constant: bool) -> Basis:
        return EquationBasis(self)

    @property
    def free_parameters(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in self.parameters if not parameter.fixed)

    def with_free_values(self, values: Sequence[float]) -> Self:
        found = {each.name: float(value) for each, value in zip(self.free_parameters, values, strict=True)}
        return replace(
            self, parameters=tuple(replace(each, value=found.get(each.name, each.value)) for each in self.parameters)
        )


def _read_parameter(name: str, tokens: Tokens) -> Parameter:
    """`3`, `fixed(3)`, `between(0, inf)` or `between(0, 10, start=3)`."""
    if not is_call(tokens) or tokens[0].text.lower() not in ("fixed", "between"):
        return Parameter(name, constant(tokens, f"The start value of {name}"))
    call = TermCall(tokens)
    if call.function == "fixed":
        call.accept("value", unnamed=1)
        return Parameter(name, call.number("value"), fixed=True)
    call.accept("low", "high", "start", unnamed=3)
    low, high = (
        constant(call.keywords[side], f"A bound of {name}", infinite=True) if side in call.keywords else default
        for side, default in (("low", -inf), ("high", inf))
    )
    return Parameter(name, call.number("start"), low, high)


def _write_parameter(parameter: Parameter) -> str:
    value = "" if parameter.value is None else spell_number(parameter.value)
    if parameter.fixed:
        return f"fixed({value})"
    if (parameter.low, parameter.high) == (-inf, inf):
        return value
    return f"between({spell_number(parameter.low)}, {spell_number(parameter.high)}{value and ', start='}{value})"


class EquationBasis(Basis):
    """No columns: the whole equation is an offset, and its parameters reach the errors through the tangents."""

    term: Equation
    width = 0

    def __init__(self, term: Equation) -> None:
        self.term = term
        self._values = {parameter.name: float(parameter.value or 0) for parameter in term.parameters}
        self._curve = substitute(term.expression, self._values)

    @lazy
    def _slopes(self) -> list[Expression]:
        slopes = [derivative(self.term.expression, parameter.name) for parameter in self.term.free_parameters]
        return [substitute(slope, self._values) for slope in slopes]

    def fill(self, at: Points, out: Floats) -> None:
        return

    def offset(self, at: Points) -> Floats:
        return at(self._curve)

    def tangents(self, at: Points, coefficients: Floats) -> Floats:
        tangents = np.array([at(slope) for slope in self._slopes]).reshape(len(self._slopes), at.size)
        # 0·∞ arises where the curve has settled on a limit, such as (x/c)^b at x = 0, and no longer changes.
        return np.where(np.isfinite(tangents), tangents, 0.0)

    def spellings(self) -> Iterator[Spelling]:
        yield spelled_as_is([])

    def part(self, coefficients: Floats) -> list[tuple[float, Expression]]:
        return [(1.0, self._curve)]

    def quantities(self, coefficients: Floats) -> list[Quantity]:
        """None: an equation's parameters are reported with the coefficients."""
        return []
