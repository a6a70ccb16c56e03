"""One self-contained page that records a fit: its data, model, numbers, notices and plots."""

import io
from base64 import b64encode
from dataclasses import fields, replace
from datetime import datetime
from typing import BinaryIO

import numpy as np

from curvefit_gui.data.preparation import range_text
from curvefit_gui.data.wording import counted
from curvefit_gui.export import provenance
from curvefit_gui.export.figures.fit_plot import write_svg
from curvefit_gui.export.figures.residuals import write_residual_figure
from curvefit_gui.export.fitted_rows import LEFT_OUT, row_uses
from curvefit_gui.export.options import ExportOptions
from curvefit_gui.export.templates import render
from curvefit_gui.expression import spell, spell_number
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.statistics import LABELS
from curvefit_gui.fitting.units import coefficient_units, quantity_label, statistic_unit
from curvefit_gui.rounding import percent, rounded, rounded_to_error

FIGURE_WIDTH = 175
LISTED = 200
"""Runs of rows, or corrected cells, that are listed one by one. The rest are counted."""


def write_report(fit: Fit, file: BinaryIO, options: ExportOptions) -> str | None:
    curve, table = fit.curve, fit.table
    view = options.view and replace(options.view, residuals=True, legend=True, x_range=None, y_range=None)
    drawn = replace(options, width=FIGURE_WIDTH, height=100, dpi=150, view=view)
    units = coefficient_units(fit)
    has_noise = fit.estimate.noise.kind != "none" and np.ptp(fit.residuals) > 0
    figure, residuals = io.BytesIO(), io.BytesIO()
    remark = write_svg(fit, figure, drawn)
    if has_noise:
        write_residual_figure(fit, residuals, FIGURE_WIDTH)
    file.write(
        render(
            "report.html",
            fit=fit,
            title=f"{curve.output.name} against {', '.join(fit.model.inputs)}" if curve.inputs else curve.output.name,
            source=table.source,
            made=f"{provenance.PROGRAM}, {datetime.now().astimezone():%Y-%m-%d %H:%M %Z}",
            warning=provenance.warning(fit),
            model_facts=_model_facts(fit),
            data_facts=_data_facts(fit),
            left_side=spell(fit.model.response),
            has_parameters=any(entry.expression is None for entry in fit.spelled.entries),
            level=percent(fit.options.level),
            units=units if any(units) else (),
            quantities=[replace(row, basis=quantity_label(fit, row)) for row in fit.quantities],
            statistics=_statistics(fit),
            figure=_embedded(figure),
            residuals=_embedded(residuals) if has_noise else None,
            exact=spell_number,
            rounded=rounded,
            rounded_to_error=rounded_to_error,
        )
    )
    return remark


def _embedded(image: io.BytesIO) -> str:
    return "data:image/svg+xml;base64," + b64encode(image.getvalue()).decode()


def _statistics(fit: Fit) -> list[tuple[str, str]]:
    def shown(key: str, value: float) -> str:
        text = f"{value:,}" if isinstance(value, int) else rounded(value, 8 if key.endswith("r_squared") else 5)
        return provenance.in_unit(text, statistic_unit(fit, key))

    return [(LABELS.get(key, key), shown(key, value)) for key, value in fit.statistics.items()]


def _model_facts(fit: Fit) -> list[tuple[str, str]]:
    defaults = FitOptions()
    changed = [
        f"{field.name} = {value}"
        for field in fields(FitOptions)
        if (value := getattr(fit.options, field.name)) != getattr(defaults, field.name)
    ]
    facts = [("Result", provenance.label(fit.curve.output))]
    facts += [("Valid range", f"{each.name}: {provenance.valid_range(each)}") for each in fit.curve.inputs]
    if verdict := provenance.tolerance_verdict(fit):
        facts.append(("Tolerance", verdict))
    return [*facts, ("Intervals", provenance.intervals(fit)), ("Options", "; ".join(changed) or "the defaults")]


def _data_facts(fit: Fit) -> list[tuple[str, str]]:
    table, source, preparation = fit.table, fit.table.source, fit.table.preparation
    facts = [("File", source.name), ("SHA-256", source.sha256)] if source else [("Source", "arrays in memory")]
    tested = "" if fit.test_rows is None else f", {len(fit.test_rows):,} kept to test on"
    facts += [("Rows", f"{len(table):,} read, {len(fit.rows):,} fitted{tested}"), ("Rows left out", _left_out(fit))]
    if preparation is None:
        return facts
    facts += [("Derived column", f"{each.name} = {each.expression}") for each in preparation.derived]
    if preparation.where:
        facts.append(("Row filter", preparation.where))
    if span := preparation.fit_range:
        facts.append(("Fit range", range_text(table, span)))
    if cells := preparation.corrections:
        listed = [f"{each.column} in row {each.row + 1} = {each.text or 'missing'}" for each in cells[:LISTED]]
        facts.append(("Corrected cells", _shortened(listed, len(cells), "cell")))
    return facts


def _left_out(fit: Fit) -> str:
    left_out = row_uses(fit) == LEFT_OUT
    if not left_out.any():
        return "none"
    runs = np.flatnonzero(np.diff(left_out, prepend=False, append=False)).reshape(-1, 2)
    listed = [f"{start + 1}–{stop}" if stop > start + 1 else str(stop) for start, stop in runs[:LISTED].tolist()]
    return f"{np.count_nonzero(left_out):,}, numbered {_shortened(listed, len(runs), 'run')}"


def _shortened(listed: list[str], count: int, noun: str) -> str:
    return ", ".join(listed) + (f" and {counted(count - len(listed), f'more {noun}')}" if count > len(listed) else "")
