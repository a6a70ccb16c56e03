"""`curvefit fit`: one model on one file."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from curvefit_gui.cli import outputs, settings
from curvefit_gui.cli.console import Outcome, aligned, bullets, paragraphs, strict_json
from curvefit_gui.data.preparation import prepare
from curvefit_gui.data.reading import read_file
from curvefit_gui.errors import Error
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.statistics import IN_MEASURED_UNITS, LABELS
from curvefit_gui.model import parse_formula
from curvefit_gui.project.file_name import is_project
from curvefit_gui.project.workspace import NamedModel, Work, Workspace
from curvefit_gui.rounding import percent, rounded, rounded_to_error

FIELDS = ("term", "basis", "value", "std_error", "low", "high")


def run(arguments: Namespace) -> Outcome:
    outputs.check_exports(arguments)
    workspace = _workspace(arguments)
    named = workspace.work.named
    fit = fit_model(prepare(workspace.table, workspace.work.preparation), named.model, named.options)
    text = strict_json(_facts(fit)) if arguments.json else _readable(fit)
    return Outcome(text, outputs.write_exports(fit, workspace, arguments))


def _workspace(arguments: Namespace) -> Workspace:
    """The formula and the flags are checked before a large file is read."""
    model = None if arguments.formula is None else parse_formula(arguments.formula)
    options = settings.fit_options(arguments, FitOptions())
    if is_project(arguments.file):
        settings.refuse_reading_flags(arguments)
        workspace = settings.open_project(arguments.file, arguments)
        if model is not None:
            from curvefit_gui.project.editing import with_model

            work = replace(workspace.work, preparation=settings.preparation(arguments, workspace.work.preparation))
            changed = with_model(replace(workspace, work=work), model)
            workspace = replace(workspace, work=workspace.work.with_named(changed.work.named), view=changed.view)
        named = workspace.work.named
        work = workspace.work.with_named(replace(named, options=settings.fit_options(arguments, named.options)))
    elif model is None:
        raise Error('A data file needs a formula, such as "y ~ poly(x, 2)". curvefit inspect lists its columns.')
    elif "model" in arguments:
        raise Error("model names one of a project's models, but this is a data file.", "model")
    else:
        work = Work((NamedModel("Model 1", model, options),))
        workspace = Workspace(read_file(arguments.file, settings.read_options(arguments)), work)
    return replace(workspace, work=replace(work, preparation=settings.preparation(arguments, work.preparation)))


def _facts(fit: Fit) -> dict[str, Any]:
    def listed(rows: Sequence[Coefficient]) -> list[dict[str, Any]]:
        return [{field: getattr(row, field) for field in FIELDS} for row in rows]

    return {
        "formula": fit.formula,
        "coefficients": listed(fit.coefficients),
        **({"quantities": listed(fit.quantities)} if fit.quantities else {}),
        "statistics": dict(fit.statistics),
        "notices": fit.notices,
    }


def _readable(fit: Fit) -> str:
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
            rounded(row.std_error, 2),
            rounded_to_error(row.low, row.std_error),
            rounded_to_error(row.high, row.std_error),
            "held" if row.held else "includes 0" if row.includes_zero else "",
        ]
        for row in rows
    ]
    return aligned([[title, "value", "std error", f"{percent(level)} low", "high", ""], *cells], left=(0, 5))
