"""Two ways of writing rows that no separator describes, put right line for line before the table is looked for."""

import re
from collections.abc import Callable

from curvefit_gui.data.text.cells import BLANKS
from curvefit_gui.data.text.lines import Text
from curvefit_gui.data.text.separators import choose_separator
from curvefit_gui.progress import report

_STAMP = r"(?:[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}[T ])?[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:[.:][0-9]+)?"
_TERMINAL_PREFIX = re.compile(rf"^(?:\[({_STAMP})\] ?|({_STAMP})(?: ?-?> ?|: ))(?![,;\t])", re.MULTILINE)
_GLUED_MINUS = re.compile(r"(\.[0-9]+(?:[eEdD][-+][0-9]{2,3})?)(?=-[0-9]*\.[0-9])")
_CHUNK_LINES = 20_000


def regularise(text: Text, sample: list[str], separator: str | None, decimal: str | None) -> tuple[Text, str]:
    """The text, with a terminal's clock prefix as a cell and fixed-width numbers parted, and its separator."""
    if 2 * sum(bool(_TERMINAL_PREFIX.match(line)) for line in sample) > sum(map(bool, sample)):
        mark = separator or choose_separator([_TERMINAL_PREFIX.sub("", line) for line in sample], decimal)
        return _rewritten(
            text, lambda lines: _TERMINAL_PREFIX.sub(lambda found: (found[1] or found[2]) + mark, lines)
        ), mark
    glued = [line for line in sample if _GLUED_MINUS.search(line) and not line.strip("0123456789.+-eEdD ")]
    if glued and separator in (None, BLANKS):
        parted = [_GLUED_MINUS.sub(r"\1 ", line) for line in sample]
        if separator or choose_separator(parted, decimal) == BLANKS:
            return _rewritten(text, lambda lines: _GLUED_MINUS.sub(r"\1 ", lines)), BLANKS
    return text, separator or choose_separator(sample, decimal)


def _rewritten(text: Text, rewrite: Callable[[str], str]) -> Text:
    parts = []
    for index in range(text.piece_count):
        report("Reading rows", index / text.piece_count)
        piece, offsets = text.piece(index), text.offsets(index)
        for first in range(0, len(offsets) - 1, _CHUNK_LINES):
            lines = piece[offsets[first] : offsets[min(first + _CHUNK_LINES, len(offsets) - 1)]]
            parts.append(rewrite(lines.decode()).encode())
    return Text(b"".join(parts))
