"""Six views of the residuals, with the influential rows marked."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QVBoxLayout

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import spell
from curvefit_gui.fitting.diagnostics.residuals import Diagnostics, diagnose
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.units import input_label, measured_unit, with_unit
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.small_plot import SmallPlot
from curvefit_gui.gui.results.tab import WorkingTab, pad
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.labels import TextLabel, described, tooltip_text
from curvefit_gui.rounding import rounded

PLOTS = {
    "Residuals against the input": "A bend or wave means that the model misses a trend.",
    "Residuals against the fitted value": "A funnel means that the noise grows with the signal.",
    "Residuals in row order": "A drift or a step means that something changed during the run.",
    "Histogram of the residuals": "The line is a normal distribution of the same spread.",
    "Normal Q–Q plot": "Normal noise follows the line. Ends that bend away mean outliers or heavy tails.",
    "Autocorrelation": "Bars past the dashed 95% limits mean that neighbouring rows share their errors.",
}
TWO_ROWS_HEIGHT = 250
LISTED_ROWS = 6


class ResidualsTab(WorkingTab):
    job, activity = "residuals", "Checking the residuals"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.plots = [SmallPlot(name, f"{name}. {meaning}") for name, meaning in PLOTS.items()]
        self.summary = TextLabel(tone="muted", wrap=True)
        self.summary.setToolTip(
            tooltip_text("A row is influential if leaving it out moves the curve by more than its standard error.")
        )
        self.chooser = described(QComboBox(), "Plots shown", "Drag the tabs taller to see all six plots at once.")
        self.chooser.addItems(["Against x, fitted value and row", "Histogram, Q–Q, autocorrelation"])
        self.chooser.currentIndexChanged.connect(self._arrange)
        self._grid, footer, layout = QGridLayout(self.content), QHBoxLayout(), QVBoxLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(2)
        for position, plot in enumerate(self.plots):
            self._grid.addWidget(plot, *divmod(position, 3))
            self._grid.setColumnStretch(position % 3, 1)
        footer.addWidget(self.summary, 1)
        footer.addWidget(self.chooser)
        pad(layout)
        layout.addWidget(self.message)
        layout.addWidget(self.content, 1)
        layout.addLayout(footer)
        self._input: str | None = None
        document.view_changed.connect(self._follow_input)

    def work(self, question: Fit) -> Callable[[], tuple[Fit, Diagnostics]]:
        return partial(_diagnosed, question)

    def refresh(self) -> None:
        super().refresh()
        if self._input != self.document.view.x:
            self.draw()

    def _follow_input(self) -> None:
        if self._input != self.document.view.x:
            self.invalidate()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        both = self.height() >= TWO_ROWS_HEIGHT
        self.chooser.setVisible(not both)
        for position, plot in enumerate(self.plots):
            shown = both or position // 3 == self.chooser.currentIndex()
            plot.setVisible(shown)
            self._grid.setRowStretch(position // 3, int(shown))

    def draw(self) -> None:
        self._input = self.document.view.x
        if self.result is None:
            for plot in self.plots:
                plot.begin()
            self.summary.clear()
            return
        fit, found = self.result
        plain = not fit.model.transformed
        kind = "residual" if fit.rows.weights is None else "weighted residual"
        residual = with_unit(kind, measured_unit(fit) if plain and fit.rows.weights is None else None)
        fitted = with_unit("fitted value", measured_unit(fit)) if plain else f"fitted {spell(fit.model.response)}"
        name = self._input if self._input in found.inputs else next(iter(found.inputs), None)
        if name is None:
            self.plots[0].begin("The model has no input")
        else:
            _scatter(self.plots[0], found.inputs[name], found, input_label(fit, name), residual)
        _scatter(self.plots[1], found.fitted, found, fitted, "")
        _scatter(self.plots[2], found.table_rows + 1.0, found, "data row", "")
        _draw_distribution(self.plots[3], self.plots[4], found, residual)
        _draw_autocorrelation(self.plots[5], found)
        self.summary.setText(_summary(fit, found))


def _diagnosed(fit: Fit) -> tuple[Fit, Diagnostics]:
    return fit, diagnose(fit)


def _scatter(plot: SmallPlot, x: Floats, found: Diagnostics, across: str, up: str) -> None:
    colours, marked = theme.colours, found.influential
    plot.begin(across, up)
    plot.level(0, colours.muted)
    plot.dots(x, found.residuals, colours.points)
    if marked.any():
        tips = [
            f"Data row {row + 1:,}: Cook's distance {rounded(distance, 2)}"
            for row, distance in zip(found.table_rows[marked], found.distances[marked], strict=True)
        ]
        ring = {"size": 11, "pen": pg.mkPen(colours.curve, width=1.5), "brush": None}
        plot.dots(x[marked], found.residuals[marked], colours.curve, hoverable=True, data=tips, tip=_tip, **ring)


def _tip(x: float, y: float, data: str) -> str:
    return data


def _draw_distribution(bars: SmallPlot, quantiles: SmallPlot, found: Diagnostics, residual: str) -> None:
    colours, edges = theme.colours, found.histogram.edges
    bars.begin(residual, "rows")
    bars.bars((edges[1:] + edges[:-1]) / 2, found.histogram.counts * 1.0, 0.9 * (edges[1] - edges[0]), colours.accent)
    bars.line(*found.histogram.normal, colours.curve)
    quantiles.begin("Q–Q: normal quantile", "residual")
    quantiles.dots(*found.quantiles, colours.points)
    (intercept, slope), ends = found.quantile_line, found.quantiles[0][[0, -1]]
    quantiles.line(ends, intercept + slope * ends, colours.curve)


def _draw_autocorrelation(plot: SmallPlot, found: Diagnostics) -> None:
    colours, values = theme.colours, np.nan_to_num(found.autocorrelation)
    plot.begin("autocorrelation at lag (rows)")
    plot.level(0, colours.muted)
    if len(values):
        plot.bars(np.arange(1.0, len(values) + 1), values, 0.6, colours.accent)
    for sign in (-1, 1):
        plot.level(sign * found.autocorrelation_limit, colours.curve, dashed=True)


def _summary(fit: Fit, found: Diagnostics) -> str:
    if count := found.influential_count:
        strongest = found.table_rows[np.argsort(-found.distances)[: min(count, LISTED_ROWS)]] + 1
        listed = ", ".join(map(str, strongest)) + (f" and {count - LISTED_ROWS:,} more" if count > LISTED_ROWS else "")
        text = f"○ Influential by Cook's distance: data row{'s' * (count > 1)} {listed}."
    elif np.isnan(found.distances).all():
        text = "The curve passes through every row, so their influence cannot be judged."
    else:
        text = "No single row steers the curve."
    if len(found.table_rows) < len(fit.rows):
        text += f" The dots are {len(found.table_rows):,} of {len(fit.rows):,} rows, with the extremes."
    return text
