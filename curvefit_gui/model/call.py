"""Reading and writing the call that spells a term: `spline(x, knots=[1, 2], degree=3)`."""

from collections.abc import Sequence
from math import inf, isfinite, isnan

from curvefit_gui import limits
from curvefit_gui.errors import Error, did_you_mean
from curvefit_gui.expression import Expression, evaluate, names, spell, spell_number
from curvefit_gui.expression.parsing import parse_tokens
from curvefit_gui.expression.tokens import Token, quote, split

Tokens = Sequence[Token]


def is_call(tokens: Tokens) -> bool:
    """Whether the run is exactly `word(…)`."""
    return len(tokens) > 2 and tokens[0].kind == "word" and _is_bracketed(tokens[1:], "(")


def _is_bracketed(tokens: Tokens, opening: str) -> bool:
    return tokens[0].symbol == opening and all(token.depth > tokens[0].depth for token in tokens[1:-1])


def _items(tokens: Tokens) -> list[Tokens]:
    return [item for item in split(tokens[1:-1], ",") if item]


def _without_last_comma(tokens: Tokens) -> Tokens:
    return [*tokens[:-2], tokens[-1]] if tokens[-2].symbol == "," else tokens


def constant(tokens: Tokens, what: str, infinite: bool = False) -> float:
    """The value of a number, or of arithmetic on numbers."""
    tree = parse_tokens(tokens)
    allowed = {"inf": inf} if infinite else {}
    value = float(evaluate(tree, allowed)) if set(names(tree)) <= set(allowed) else float("nan")
    if isnan(value) or not (infinite or isfinite(value)):
        raise Error(f'{what} must be a finite number, not "{quote(tokens)}".')
    return value


class TermCall:
    """The values inside a call, each handed out once and in the type that is asked for."""

    def __init__(self, tokens: Tokens) -> None:
        self.function = tokens[0].text.lower()
        self.positional: list[Tokens] = []
        self.keywords: dict[str, Tokens] = {}
        for item in _items(_without_last_comma(tokens[1:])):
            if len(item) > 2 and item[1].symbol == "=":
                if item[0].text in self.keywords:
                    raise Error(f"{self.function}() is given {item[0].text} twice.")
                self.keywords[item[0].text] = item[2:]
            else:
                self.positional.append(item)

    def argument(self) -> Expression:
        if not self.positional:
            raise Error(f"{self.function}() needs a column first, as in {self.function}(x, …).")
        argument = parse_tokens(self.positional.pop(0))
        if not names(argument):
            raise Error(f'{self.function}() needs a column first, but "{spell(argument)}" names none.')
        return argument

    def accept(self, *options: str, unnamed: int = 0) -> None:
        """Check the options' names. The first `unnamed` of them may be given without their names."""
        if len(self.positional) > unnamed:
            raise Error(
                f'{self.function}() does not know what "{quote(self.positional[unnamed])}" is for. '
                f"Name it as one of: {', '.join(options)}."
            )
        given = [(key.lower().replace("centres", "centers"), value) for key, value in self.keywords.items()]
        self.keywords = {}
        for key, value in [*zip(options, self.positional, strict=False), *given]:
            if key not in options:
                hint = did_you_mean(key, options) or f" Its options are: {', '.join(options)}."
                raise Error(f'{self.function}() has no option "{key}".{hint}')
            if self.keywords.setdefault(key, value) is not value:
                raise Error(f"{self.function}() is given {key} twice.")

    def number(self, key: str) -> float | None:
        return constant(self.keywords[key], f"{key} in {self.function}()") if key in self.keywords else None

    def whole(self, key: str) -> int | None:
        value = self.number(key)
        return None if value is None else self._whole(key, value)

    def numbers(self, key: str) -> tuple[float, ...] | None:
        """A list; a lone number counts as a list of one."""
        if key not in self.keywords:
            return None
        tokens = self.keywords[key]
        items = _items(_without_last_comma(tokens)) if _is_bracketed(tokens, "[") else [tokens]
        return tuple(constant(item, f"Each of {key} in {self.function}()") for item in items)

    def wholes(self, key: str) -> tuple[int, ...]:
        return tuple(self._whole(key, value) for value in self.numbers(key) or ())

    def _whole(self, key: str, value: float) -> int:
        if not value.is_integer():
            raise Error(f"{key} in {self.function}() must be a whole number, not {spell_number(value)}.")
        return int(value)

    def word(self, key: str) -> str | None:
        tokens = self.keywords.get(key, ())
        return tokens[0].text.strip("\"'").lower() if len(tokens) == 1 else None

    def choice(self, key: str, *choices: str) -> str:
        """One of `choices`, the first by default."""
        word = self.word(key) if key in self.keywords else choices[0]
        if word not in choices:
            raise Error(f"{key} in {self.function}() must be {' or '.join(choices)}, not {quote(self.keywords[key])}.")
        return str(word)

    def flag(self, key: str) -> bool:
        return self.choice(key, "false", "true") == "true"


def write_call(function: str, argument: Expression, *unnamed: object, **options: object) -> str:
    """The call's text, without the options that are None."""
    named = [f"{key}={_write(value)}" for key, value in options.items() if value is not None]
    return f"{function}({', '.join([spell(argument), *map(_write, unnamed), *named])})"


def _write(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_write, value))}]"
    if isinstance(value, str):
        return f'"{value}"'
    return spell_number(value) if isinstance(value, float) else str(value)


def require_count(count: int, least: int, what: str) -> None:
    if count < least:
        raise Error(f"{what} must be at least {least}, not {count}.")
    limits.require_within(count, limits.BASIS_FUNCTIONS, "basis functions", f"Lower {what}.")


def require_positions(positions: Sequence[int], count: int, what: str) -> None:
    if any(not 1 <= position <= count for position in positions):
        raise Error(f"{what} lists positions, counted from 1, and there are only {count}.")


def finite_floats(values: Sequence[float], what: str) -> tuple[float, ...]:
    if not all(map(isfinite, values)):
        raise Error(f"{what} must be finite numbers.")
    return tuple(map(float, values))
