"""The strip along the bottom: the fit's scores, passing remarks, and progress with Cancel."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar, QToolButton

from curvefit_gui.fitting.fit import Fit
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.labels import TextLabel, described, tooltip_text
from curvefit_gui.rounding import rounded

REMARK_MILLISECONDS = 9000


class StatusBar(QStatusBar):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.setSizeGripEnabled(False)
        self.scores = described(
            TextLabel(),
            "Scores",
            "RMSE is the typical error at the fitted rows; the cross-validated one is the error to expect on new rows. "
            "Lower AIC and BIC mean a better trade of error against coefficients.",
        )
        self.remark = TextLabel()
        self.remark.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.remark.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.scores.setMinimumWidth(1)
        self.scores.setContentsMargins(6, 0, 12, 0)
        self.remark.setContentsMargins(0, 0, 6, 0)
        self.bar = described(QProgressBar(textVisible=False), "Progress", "How far the work in the background has got.")
        self.bar.setFixedSize(130, 12)
        self.cancel_button = described(QToolButton(), "Cancel", "Stop the work in the background (Ctrl+.).")
        self.cancel_button.setText("Cancel")
        self.cancel_button.setShortcut("Ctrl+.")
        self.cancel_button.clicked.connect(document.jobs.cancel_labelled)
        self.setMinimumHeight(self.cancel_button.sizeHint().height() + 5)
        for widget, stretch in ((self.scores, 0), (self.remark, 1), (self.bar, 0), (self.cancel_button, 0)):
            self.addPermanentWidget(widget, stretch)
        self._activity = self._passing = ""
        self._expiry = QTimer(self, singleShot=True, interval=REMARK_MILLISECONDS)
        self._expiry.timeout.connect(self._announce)
        document.fit_changed.connect(self._show_fit)
        document.announced.connect(self._announce)
        document.jobs.failed.connect(self._announce)
        document.jobs.progressed.connect(self._show_progress)
        self._show_progress("", -1)

    def _show_fit(self) -> None:
        fit = self._document.fit
        self.scores.setText(scores_text(fit) if fit else "")
        self.scores.set_tone("muted" if self._document.stale else "text")
        self._show_remark()

    def _announce(self, text: object = "") -> None:
        self._passing = str(text)
        if text:
            self._expiry.start()
        self._show_remark()

    def _show_progress(self, activity: str, fraction: float) -> None:
        self._activity = activity and f"{activity}…"
        self.bar.setRange(0, 0 if fraction < 0 else 1000)
        self.bar.setValue(round(1000 * max(fraction, 0)))
        self.bar.setVisible(bool(activity))
        self.cancel_button.setVisible(bool(activity))
        self._show_remark()

    def _show_remark(self) -> None:
        fit = self._document.current_fit
        text = self._activity or self._passing or (warning_text(fit) if fit else "")
        self.remark.set_tone("text" if self._activity or self._passing else "warning")
        self.remark.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.remark.width() - 8))
        self.remark.setToolTip(text and tooltip_text(text))


def scores_text(fit: Fit) -> str:
    scores, unit = fit.statistics, fit.table.column(fit.model.target).unit

    def error(name: str) -> str:
        return f"{rounded(scores[name], 3)} {unit or ''}".strip()

    # Near 1, the digits that matter come after the nines.
    r_squared = rounded(scores["r_squared"], 4 + sum(1 - scores["r_squared"] < 10.0**-nines for nines in range(3, 9)))
    parts = [f"RMSE {error('rmse')}", f"cross-validated {error('cv_rmse')}"]
    parts += [f"test {error('test_rmse')}"] if "test_rmse" in scores else []
    parts += [f"largest error {error('max_error')}", f"R² {r_squared}"]
    parts += [f"reduced χ² {rounded(scores['reduced_chi_squared'], 3)}"] if "reduced_chi_squared" in scores else []
    return "    ".join([*parts, f"AIC {rounded(scores['aic'])}", f"BIC {rounded(scores['bic'])}"])


def warning_text(fit: Fit) -> str:
    """The one thing about a fit that should not wait in the Notices tab."""
    if not fit.is_sound:
        return "This is not a settled fit: see Notices."
    if fit.estimate.noise.kind == "none":
        return "No degrees of freedom are left, so there is no interval."
    if fit.estimate.linear.undetermined.size:
        return "The data does not determine every coefficient: see Notices."
    return "The residuals look like a missed trend, not noise." if fit.missed_trend else ""
