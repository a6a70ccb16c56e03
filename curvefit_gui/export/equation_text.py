"""The curve as one equation to paste: plain text, an Excel formula or LaTeX."""

from collections.abc import Iterable, Iterator
from string import ascii_uppercase

import numpy as np

from curvefit_gui.errors import Error
from curvefit_gui.export import provenance
from curvefit_gui.export.formats import EQUATION_STYLES
from curvefit_gui.export.languages import ExcelSpeller, Sum, SumSpeller, weighted
from curvefit_gui.export.latex import LatexSpeller
from curvefit_gui.export.sampling import probes
from curvefit_gui.expression import Call, Expression, Number, spell_name, substitute
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.model import Equation
from curvefit_gui.model.formula import FITTED
from curvefit_gui.model.pieces import piecewise_powers
from curvefit_gui.model.points import Points

Summands = list[tuple[float, Expression]]


def table_summands(fit: Fit) -> Summands:
    """The curve as the coefficient table has it."""
    found = [
        (row.value, entry.expression)
        for row, entry in zip(fit.coefficients, fit.spelled.entries, strict=True)
        if entry.expression is not None
    ]
    for term in fit.model.active:
        if isinstance(term, Equation):
            found.append((1.0, substitute(term.expression, {each.name: each.value or 0.0 for each in term.parameters})))
    return found


def table_survives_excel(fit: Fit) -> bool:
    """Whether the table's coefficients, cut to Excel's 15 digits, give the curve to about a billionth of its range."""
    points = probes(fit, 200)
    sizes = sum(np.abs(weight * points(expression)) for weight, expression in table_summands(fit))
    curve = fit.left_side(points)
    rounding_is_small = 1e-15 * np.max(sizes) <= 1e-9 * np.ptp(curve) + 1e-14 * np.abs(curve).max()
    return bool(rounding_is_small) and not fit.spelled.notices


def _summands(fit: Fit) -> Summands:
    if table_survives_excel(fit):
        return table_summands(fit)
    curve = fit.curve
    found: Summands = [(curve.constant, Number(1.0))]
    for piece in curve.pieces:
        degree = piece.coefficients.shape[1] - 1
        weights = piece.coefficients / piece.scale ** np.arange(degree + 1)
        powers = piecewise_powers(piece.argument, piece.breaks, piece.origins, degree)
        found += zip(weights.ravel().tolist(), powers, strict=True)
    return [*found, *curve.summands]


def overflowing(trees: Iterable[Expression], points: Points) -> Iterator[Expression]:
    """The exp() calls whose value is too large for Excel at some of the points."""
    for tree in trees:
        match tree:
            case Call("exp", (argument,)) if (points(argument) > ExcelSpeller.LARGEST_EXPONENT).any():
                yield tree
        yield from overflowing(tree.children, points)


def excel_cells(fit: Fit) -> dict[str, str]:
    """Where the copied formula expects each input: A2, B2, and so on."""
    columns = [first + second for first in ("", *ascii_uppercase) for second in ascii_uppercase]
    if len(fit.model.inputs) > len(columns):
        raise Error("This model has too many inputs for one Excel formula. Export the workbook.")
    return {name: f"{column}2" for name, column in zip(fit.model.inputs, columns, strict=False)}


def equation_text(fit: Fit, style: str = "plain") -> str:
    """With every digit, solved for the measured column. Time origins and any warning follow as comments."""
    if style not in EQUATION_STYLES:
        raise Error(f'An equation can be written as {", ".join(EQUATION_STYLES)}; not "{style}".')
    terms = tuple(weighted(weight, expression) for weight, expression in _summands(fit) if weight)
    tree, target = substitute(fit.curve.measured, {FITTED.name: Sum(terms)}), fit.model.target
    if style == "excel":
        cells = excel_cells(fit)
        formula = "=" + ExcelSpeller(cells, frozenset(overflowing(terms, probes(fit, 200))))(tree)
        # N() of a text is 0, which is how an Excel formula carries a comment.
        formula += "".join(f' + N("{note}")' for note in _notes(fit, cells))
        if len(formula) > ExcelSpeller.LONGEST:
            raise Error(
                f"This curve needs a formula of {len(formula):,} characters, and Excel allows "
                f"{ExcelSpeller.LONGEST:,}. Export the workbook, which spreads it over several cells."
            )
        return formula
    if style == "latex":
        speller = LatexSpeller()
        notes = _notes(fit, {name: speller.name(name) for name in fit.model.inputs})
        return "\n".join([*(f"% {note}" for note in notes), f"{speller.name(target)} = {speller(tree)}"])
    notes = _notes(fit, {name: spell_name(name) for name in fit.model.inputs})
    return "\n".join([f"{spell_name(target)} = {SumSpeller()(tree)}", *(f"# {note}" for note in notes)])


def _notes(fit: Fit, spelled: dict[str, str]) -> list[str]:
    times = [each for each in fit.curve.inputs if each.origin is not None]
    notes = [f"{spelled[each.name]} is in {provenance.unit_of(each)}" for each in times]
    return [*notes, *provenance.warning_column(fit).values()]
