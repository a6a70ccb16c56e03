import pytest
from PySide6.QtWidgets import QApplication

from tests.gui.designer.bench import Bench


@pytest.fixture
def bench(qtbot, document, tmp_path):
    bench = Bench(qtbot, document, tmp_path)
    qtbot.addWidget(bench)
    with qtbot.waitActive(bench):
        bench.show()
        bench.activateWindow()
    yield bench
    while popup := QApplication.activePopupWidget():
        popup.hide()
