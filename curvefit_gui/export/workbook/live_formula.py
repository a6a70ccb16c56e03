"""The columns of the workbook's sheet that evaluates the curve."""

from dataclasses import dataclass

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.export import provenance
from curvefit_gui.export.cells import Value
from curvefit_gui.export.coefficient_csv import coefficient_rows
from curvefit_gui.export.equation_text import overflowing, table_survives_excel
from curvefit_gui.export.languages import ExcelSpeller, weighted
from curvefit_gui.export.sampling import examples, probes
from curvefit_gui.expression import Binary, Expression, Name, Number, spell, substitute
from curvefit_gui.expression.spelling import PRODUCT
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.lazy import lazy
from curvefit_gui.model import Equation
from curvefit_gui.model.formula import FITTED
from curvefit_gui.model.pieces import Pieces
from curvefit_gui.model.points import Points

EXAMPLE_ROWS = 21
ROW = "#"
"""Stands for the row's number in a formula."""
BELOW_ALL = -1e307
_ROOM = ExcelSpeller.LONGEST - 1500
"""Leaves space for undoing the left side's transform, and for row numbers that grow as the user fills down."""


@dataclass(frozen=True, eq=False)
class LiveColumn:
    heading: str
    formula: str | None
    """None for an input."""
    values: Floats
    """What it comes to in the example rows, for programs that show a workbook without recalculating it."""


class LiveSheet:
    """The inputs, the result, whether the inputs are in range, and then any steps of the working.

    The formula reads the Coefficients sheet where Excel's 15 digits allow, and else the rows of `pieces`.
    """

    def __init__(self, fit: Fit) -> None:
        self.fit, curve = fit, fit.curve
        self.points, results = examples(fit, EXAMPLE_ROWS)
        self.pieces: list[list[Value]] = []
        self._steps: list[LiveColumn] = []
        self._cells = {each.name: f"{xl_col_to_name(column)}{ROW}" for column, each in enumerate(curve.inputs)}
        self.reads_table = table_survives_excel(fit)
        parts = self._from_table() if self.reads_table else self._from_curve()
        while len(total := _joined([text for text, _ in parts])) > _ROOM:
            parts = self._subtotals(parts)
        result = ExcelSpeller({FITTED.name: f"({total})" if fit.model.transformed else total})(curve.measured)
        inside = "*".join(
            f"({self._cells[each.name]}>={each.low:.17G})*({self._cells[each.name]}<={each.high:.17G})"
            for each in curve.inputs
        )
        self.columns = [
            *(LiveColumn(provenance.label(each), None, self.points.columns[each.name]) for each in curve.inputs),
            LiveColumn(provenance.label(curve.output), result, results),
            LiveColumn("in valid range (1 = yes)", inside or "1", np.ones(len(results))),
            *self._steps,
        ]
        if any(len(column.formula or "") > ExcelSpeller.LONGEST for column in self.columns):
            raise Error(
                f"One term of this model is too long for Excel's {ExcelSpeller.LONGEST:,}-character formulas. "
                "Split it into several terms, or export Python or C code."
            )

    def _from_table(self) -> list[tuple[str, Floats]]:
        rows, parts = coefficient_rows(self.fit), []
        cells = [f"Coefficients!$C${number}" for number in range(2, len(rows) + 2)]
        for row, cell in zip(rows, cells, strict=True):
            if row.expression is not None:
                text, values = self._part(row.expression)
                parts.append((cell if text == "1" else f"{cell}*{text}", row.coefficient.value * values))
        for position, term in enumerate(self.fit.model.terms):
            if term.enabled and isinstance(term, Equation) and term.parameters:
                own = {
                    row.coefficient.basis: (cell, row.coefficient.value)
                    for row, cell in zip(rows, cells, strict=True)
                    if row.coefficient.term_index == position
                }
                parts.append(self._part(term.expression, own))
        return parts

    def _from_curve(self) -> list[tuple[str, Floats]]:
        curve = self.fit.curve
        summands = (self._part(weighted(*summand)) for summand in curve.summands)
        return [self._part(Number(curve.constant)), *map(self._piecewise, curve.pieces), *summands]

    def _part(self, tree: Expression, parameters: dict[str, tuple[str, float]] | None = None) -> tuple[str, Floats]:
        """A summand's text and its values. `parameters` gives the cell and the value of each other name in it."""
        cells = self._cells | {name: cell for name, (cell, _) in (parameters or {}).items()}
        values = {name: value for name, (_, value) in (parameters or {}).items()}
        reached = self._probes
        reached = Points(
            {**reached.columns, **{name: np.full(reached.size, values[name]) for name in values}}, reached.size
        )
        speller = ExcelSpeller(cells, frozenset(overflowing([tree], reached)))
        return speller.operand(tree, PRODUCT), self.points(substitute(tree, values))

    @lazy
    def _probes(self) -> Points:
        return probes(self.fit, 200)

    def _piecewise(self, piece: Pieces) -> tuple[str, Floats]:
        count, terms = piece.coefficients.shape
        self.pieces.append([f"{spell(piece.argument)} from", "origin", *(f"u^{power}" for power in range(terms))])
        first = len(self.pieces) + 1
        self.pieces += np.column_stack([[BELOW_ALL, *piece.breaks], piece.origins, piece.coefficients]).tolist()
        table = [
            f"Pieces!${letter}${first}:${letter}${first + count - 1}"
            for letter in map(xl_col_to_name, range(terms + 2))
        ]
        argument, x = self._part(piece.argument)
        found = np.searchsorted(piece.breaks, x, side="right")
        number = self._step(f"piece of {spell(piece.argument)}", f"MATCH({argument},{table[0]},1)", found + 1.0)
        speller = ExcelSpeller({"x": argument, "origin": f"INDEX({table[1]},{number})"})
        # Written as a power of two, the scale keeps all its digits.
        offset = speller(Binary("/", Name("x") - Name("origin"), Number(2.0) ** float(np.log2(piece.scale))))
        u = self._step("u", offset, (x - piece.origins[found]) / piece.scale)
        powers = ["", f"*{u}", *(f"*{u}^{power}" for power in range(2, terms))]
        text = " + ".join(f"INDEX({column},{number}){power}" for column, power in zip(table[2:], powers, strict=False))
        return f"({text})", piece(x)

    def _step(self, heading: str, formula: str, values: Floats) -> str:
        """Add a column of working, and give its cell."""
        self._steps.append(LiveColumn(heading, formula, values))
        return f"{xl_col_to_name(len(self._cells) + 1 + len(self._steps))}{ROW}"

    def _subtotals(self, parts: list[tuple[str, Floats]]) -> list[tuple[str, Floats]]:
        groups: list[list[tuple[str, Floats]]] = []
        length = _ROOM
        for part in parts:
            if length + len(part[0]) > _ROOM:
                groups.append([])
                length = 0
            groups[-1].append(part)
            length += len(part[0]) + 3
        subtotals = []
        for group in groups:
            values = np.sum([values for _, values in group], axis=0)
            subtotals.append((self._step("subtotal", _joined([text for text, _ in group]), values), values))
        return subtotals


def _joined(summands: list[str]) -> str:
    return " + ".join(summands) or "0"
