"""Ways of writing rows that no separator describes, put right line for line before the table is looked for."""

import re
from collections.abc import Callable
from functools import partial

from curvefit_gui.data.text.lines import Text
from curvefit_gui.data.text.separators import choose_separator
from curvefit_gui.progress import report

_STAMP = r"(?:[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}[T ])?[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:[.:][0-9]+)?"
_TERMINAL_PREFIX = re.compile(rf"^(?:\[({_STAMP})\] ?|({_STAMP})(?: ?-?> ?|: ))(?![,;\t])", re.MULTILINE)
_GLUED_MINUS = re.compile(r"(\.[0-9]+(?:[eEdD][-+][0-9]{2,3})?)(?=-[0-9]*\.[0-9])")
_LOOSE_SIGN = re.compile(r"(?<!\S)([-+]) +(?=[0-9])")
_WRAPPED = re.compile(
    r"^ *(?:[(\[<]+([-+0-9.eE,; \t]+)[)\]>]+,?|([-+0-9.eE]++,[-+0-9eE, ]*+\.[-+0-9.eE, ]++);) *\r?$", re.M
)
_SINGLE_QUOTED = re.compile(r"(?<![^,;\t\n ])'([^'\"\n]*)'(?![^,;\t\r\n ])")
_CHUNK_LINES = 20_000


def regularise(text: Text, sample: list[str], separator: str | None, decimal: str | None) -> tuple[Text, str]:
    """The text with one separator between its cells and nothing around them, and that separator."""
    written = [line for line in sample if line]
    spread = written[:: len(written) // 100 * 2 + 1]

    def usual(pattern: re.Pattern[str], mark: str) -> bool:
        return 2 * sum(mark in line and bool(pattern.search(line)) for line in spread) > len(spread)

    def choose(rewrite: Callable[[str], str]) -> str:
        return separator or choose_separator([rewrite(line) for line in sample], decimal)

    if usual(_TERMINAL_PREFIX, ":"):
        mark = choose(partial(_TERMINAL_PREFIX.sub, ""))
        return _rewritten(text, partial(_TERMINAL_PREFIX.sub, lambda found: (found[1] or found[2]) + mark)), mark
    if usual(_WRAPPED, ""):
        rewrite = partial(_WRAPPED.sub, r"\1\2")
    elif usual(_SINGLE_QUOTED, "'"):
        rewrite = partial(_SINGLE_QUOTED.sub, r'"\1"')
    # A lone minus may mark a missing value, but where a lone plus occurs too, both are signs.
    elif usual(_LOOSE_SIGN, " ") and any("+" in _LOOSE_SIGN.findall(line) for line in written):
        rewrite = partial(_LOOSE_SIGN.sub, r"\1")
    elif any("-" in line and not line.strip("0123456789.+-eEdD ") and _GLUED_MINUS.search(line) for line in written):
        rewrite = partial(_GLUED_MINUS.sub, r"\1 ")
    else:
        return text, choose(str)
    return _rewritten(text, rewrite), choose(rewrite)


def _rewritten(text: Text, rewrite: Callable[[str], str]) -> Text:
    parts = []
    for index in range(text.piece_count):
        report("Reading rows", index / text.piece_count)
        piece, offsets = text.piece(index), text.offsets(index)
        for first in range(0, len(offsets) - 1, _CHUNK_LINES):
            lines = piece[offsets[first] : offsets[min(first + _CHUNK_LINES, len(offsets) - 1)]]
            parts.append(rewrite(lines.decode()).encode())
    return Text(b"".join(parts))
