"""The coefficients as one rectangle that alone rebuilds the curve, and their covariance."""

from dataclasses import dataclass
from typing import BinaryIO

from curvefit_gui.export import provenance
from curvefit_gui.export.cells import Value, expression_cell
from curvefit_gui.export.csv_table import write_rows
from curvefit_gui.export.options import ExportOptions
from curvefit_gui.expression import Expression, spell, spell_name, spell_number
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.model import Equation

HEADER = ("term", "basis", "value", "std_error", "low", "high", "kind", "term_number")


@dataclass(frozen=True)
class Row:
    coefficient: Coefficient
    expression: Expression | None
    """What the value multiplies; None for an equation's parameter."""

    @property
    def cells(self) -> list[Value]:
        row, parameter = self.coefficient, self.expression is None
        basis = spell_name(row.basis) if parameter else expression_cell(row.basis)
        number = 0 if row.term_index is None else row.term_index + 1
        kind = "parameter" if parameter else "basis"
        return [expression_cell(row.term), basis, row.value, row.std_error, row.low, row.high, kind, number]


def coefficient_rows(fit: Fit) -> list[Row]:
    """`fit.coefficients`, then any equation without parameters, which would otherwise have no row."""
    rows = [Row(row, entry.expression) for row, entry in zip(fit.coefficients, fit.spelled.entries, strict=True)]
    for position, term in enumerate(fit.model.terms):
        if term.enabled and isinstance(term, Equation) and not term.parameters:
            text = spell(term.expression)
            rows.append(Row(Coefficient(text, text, 1.0, 0.0, 1.0, 1.0, position, held=True), term.expression))
    return rows


def _context(fit: Fit) -> dict[str, Value]:
    """The columns that are the same in every row."""
    curve, source = fit.curve, fit.table.source
    origins = {each.name: provenance.moment(each.origin) for each in curve.inputs if each.origin is not None}
    named_origins = [f"{spell_name(name)}: {origin}" for name, origin in origins.items()]
    return {
        "response": expression_cell(spell(fit.model.response)),
        "origin": ", ".join(named_origins if len(origins) > 1 else origins.values()),
        "valid_range": " and ".join(
            f"({spell_number(each.low)} <= {spell_name(each.name)} <= {spell_number(each.high)})"
            for each in curve.inputs
        ),
        "units": ", ".join(
            f"{spell_name(each.name)}: {unit}"
            for each in (curve.output, *curve.inputs)
            if (unit := provenance.unit_of(each))
        ),
        "level": fit.options.level,
        "method": fit.interval_method,
        "source": source.name if source else None,
        "warning": provenance.warning(fit),
    }


def write_coefficients(fit: Fit, file: BinaryIO, options: ExportOptions) -> None:
    context = _context(fit)
    rows = ([*row.cells, *context.values()] for row in coefficient_rows(fit))
    write_rows(file, [[*HEADER, *context], *rows], options)


def write_covariance(fit: Fit, file: BinaryIO, options: ExportOptions) -> None:
    labels = [row.cells[:2] for row in coefficient_rows(fit)[: len(fit.coefficients)]]
    doubt = provenance.warning_column(fit)
    header = ["term", "basis", *(basis for _, basis in labels), *doubt]
    rows = ([*label, *values, *doubt.values()] for label, values in zip(labels, fit.covariance.tolist(), strict=True))
    write_rows(file, [header, *rows], options)
