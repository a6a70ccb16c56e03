"""Formula text ⇄ Model."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

from curvefit_gui import limits
from curvefit_gui.errors import Error, did_you_mean
from curvefit_gui.expression import FUNCTIONS, Expression, Name, invert, names, spell
from curvefit_gui.expression.functions import ALIASES
from curvefit_gui.expression.parsing import parse_tokens
from curvefit_gui.expression.tokens import quote, split, tokenise
from curvefit_gui.model.call import TermCall, Tokens, is_call
from curvefit_gui.model.equation import Equation
from curvefit_gui.model.fourier import Fourier
from curvefit_gui.model.points import Points
from curvefit_gui.model.polynomial import Plain, Polynomial
from curvefit_gui.model.rbf import Rbf
from curvefit_gui.model.spline import Spline
from curvefit_gui.model.term import Term

TERM_READERS: dict[str, Callable[[TermCall], Term]] = {
    "poly": Polynomial.from_call,
    "spline": Spline.from_call,
    "rbf": Rbf.from_call,
    "fourier": Fourier.from_call,
    "equation": Equation.from_call,
}

FITTED = Name("fitted")
"""Stands for the sum of the terms in `Model.measured`."""


@dataclass(frozen=True)
class Model:
    response: Expression
    terms: tuple[Term, ...] = ()
    constant: bool = True

    def __post_init__(self) -> None:
        if len(names(self.response)) != 1:
            raise Error(f'The left side must use exactly one column, but it is "{spell(self.response)}".')
        if invert(self.response, self.target, FITTED) is None:
            raise Error(
                f'The left side "{spell(self.response)}" cannot be solved for {self.target}. '
                "Use the column once, in steps that can be undone, or fit a derived column."
            )
        limits.require_within(self.size, limits.BASIS_FUNCTIONS, "basis functions", "Use fewer knots or terms.")

    @property
    def active(self) -> tuple[Term, ...]:
        return tuple(term for term in self.terms if term.enabled)

    @property
    def positions(self) -> tuple[int, ...]:
        """Where each of `active` is in `terms`."""
        return tuple(position for position, term in enumerate(self.terms) if term.enabled)

    @property
    def size(self) -> int:
        return self.constant + sum(term.size for term in self.active)

    @property
    def target(self) -> str:
        """The measured column."""
        return names(self.response)[0]

    @property
    def transformed(self) -> bool:
        return not isinstance(self.response, Name)

    @property
    def measured(self) -> Expression:
        """The measured column, as an expression in `FITTED`."""
        inverse = invert(self.response, self.target, FITTED)
        assert inverse is not None
        return inverse

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns on the right, in the formula's order. With an equation, `bind` first."""
        return tuple(dict.fromkeys(name for term in self.active for name in term.inputs))

    @property
    def needs_search(self) -> bool:
        return any(term.needs_search for term in self.active)

    @property
    def text(self) -> str:
        match self.active:
            case (Equation() as only,) if not self.constant and not only.settings:
                return f"{spell(self.response)} = {spell(only.expression)}"
        summands = ([] if self.constant else ["0"]) + [term.text for term in self.active]
        return f"{spell(self.response)} ~ {' + '.join(summands) or '1'}"

    def bind(self, columns: Collection[str]) -> Self:
        """The model, with every name in an equation that is not one of `columns` taken as a parameter."""
        return replace(self, terms=tuple(term.bind(columns) for term in self.terms))

    def resolve(self, points: Points) -> Self:
        """The model with what its active terms left to the data filled in."""
        return replace(self, terms=tuple(term.resolve(points) if term.enabled else term for term in self.terms))

    def with_term(self, index: int, term: Term | None) -> Self:
        """With one term replaced, removed (None), or added (index past the end)."""
        return replace(self, terms=(*self.terms[:index], *([term] if term else []), *self.terms[index + 1 :]))


def parse_formula(text: str) -> Model:
    tokens = tokenise(text)
    marks = [at for at, token in enumerate(tokens) if token.depth == 0 and token.symbol in ("~", "=")]
    if len(marks) != 1 or marks[0] in (0, len(tokens) - 1):
        raise Error(
            'A formula has a measured column, one "~" and terms, as in y ~ poly(x, 2); '
            'or one "=" and an equation, as in y = a*exp(-x/tau).'
        )
    response, right = parse_tokens(tokens[: marks[0]]), tokens[marks[0] + 1 :]
    if tokens[marks[0]].symbol == "=":
        _refuse_nested_terms(right, 'Terms such as {}() go after "~", not "=".')
        return Model(response, (Equation(parse_tokens(right)),), constant=False)
    if len(split(right, "-")) > 1:
        raise Error(
            'A minus between terms is not allowed. To leave out the constant, write "0 +" first, as in y ~ 0 + x. '
            "To fit a difference as one term, put it in brackets, as in y ~ (a - b)."
        )
    summands = [(_lone_number(summand), summand) for summand in split(right, "+")]
    terms = tuple(_read_term(summand) for number, summand in summands if number not in (0, 1))
    return Model(response, terms, constant=all(number != 0 for number, _ in summands))


def parse_term(text: str) -> Term:
    """One term. A sum needs no brackets here."""
    return _read_term(tokenise(text))


def _lone_number(tokens: Tokens) -> float | None:
    return float(tokens[0].text) if len(tokens) == 1 and tokens[0].kind == "number" else None


def _read_term(tokens: Tokens) -> Term:
    if not tokens:
        raise Error('A term is missing after "+".')
    if is_call(tokens):
        function = tokens[0].text.lower()
        if function in TERM_READERS:
            _refuse_nested_terms(tokens[1:])
            return TERM_READERS[function](TermCall(tokens))
        if function not in FUNCTIONS and function not in ALIASES:
            hint = did_you_mean(function, [*TERM_READERS, *FUNCTIONS]) or f" The terms are: {', '.join(TERM_READERS)}."
            raise Error(f'There is no term or function "{tokens[0].text}".{hint}')
    _refuse_nested_terms(tokens)
    expression = parse_tokens(tokens)
    if not names(expression):
        raise Error(f'The term "{quote(tokens)}" uses no column. The constant is included unless you write "0 +".')
    return Plain(expression)


def _refuse_nested_terms(
    tokens: Tokens, message: str = '{}() is a term of its own, and can only be joined to others by "+".'
) -> None:
    for token, following in pairwise(tokens):
        if token.kind == "word" and token.text.lower() in TERM_READERS and following.symbol == "(":
            raise Error(message.format(token.text))
