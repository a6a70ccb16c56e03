"""What generated Python and C share: identifiers, comments, and the parts of the curve."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

from curvefit_gui.data.wording import printable
from curvefit_gui.export import provenance
from curvefit_gui.export.languages import ProgramSpeller, weighted
from curvefit_gui.fitting.curve import Curve
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.model.formula import FITTED


def identifiers(
    names: Iterable[str], prefix: str = "", reserved: Callable[[str], bool] = str.isspace
) -> dict[str, str]:
    """A distinct ASCII identifier for each name, as like it as can be. None starts with an underscore."""
    found: dict[str, str] = {}
    for position, name in enumerate(names, 1):
        letters = unicodedata.normalize("NFKD", name.replace("µ", "u"))
        word = "_".join(re.findall(r"[A-Za-z0-9]+", letters.encode("ascii", "ignore").decode()))[:40]
        word = prefix + (word if word[:1].isalpha() else f"x{word or position}")
        while reserved(word) or word in found.values():
            word += "_"
        found[name] = word
    return found


def comment_lines(fit: Fit, arguments: dict[str, str], *more: tuple[str, str]) -> list[str]:
    """What a source file says about itself, in lines that can end neither a Python nor a C comment."""
    named = [("Argument", f"{arguments[each.name]} is {provenance.label(each)}") for each in fit.curve.inputs]
    facts = provenance.facts(fit)
    lines = []
    for heading, text in (*facts[:-1], *named, *more, facts[-1]):
        # Besides the comment marks, C reads "??/" as a backslash, and a final backslash as joining two lines.
        inert = re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", printable(text))
        wrapped = textwrap.wrap(f"{heading + ':':<16}{inert}", 110, subsequent_indent=" " * 16, break_on_hyphens=False)
        lines += [f"{line} ." if line.endswith("\\") else line for line in wrapped]
    return lines


def curve_parts(
    curve: Curve, arguments: dict[str, str], language: Callable[[dict[str, str]], ProgramSpeller]
) -> dict[str, Any]:
    """The values from which a template writes the body of `predict`."""
    speller, final = language(arguments), language({FITTED.name: "total"})
    parts = {
        "arguments": list(arguments.values()),
        "constant": curve.constant,
        "pieces": [(speller(piece.argument), piece) for piece in curve.pieces],
        "summands": [speller.signed(weighted(*summand)) for summand in curve.summands],
        "measured": final(curve.measured),
    }
    return parts | {"called": speller.called | final.called}
