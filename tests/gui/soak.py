"""A seeded stream of the things that an impatient user does, most of them before the last one has finished."""

import random
import time
from contextlib import suppress
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from curvefit_gui import Error
from curvefit_gui.data.preparation import prepare
from curvefit_gui.expression import spell_name
from curvefit_gui.fitting.fit import fit_model
from curvefit_gui.project.examples import examples
from tests.gui.driving import wave, write_csv

TERMS = [
    "poly({x}, 2)",
    "poly({x}, 12)",
    "spline({x}, n=5)",
    'spline({x}, n=20, smooth="auto")',
    "spline({x}, n=2, degree=1, free=True)",
    "{x} + rbf({x}, n=3)",
    "fourier({x}, period=0.7, harmonics=2)",
    "equation(a*exp(-{x}/tau))",
    "log({x})",
    "nonsense(",
]
OPTIONS = {
    "intervals": ["auto", "analytic", "bootstrap"],
    "ridge": [0, 0, 1, "auto"],
    "robust": [None, None, "huber", "bisquare"],
    "shape": [(), (), (), "increasing"],
    "test_fraction": [0, 0, 0.2],
    "tolerance": [None, 0.1],
}
VIEWS = ["contributions", "bases", "ensemble", "residuals", "log_x", "log_y", "truncated_powers"]


class Soak:
    def __init__(self, window, folder, seed, large_rows):
        self.window, self.document, self.random = window, window.document, random.Random(seed)
        self.surface = window.bench.canvas.surface
        self.files = [write_csv(folder / "large.csv", **wave(large_rows)), write_csv(folder / "small.csv", **wave(40))]
        self.files.append(folder / "absent.csv")
        self.faults = []
        self.document.may_discard = lambda: True
        self.document.fit_changed.connect(self._check_shown_fit)
        self.document.open_file(self.files[1])
        self.settle()

    def run(self, steps):
        weighted = {
            self.click: 6,
            self.drag: 5,
            self.press_key: 3,
            self.zoom: 2,
            self.type_formula: 3,
            self.set_option: 3,
            self.set_view: 2,
            self.undo: 4,
            self.redo: 2,
            self.load: 1,
            self.reload: 1,
            self.cancel: 1,
            self.show_tab: 2,
            self.copy_model: 0.5,
            self.filter_rows: 1,
            self.check_against_a_fresh_fit: 1,
        }
        for step in self.random.choices(list(weighted), list(weighted.values()), k=steps):
            with suppress(Error):
                step()
            self.wait(self.random.choice([0, 0, 1, 10]))
        self.settle()

    @staticmethod
    def wait(milliseconds):
        QApplication.processEvents()
        # QTest.qWait would keep the interpreter from the workers.
        time.sleep(milliseconds / 1000)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        quiet = 0
        while quiet < 3:
            self.wait(2)
            quiet = 0 if self.document.jobs.busy else quiet + 1

    def _check_shown_fit(self):
        document, fit = self.document, self.document.current_fit
        if fit and (fit.asked, fit.options, fit.table) != (document.model, document.options, document.table):
            self.faults.append(f"a stale fit was shown as current: {fit.formula}")

    def check_against_a_fresh_fit(self):
        self.settle()
        document, fit = self.document, self.document.current_fit
        if fit is None:
            if document.error is None:
                self.faults.append(f"no fit and no message for {document.model.text}")
            return
        fresh = fit_model(prepare(document.workspace.table, document.preparation), document.model, document.options)
        if not np.array_equal(fresh.residuals, fit.residuals, equal_nan=True):
            self.faults.append(f"the fit shown is not that of {document.model.text}")

    def _place(self):
        return QPoint(
            self.random.randrange(70, self.surface.width() - 20), self.random.randrange(30, self.surface.height() // 2)
        )

    def click(self):
        self.random.choice(self.window.bench.canvas.tool_actions[:4]).trigger()
        QTest.mouseClick(self.surface, Qt.LeftButton, pos=self._place())

    def drag(self):
        self.random.choice(self.window.bench.canvas.tool_actions).trigger()
        start, end = self._place(), self._place()
        QTest.mousePress(self.surface, Qt.LeftButton, pos=start)
        for share in (0.3, 0.6, 1):
            QTest.mouseMove(self.surface, start + (end - start) * share)
            self.wait(0)
        if self.random.random() < 0.2:
            self.random.choice([self.undo, self.load, self.press_key])()
        QTest.mouseRelease(self.surface, Qt.LeftButton, pos=end)

    def press_key(self):
        self.window.bench.canvas.setFocus()
        keys = [Qt.Key_Space, Qt.Key_Left, Qt.Key_Right, Qt.Key_Up, Qt.Key_Delete, Qt.Key_Escape, Qt.Key_L]
        for key in self.random.sample(keys, 3):
            QTest.keyClick(self.window.focusWidget(), key)

    def zoom(self):
        if self.random.random() < 0.4:
            self.window.bench.canvas.reset_action.trigger()
            return
        place, turn = QPointF(self._place()), QPoint(0, self.random.choice([-720, 360, 1200]))
        event = QWheelEvent(place, place, QPoint(), turn, Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
        QApplication.sendEvent(self.surface, event)

    def type_formula(self):
        field, x = self.window.bench.formula.focusProxy(), spell_name(self.document.view.x)
        field.setText(f"{spell_name(self.document.model.target)} ~ {self.random.choice(TERMS).format(x=x)}")
        QTest.keyClick(field, Qt.Key_Return)

    def set_option(self):
        name = self.random.choice(list(OPTIONS))
        self.document.set_options(name, **{name: self.random.choice(OPTIONS[name])})

    def set_view(self):
        band = self.random.choice([None, "confidence", "prediction", "simultaneous"])
        self.document.set_view(band=band, **{self.random.choice(VIEWS): self.random.random() < 0.5})

    def filter_rows(self):
        where = self.random.choice([None, None, "row > 5", "row < 4", "row < 0"])
        self.document.set_preparation(replace(self.document.preparation, where=where), "Filter")

    def copy_model(self):
        work = self.document.work
        self.document.set_work(work.with_copy() if len(work.models) < 3 else work.without_current(), "Models")

    def show_tab(self):
        tabs = self.window.bench.results
        tabs.setCurrentIndex(self.random.randrange(tabs.count()))

    def undo(self):
        self.document.undo_stack.undo()

    def redo(self):
        self.document.undo_stack.redo()

    def load(self):
        if self.random.random() < 0.5:
            self.window.opening.open_example(self.random.choice(examples()))
        else:
            self.window.opening.open_path(self.random.choice(self.files))

    def reload(self):
        self.window.opening.reload()

    def cancel(self):
        self.document.jobs.cancel_labelled()
