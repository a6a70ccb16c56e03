"""The tab widget that holds the results."""

from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget, QWidget

from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.coefficients_tab import CoefficientsTab
from curvefit_gui.gui.results.compare_tab import CompareTab
from curvefit_gui.gui.results.effects_tab import EffectsTab
from curvefit_gui.gui.results.inputs_tab import InputsTab
from curvefit_gui.gui.results.model_fits import ModelFits
from curvefit_gui.gui.results.notices_tab import NoticesTab
from curvefit_gui.gui.results.residuals_tab import ResidualsTab
from curvefit_gui.gui.results.statistics_tab import StatisticsTab
from curvefit_gui.gui.results.sweep_tab import SweepTab
from curvefit_gui.gui.results.tab import Deferred
from curvefit_gui.gui.widgets.labels import tooltip_text


class ResultTabs(QTabWidget):
    wants_room = Signal(bool)
    """True when a tab with plots becomes current, and False for any other."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.setDocumentMode(True)
        # The panel grows upwards for plots. Titles on its top edge would jump away from the pointer.
        self.setTabPosition(QTabWidget.TabPosition.South)
        self.setAccessibleName("Results")
        self.tabBar().setAccessibleName("Result tabs")
        self.coefficients, self.statistics = CoefficientsTab(document), StatisticsTab(document)
        self.notices = NoticesTab(document)
        self.model_fits = ModelFits(document, self)
        self.residuals = Deferred(partial(ResidualsTab, document))
        self.sweep = Deferred(partial(SweepTab, document))
        self.compare = Deferred(partial(CompareTab, document, self.model_fits))
        self.effects = Deferred(partial(EffectsTab, document))
        self.inputs = Deferred(partial(InputsTab, document))
        self._add(self.coefficients, "Coefficients", "The fitted numbers, with their errors and intervals.")
        self._add(self.statistics, "Statistics", "How well the curve fits, and how well it would predict.")
        self._add(self.notices, "Notices", "What you should know about this fit.")
        self._add(self.residuals, "Residuals", "Is what the curve leaves over just noise? Which rows steer it?")
        self._add(self.sweep, "Sweep", "Which degree, number of knots or smoothing does the data support?")
        self._add(self.compare, "Compare", "Keep several models, and see which is the simplest good one.")
        self._add(self.effects, "Effects", "Which terms matter? The coefficients on one scale.")
        self._add(self.inputs, "Inputs", "The measured column against each of the others.")
        self.currentChanged.connect(self._ask_for_room)
        document.fit_changed.connect(self._count_notices)
        document.opened.connect(self._count_notices)
        self._count_notices()

    def set_export_action(self, action: QAction) -> None:
        """Offer `action` as a button beside the coefficients."""
        self.coefficients.set_export_action(action)

    def sizeHint(self) -> QSize:
        return QSize(840, 190)

    def minimumSizeHint(self) -> QSize:
        return QSize(360, 110)

    def _add(self, page: QWidget, title: str, tooltip: str) -> None:
        self.setTabToolTip(self.addTab(page, title), tooltip_text(tooltip))

    def _ask_for_room(self) -> None:
        self.wants_room.emit(self.currentWidget() in (self.residuals, self.sweep, self.effects, self.inputs))

    def _count_notices(self) -> None:
        fit, index = self.document.fit, self.indexOf(self.notices)
        title = f"Notices ({len(fit.notices)})" if fit and fit.notices else "Notices"
        if title != self.tabText(index):
            self.setTabText(index, title)
