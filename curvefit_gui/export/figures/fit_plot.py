"""The fit as a figure for a paper. It follows the window's view, and needs no display."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from curvefit_gui import progress
from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.export import provenance
from curvefit_gui.export.figures.drawing import (
    ALARM,
    CURVE,
    FAINT,
    INK,
    TEST,
    Cloud,
    add_legend,
    font_remark,
    label_axes,
    paper_figure,
)
from curvefit_gui.export.fitted_rows import LEFT_OUT, row_uses
from curvefit_gui.export.options import ExportOptions
from curvefit_gui.expression import names, parse
from curvefit_gui.fitting.calculus.axis import Axis
from curvefit_gui.fitting.coefficients import term_label
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.rows import Rows, column_or_expression
from curvefit_gui.fitting.trace import Trace, TraceRequest, along, partial_residuals, trace
from curvefit_gui.model import Rbf
from curvefit_gui.model.points import Points
from curvefit_gui.palette import term_colour
from curvefit_gui.project.view import View
from curvefit_gui.rounding import percent, rounded

CURVE_POINTS = 1000
ENSEMBLE_CURVES = 40
ERROR_BAR_ROWS = 500
MOST_NAMED_LINES = 8
DATED_SECONDS = 60
"""A time axis shorter than this counts seconds."""


def _write(kind: str, fit: Fit, file: BinaryIO, options: ExportOptions) -> str | None:
    progress.report("Drawing the figure")
    with paper_figure(options.width, options.height) as figure:
        FitPlot(fit, options, figure).draw()
        progress.report("Saving the figure")
        figure.savefig(file, format=kind, dpi=options.dpi)
        return font_remark(figure)


write_png, write_svg, write_pdf = (partial(_write, kind) for kind in ("png", "svg", "pdf"))


def _settled(fit: Fit, view: View | None) -> View:
    """The view, with a layout and a horizontal axis that this fit can show."""
    inputs = fit.model.inputs
    view = view or View(layout="predicted" if len(inputs) > 1 else "curve")
    usable = view.x in inputs if inputs else view.x in fit.table and fit.table.column(str(view.x)).kind != "text"
    if not usable:
        view = replace(view, x=inputs[0] if inputs else None, x_range=None, reference=None)
    if view.x is None and view.layout == "curve":
        view = replace(view, layout="rows")
    # A logarithmic axis needs something above zero to show.
    log_x = view.log_x and view.layout == "curve" and bool(np.nanmax(fit.table.column(str(view.x)).numbers) > 0)
    log_y = view.log_y and fit.curve.output.high > 0
    x_range, y_range = (
        None if span is None or (logarithmic and span[0] <= 0) else span
        for span, logarithmic in ((view.x_range, log_x), (view.y_range, log_y))
    )
    return replace(view, log_x=log_x, log_y=log_y, x_range=x_range, y_range=y_range)


class FitPlot:
    """The data and the curve, above the contributions and the residuals if the view has them."""

    def __init__(self, fit: Fit, options: ExportOptions, figure: Figure) -> None:
        self.fit, self.options, self.figure, self.view = fit, options, figure, _settled(fit, options.view)
        view, self.on_curve = self.view, self.view.layout == "curve"
        heights = {"main": 3.0}
        heights |= {part: 1.5 for part in ("contributions", "bases") if self.on_curve and getattr(view, part)}
        heights |= {"residuals": 1.0} if view.residuals else {}
        grid = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=list(heights.values()))
        self.panels: dict[str, Axes] = dict(zip(heights, grid[:, 0], strict=True))
        self.main, self.target = self.panels["main"], fit.table.column(fit.model.target)
        self.legend: list[tuple[Any, str]] = []
        self.origin: np.datetime64 | None = None

    def draw(self) -> None:
        fit, view, main = self.fit, self.view, self.main
        across = self._horizontal_axis()
        main.set_yscale("log" if view.log_y else "linear")
        groups = [("Data" if fit.test_rows is None else "Fitted rows", fit.rows, INK)]
        groups += [] if fit.test_rows is None else [("Test rows", fit.test_rows, TEST)]
        clouds = [(name, *self._clouds(rows, colour)) for name, rows, colour in groups]
        for _, measured, residuals in clouds:
            measured.reach(main)
            if view.residuals:
                residuals.reach(self.panels["residuals"])
        if self.on_curve:
            self._draw_curves(clouds[0][1])
        self._fix_limits()
        handles = [(measured.draw(main, 2), name) for name, measured, _ in clouds]
        self.legend[:0] = [*handles, *self._draw_left_out()]
        if view.layout == "predicted":
            ends = main.get_xlim()
            self.legend.append((main.plot(ends, ends, color=CURVE, zorder=3)[0], "Perfect prediction"))
        elif view.layout == "rows":
            self._draw_predictions([(measured, residuals) for _, measured, residuals in clouds])
        label_axes(main, y=self.options.y_label or self.target.label)
        if view.residuals:
            panel = self.panels["residuals"]
            for _, _, residuals in clouds:
                residuals.draw(panel, 2)
            panel.axhline(0, color=CURVE, linewidth=0.8, zorder=3)
            if tolerance := fit.options.tolerance:
                lines = [panel.axhline(side * tolerance, color=INK, linewidth=0.6, linestyle=":") for side in (-1, 1)]
                self.legend.append((lines[0], f"Tolerance ±{rounded(tolerance)}"))
            label_axes(panel, y=f"Residual ({self.target.unit})" if self.target.unit else "Residual")
        lowest = list(self.panels.values())[-1]
        label_axes(lowest, self.options.x_label or across, lowest.get_ylabel())
        for panel in list(self.panels.values())[1:]:
            # The lower panels are short, so a unit goes on a line of its own.
            panel.yaxis.label.set(text=panel.get_ylabel().replace(" (", "\n(", 1), fontsize=7.5)
        self._annotate()

    def _horizontal_axis(self) -> str:
        """Sets its scale, and returns its label."""
        view = self.view
        if not self.on_curve:
            self.main.set_xscale("log" if view.log_y and view.layout == "predicted" else "linear")
            return "Row" if view.layout == "rows" else f"Predicted {self.target.label}"
        column = self.fit.table.column(str(view.x))
        self.main.set_xscale("log" if view.log_x else "linear")
        if column.origin is None:
            return column.label
        if view.log_x or np.nanmax(column.numbers) - np.nanmin(column.numbers) < DATED_SECONDS:
            return f"{column.name} (seconds since {provenance.moment(column.origin)})"
        self.origin = column.origin
        self.main.xaxis_date()
        return column.name

    def _placed(self, x: Any) -> Floats:
        return x if self.origin is None else np.asarray(x) / 86400 + date2num(self.origin)

    def _clouds(self, rows: Rows, colour: str) -> tuple[Cloud, Cloud]:
        """The rows' measured values, and their residuals."""
        fit, measured = self.fit, rows.measured
        residuals = fit.residuals if rows is fit.rows else measured - fit.predict(rows.points)
        if self.on_curve:
            x = fit.table.column(str(self.view.x)).numbers
            x = self._placed(x if rows.index is None else x[rows.index])
            measured = partial_residuals(fit, str(self.view.x), rows)
        elif self.view.layout == "predicted":
            x = measured - residuals
        else:
            x = 1.0 + (np.arange(len(rows)) if rows.index is None else rows.index)
        return Cloud(x, measured, colour), Cloud(x, residuals, colour)

    def _draw_left_out(self) -> list[tuple[Any, str]]:
        fit, table = self.fit, self.fit.table
        left_out = np.flatnonzero(row_uses(fit) == LEFT_OUT)
        if not len(left_out):
            return []
        points = Points({name: table.column(name).numbers[left_out] for name in fit.model.inputs}, len(left_out))
        measured = self.target.numbers[left_out]
        response = Points({self.target.name: measured}, len(measured))(fit.model.response)
        with np.errstate(all="ignore"):
            cloud = self._clouds(Rows(points, measured, response, index=left_out), FAINT)[0]
        (left, right), (bottom, top) = self.main.get_xlim(), self.main.get_ylim()
        if not ((left <= cloud.x) & (cloud.x <= right) & (bottom <= cloud.y) & (cloud.y <= top)).any():
            return []
        return [(replace(cloud, marker="x").draw(self.main, 1.5), "Left out")]

    def _draw_predictions(self, groups: list[tuple[Cloud, Cloud]]) -> None:
        rows = np.concatenate([measured.x for measured, _ in groups])
        predicted = np.concatenate([measured.y - residuals.y for measured, residuals in groups])
        self.legend.append((Cloud(rows, predicted, CURVE).draw(self.main, 3), "Predicted"))

    def _grid(self) -> Floats:
        fit, view = self.fit, self.view
        x = fit.table.column(str(view.x)).numbers
        x = x if fit.test_rows is None and fit.rows.index is None else x[row_uses(fit) != LEFT_OUT]
        x = x[x > 0] if view.log_x and np.nanmax(x) > 0 else x
        low, high = view.x_range or (float(np.nanmin(x)), float(np.nanmax(x)))
        grid = (np.geomspace if view.log_x and low > 0 else np.linspace)(low, high, CURVE_POINTS)
        # One input's corners, narrow peaks and cycles get points of their own, unless there are too many to see.
        with suppress(Error):
            features = Axis(fit.estimate.design, "A survey").survey(8, (low, high))[0] if low < high else grid
            return np.union1d(grid, features[:: 1 + len(features) // (20 * CURVE_POINTS)])
        return grid

    def _draw_curves(self, data: Cloud) -> None:
        fit, view, main, kind = self.fit, self.view, self.main, self.options.band_kind
        name, grid = str(view.x), self._grid()
        request = TraceRequest(
            name, kind, ENSEMBLE_CURVES * view.ensemble, view.contributions or view.bases, view.truncated_powers
        )
        drawn, x = trace(fit, grid, request), self._placed(grid)
        measured = Bbox(main.dataLim.get_points().copy())
        self.legend.append((main.plot(x, drawn.curve, color=CURVE, zorder=4)[0], "Fit"))
        if drawn.band is not None:
            band = main.fill_between(x, *drawn.band, color=CURVE, alpha=0.2, linewidth=0, zorder=2.5)
            self.legend.append((band, f"{percent(fit.options.level)} {kind} band"))
        if drawn.ensemble is not None:
            lines = main.plot(x, drawn.ensemble.T, color=CURVE, alpha=0.2, linewidth=0.4, zorder=3)
            self.legend.append((lines[0], "Ensemble"))
        if view.reference:
            reference = along(fit, name, grid)(parse(view.reference))
            self.legend.append((main.plot(x, reference, "--", color=INK, linewidth=1, zorder=3)[0], view.reference))
        self._draw_overlays(name, grid)
        self._draw_error_bars(data)
        if request.contributions:
            self._draw_contributions(x, drawn)
        if not view.log_y and measured.height > 0:
            # A curve or band that runs away in a gap must not flatten the data.
            room = measured.y0 - measured.height / 2, measured.y1 + measured.height / 2
            main.dataLim.intervaly = np.clip(main.dataLim.intervaly, *room)

    def _draw_overlays(self, name: str, grid: Floats) -> None:
        overlays = [(title, other) for title, other in self.options.overlays if name in other.model.inputs]
        few = len(overlays) <= MOST_NAMED_LINES
        for position, (title, other) in enumerate(overlays):
            curve, colour = other.predict(along(other, name, grid)), term_colour(position) if few else FAINT
            (line,) = self.main.plot(self._placed(grid), curve, color=colour, linewidth=1 if few else 0.5, zorder=3)
            if few or not position:
                self.legend.append((line, title if few else f"{len(overlays):,} other fits"))

    def _draw_error_bars(self, data: Cloud) -> None:
        fit, rows = self.fit, self.fit.rows
        if fit.options.sigma and len(rows) <= ERROR_BAR_ROWS:
            expression = column_or_expression(fit.options.sigma, fit.table)
            columns = {name: fit.table.column(name).numbers for name in names(expression)}
            sigma = Points(columns, len(fit.table)).take(slice(None) if rows.index is None else rows.index)(expression)
            self.main.vlines(data.x, data.y - sigma, data.y + sigma, color=INK, alpha=0.6, linewidth=0.5, zorder=1.8)

    def _draw_contributions(self, x: Floats, drawn: Trace) -> None:
        """The constant is left to the legend: drawn, it often flattens everything else."""
        model, named, parts = self.fit.model, {}, list(drawn.contributions)
        peaks = [
            part for part in parts if part.term_index is not None and isinstance(model.terms[part.term_index], Rbf)
        ]
        rest = [part for part in parts if not any(part is peak for peak in peaks)]
        if peaks and not self.view.bases and any(part.term_index is not None for part in rest):
            # A baseline's powers are large and cancel. One by one, they would dwarf the peaks.
            baseline = np.sum([part.values for part in rest], axis=0)
            (line,) = self.panels["contributions"].plot(x, baseline, "--", color=INK, linewidth=0.8)
            self.legend.append((line, "Baseline"))
            parts = peaks
        for part in parts:
            for name, values in (("contributions", part.values), ("bases", part.basis)):
                if name in self.panels and part.term_index is not None:
                    (line,) = self.panels[name].plot(x, values, color=term_colour(part.term_index), linewidth=0.9)
                    label = "Peaks" if parts is peaks else term_label(model.terms[part.term_index])
                    named[part.term_index] = line, label
            if part.term_index is None and self.view.contributions:
                self.legend.append((Line2D([], [], linestyle=""), f"Constant {rounded(part.coefficient)}, not drawn"))
        self.legend += list(named.values())[:MOST_NAMED_LINES]
        for name, label in (("contributions", "Contribution"), ("bases", "Basis")):
            if name in self.panels:
                label_axes(self.panels[name], y=label)

    def _fix_limits(self) -> None:
        view, tolerance = self.view, self.fit.options.tolerance
        if view.residuals and tolerance:
            self.panels["residuals"].update_datalim([(0, -tolerance), (0, tolerance)], updatex=False)
        for panel in self.panels.values():
            panel.autoscale_view()
        if view.x_range:
            self.main.set_xlim(*self._placed(view.x_range))
        if view.y_range:
            self.main.set_ylim(*view.y_range)
        for panel in self.panels.values():
            panel.set(xlim=panel.get_xlim(), ylim=panel.get_ylim())

    def _annotate(self) -> None:
        others = [name for name in self.fit.model.inputs if name != self.view.x]
        if self.on_curve and others:
            self.main.set_title("Data moved to the medians of the other inputs", loc="right", fontsize=7)
        if doubt := provenance.warning(self.fit):
            self.figure.supxlabel(f"Warning: {doubt}", color=ALARM, fontsize=7, wrap=True)
        if self.view.legend:
            add_legend(self.figure, self.legend)
        self.figure.align_ylabels()
