"""How well the fit describes its rows and would predict others, in plain words."""

from math import floor, isfinite, log10

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QVBoxLayout

from curvefit_gui.export.cells import Value, tab_separated
from curvefit_gui.export.provenance import tolerance_verdict
from curvefit_gui.fitting.choosing.comparison import validation_method
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.statistics import LABELS
from curvefit_gui.fitting.units import statistic_unit, with_unit
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.tab import ResultTab, button, grey_out, pad
from curvefit_gui.gui.widgets.labels import Message, TextLabel, Tone
from curvefit_gui.gui.widgets.result_table import Cell, ResultTable
from curvefit_gui.rounding import rounded

MEANINGS = {
    "Errors": {
        "rmse": "The typical distance of the fitted rows from the curve. More terms always lower it.",
        "cv_rmse": "The typical error at rows that the fit has not seen. Choose between models by this, not by RMSE.",
        "test_rmse": "The typical error at the rows kept out of the fit.",
        "max_error": "The distance of the worst fitted row from the curve.",
        "loo_rmse": "Each row is predicted from all the others. Too hopeful when neighbouring rows share their errors.",
        "test_rmse_ensemble": "The test error of the average of the ensemble's curves.",
    },
    "Agreement": {
        "r_squared": "The share of the variation that the curve explains. A value near 1 does not prove a good model.",
        "adj_r_squared": "R², less what the number of parameters would explain by chance.",
        "reduced_chi_squared": "Near 1 if the scatter matches the stated σ. Far above, the model or σ is wrong.",
        "aic": "Misfit plus a price for each parameter. Lower is better on the same rows; under 2 apart is a tie.",
        "bic": "Like AIC, with a higher price, so it favours simpler models.",
        "residual_sd": "The estimated noise of one reading, allowing for the parameters fitted.",
    },
    "Rows and size": {
        "n": "The rows used, after filters, exclusions, missing values and any test split.",
        "test_n": "The rows kept out of the fit, to test it on.",
        "outside_tolerance": "The fitted rows that are further from the curve than the tolerance.",
        "parameters": "How many numbers the data decides. Smoothing, ridge and held values lower it.",
        "rss": "The sum of the squared, weighted residuals, which least squares makes as small as it can.",
        "ridge": "The strength with which coefficients are pulled towards zero.",
    },
}


class StatisticsTab(ResultTab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._shown: Fit | None = None
        self.tables = {title: ResultTable(title, "Point at a row to learn what it means.") for title in MEANINGS}
        self.verdict, self.method = Message(), TextLabel(tone="muted", wrap=True)
        self.copy_button = button("Copy", "Copy every statistic with all its digits.", self._copy)
        self._row, footer, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        for table in self.tables.values():
            table.horizontalHeader().hide()
            self._row.addWidget(table)
        footer.addWidget(self.verdict, 2)
        footer.addWidget(self.method, 3)
        footer.addWidget(self.copy_button)
        pad(layout)
        layout.addLayout(self._row, 1)
        layout.addLayout(footer)

    def refresh(self) -> None:
        fit, current = self.document.fit, self.document.current_fit
        if fit is not self._shown:
            self._shown = fit
            for title, table in self.tables.items():
                table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
                table.show_rows([title, "Value"], _rows(fit, MEANINGS[title]) if fit else [])
                self._row.setStretchFactor(table, table.horizontalHeader().length())
                table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            self.method.setText(
                f"Cross-validation {validation_method(fit.estimate.matched_noise.memory)}." if fit else ""
            )
        for table in self.tables.values():
            grey_out(table, current is None)
        self.copy_button.setEnabled(current is not None)
        if fit is None or fit.options.tolerance is None:
            self.verdict.say(None)
        else:
            tone: Tone = "error" if fit.statistics["outside_tolerance"] else "good"
            self.verdict.say(tolerance_verdict(fit), tone if current else "muted")

    def _copy(self) -> None:
        rows: list[list[Value]] = [
            [name.text, value.number] for table in self.tables.values() for name, value in table.cells.rows
        ]
        QGuiApplication.clipboard().setText(tab_separated(rows))
        self.document.announced.emit("Copied the statistics, with every digit.")


def _rows(fit: Fit, meanings: dict[str, str]) -> list[list[Cell]]:
    rows = []
    for key, meaning in meanings.items():
        if (value := fit.statistics.get(key)) is not None:
            name = with_unit(LABELS[key], statistic_unit(fit, key))
            rows.append(
                [Cell(name, tooltip=f"{name}\n{meaning}"), Cell(statistic_text(key, value), value, tooltip=meaning)]
            )
    return rows


def statistic_text(key: str, value: float) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    if key.endswith("r_squared") and 0.99 < value < 1:
        # A calibration's R² is all nines; what matters is where they end.
        return rounded(value, min(2 - floor(log10(1 - value)), 15))
    if key.endswith("r_squared") and abs(value) < 0.1:
        return f"{round(value, 4) + 0.0:.4f}"
    return f"{value:.1f}" if key in ("aic", "bic") and isfinite(value) else rounded(value)
