"""Text → tokens, with brackets checked."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curvefit_gui import limits
from curvefit_gui.errors import Error

IDENTIFIER = re.compile(r"[^\W\d]\w*")
KEYWORDS = ("and", "or", "not")

_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<word>{IDENTIFIER.pattern})
      | `(?P<quoted>(?:[^`]|``)+)`
      | (?P<string>"[^"]*"|'[^']*')
      | (?P<symbol>\*\*|[<>=!]=|[-+*/^<>=~,()\[\]])
      | (?P<stray>\.\w+|\S)
    )""",
    re.VERBOSE,
)
_TYPOGRAPHY = {"−": "-", "–": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!="}
_CLOSING = {"(": ")", "[": "]"}


class Token(NamedTuple):
    kind: str
    text: str
    depth: int
    """How many brackets enclose it. A bracket does not enclose itself."""

    @property
    def symbol(self) -> str | None:
        return self.text if self.kind == "symbol" else None

    @property
    def ends_value(self) -> bool:
        return self.kind != "symbol" or self.text in ")]"


def tokenise(text: str) -> list[Token]:
    if not isinstance(text, str):
        raise Error(f"A formula or expression is a line of text, not {type(text).__name__}.")
    limits.require_within(len(text), limits.FORMULA_CHARACTERS, "characters in a formula", "Use a shorter formula.")
    tokens: list[Token] = []
    opened: list[str] = []
    for kind, word in _words(text.strip()):
        if kind == "symbol" and word in ")]" and (not opened or _CLOSING[opened.pop()] != word):
            raise Error(f'The "{word}" after "{quote(tokens[-6:])}" has no opening bracket to match.')
        tokens.append(Token(kind, word, len(opened)))
        if kind == "symbol" and word in _CLOSING:
            opened.append(word)
            require_shallow(len(opened))
    if opened:
        raise Error(f'A "{opened[-1]}" is never closed. Add the missing "{_CLOSING[opened[-1]]}".')
    return tokens


def _words(text: str) -> Iterator[tuple[str, str]]:
    for match in _TOKEN.finditer(text):
        kind = str(match.lastgroup)
        word = match[kind]
        if kind == "quoted":
            yield kind, word.replace("``", "`")
        elif kind != "stray":
            yield ("symbol" if word in KEYWORDS else kind), word
        elif word in _TYPOGRAPHY:
            yield "symbol", _TYPOGRAPHY[word]
        elif word == "`":
            raise Error("A backtick is never closed. A column name goes between two: `T probe`.")
        else:
            raise Error(
                f'"{word}" cannot be used in a formula. If it is part of a column name, put the name in backticks.'
            )


def require_shallow(depth: int) -> None:
    limits.require_within(depth, limits.FORMULA_NESTING, "levels of nesting", "Split the expression into parts.")


def split(tokens: Sequence[Token], symbol: str) -> list[Sequence[Token]]:
    """The runs between each `symbol` that follows a value outside any brackets of this run."""
    cuts = [
        position
        for position in range(1, len(tokens))
        if tokens[position].symbol == symbol
        and tokens[position].depth == tokens[0].depth
        and tokens[position - 1].ends_value
    ]
    return [tokens[start + 1 : stop] for start, stop in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def quote(tokens: Sequence[Token]) -> str:
    """The tokens as text, for a message."""
    text = " ".join(f"`{token.text}`" if token.kind == "quoted" else token.text for token in tokens[:40])
    return re.sub(r" (?=[,()\]])|(?<=[(\[]) ", "", text) + (" …" if len(tokens) > 40 else "")
