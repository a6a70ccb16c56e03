"""A fit as the command prints it."""

from collections.abc import Sequence
from typing import Any

from curvefit_gui.cli.console import aligned, bullets, paragraphs
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.statistics import IN_MEASURED_UNITS, LABELS
from curvefit_gui.rounding import percent, rounded, rounded_to_error

FIELDS = ("term", "basis", "value", "std_error", "low", "high")


def facts(fit: Fit) -> dict[str, Any]:
    def listed(rows: Sequence[Coefficient]) -> list[dict[str, Any]]:
        return [{field: getattr(row, field) for field in FIELDS} for row in rows]

    return {
        "formula": fit.formula,
        "coefficients": listed(fit.coefficients),
        **({"quantities": listed(fit.quantities)} if fit.quantities else {}),
        "statistics": dict(fit.statistics),
        "notices": fit.notices,
    }


def readable(fit: Fit) -> str:
    unit = fit.table.column(fit.model.target).unit or ""
    statistics = [
        [LABELS.get(name, name), _statistic(name, value), unit if name in IN_MEASURED_UNITS else ""]
        for name, value in fit.statistics.items()
    ]
    return paragraphs(
        fit.formula,
        _coefficients("basis", fit.coefficients, fit.options.level),
        _coefficients("quantity", fit.quantities, fit.options.level) if fit.quantities else "",
        aligned(statistics, left=(0, 2)),
        bullets(fit.notices),
        "Values are rounded to their errors. To rebuild the curve, take every digit from --json or -o FILE.csv.",
    )


def _statistic(name: str, value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else rounded(value, 7 if name.endswith("r_squared") else 5)


def _coefficients(title: str, rows: Sequence[Coefficient], level: float) -> str:
    cells = [
        [
            row.basis,
            rounded_to_error(row.value, row.std_error),
            rounded_to_error(row.std_error, row.std_error),
            rounded_to_error(row.low, row.std_error),
            rounded_to_error(row.high, row.std_error),
            "held" if row.held else "includes 0" if row.includes_zero else "",
        ]
        for row in rows
    ]
    return aligned([[title, "value", "std error", f"{percent(level)} low", "high", ""], *cells], left=(0, 5))
