import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from curvefit_gui import progress
from curvefit_gui.gui.results import sweep_tab
from curvefit_gui.gui.theme import theme
from curvefit_gui.model import parse_formula
from curvefit_gui.project.workspace import NamedModel
from tests.gui.driving import open_columns, settle, wave

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def parabola(qtbot, document, tabs, tmp_path):
    random = np.random.default_rng(3)
    x, z, other = random.uniform(-1, 1, (3, 200))
    y = x**2 + 0.5 * z + 0.05 * random.normal(size=200)
    open_columns(qtbot, document, tmp_path, "y ~ poly(x, 4) + z", x=x, z=z, other=other, y=y)


def column(table, position):
    return [row[position].text for row in table.cells.rows]


def click_row(qtbot, table, row):
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.cells.index(row, 0)).center())


def add_models(document, *formulas):
    added = [NamedModel(f"Other {at}", parse_formula(formula)) for at, formula in enumerate(formulas, 1)]
    document.set_work(replace(document.work, models=(*document.work.models, *added)), "Add")


def test_a_click_on_the_sweep_adopts_in_one_step(qtbot, document, tabs, visit, parabola):
    tab, before = visit(tabs.sweep), document.model
    swept = tab.result
    qtbot.mouseClick(tab.plot.viewport(), LEFT, pos=tab.plot.position_of(4).toPoint())
    settle(qtbot, document)
    assert document.fit.formula == "y ~ poly(x, 5) + poly(z, 5)"
    document.undo_stack.undo()
    settle(qtbot, document)
    assert document.model == before
    qtbot.mouseClick(tab.adopt_button, LEFT)
    assert document.model.text == "y ~ poly(x, 2) + poly(z, 2)"
    qtbot.keyClick(tab.plot, Qt.Key.Key_Right)
    settle(qtbot, document)
    assert document.model.text == "y ~ poly(x, 3) + poly(z, 3)"
    assert tab.result is swept


def test_the_sweep_follows_the_chosen_setting_and_the_model(qtbot, document, tabs, visit, parabola):
    tab = visit(tabs.sweep)
    qtbot.keyClick(tab.chooser, Qt.Key.Key_End)
    settle(qtbot, document)
    qtbot.mouseClick(tab.plot.viewport(), LEFT, pos=tab.plot.position_of(10).toPoint())
    assert document.options.ridge == tab.result[1].candidates[10].value > 0
    document.set_model(parse_formula("y = a*x^2 + b*z"), "Equation")
    settle(qtbot, document)
    assert tab.result is None
    assert "no degree" in tab.message.text()


def test_a_long_sweep_shows_progress_and_can_be_cancelled(qtbot, document, tabs, visit, parabola, monkeypatch):
    def endless(*_):
        while True:
            progress.report("Sweeping", 0.3)
            threading.Event().wait(0.005)

    with monkeypatch.context() as patch:
        patch.setattr(sweep_tab, "sweep", endless)
        tabs.setCurrentWidget(tabs.sweep)
        tab = tabs.sweep.content
        qtbot.waitUntil(tab.stop_button.isVisible)
        assert tab.progress.value() == 30
        qtbot.mouseClick(tab.stop_button, LEFT)
        settle(qtbot, document)
    assert tab.message.text().startswith("Cancelled")
    visit(tabs.statistics)
    assert visit(tabs.sweep).result[1].simplest.value == 2


def test_a_load_cell_gets_the_degree_that_its_data_supports(qtbot, document, tabs, visit, shared_data):
    document.open_file(shared_data / "nist/linear/Pontius.csv")
    qtbot.mouseClick(visit(tabs.sweep).adopt_button, LEFT)
    assert document.model.text == "y ~ poly(x, 2)"


def test_a_joint_angle_is_examined_against_four_muscles(qtbot, document, tabs, visit, shared_data):
    muscles = ["Recto Femoral", "Biceps Femoral", "Vasto Medial", "EMG Semitendinoso"]
    formula = "`Flexo-Extension` ~ " + " + ".join(f"poly(`{name}`, 2)" for name in muscles)
    document.open_file(shared_data / "instruments/emg_lower_limb.txt", formula=formula)
    assert [plot.name for plot in visit(tabs.inputs).painter.plots] == muscles
    assert len(column(visit(tabs.effects).table, 0)) == 8
    document.set_options("Split", test_fraction=0.2)
    found = visit(tabs.sweep).result[1]
    first, *_, last = found.comparison.scores
    assert (found.setting.terms, "blocks" in found.comparison.method) == ((0, 1, 2, 3), True)
    assert last.training < first.training < first.validation < last.validation
    assert first.test < last.test


def test_hidden_tabs_do_no_work_and_keep_no_old_result(qtbot, document, tabs, visit, parabola):
    pages = [visit(page) for page in (tabs.residuals, tabs.sweep, tabs.compare, tabs.effects)]
    assert all(page.result is not None for page in pages)
    visit(tabs.coefficients)
    document.set_model(parse_formula("y ~ x"), "Line")
    settle(qtbot, document)
    assert all(page.result is None for page in pages)
    assert column(visit(tabs.effects).table, 0) == ["x"]


def test_other_models_are_overlaid_and_reused_while_compare_is_hidden(qtbot, document, tabs, parabola):
    add_models(document, "y ~ x", "z ~ x")
    settle(qtbot, document)
    ((name, line),) = document.overlays["models"]
    assert (name, line.formula, tabs.compare.content) == ("Other 1", "y ~ x", None)
    document.set_options("Level", level=0.9)
    settle(qtbot, document)
    assert document.overlays["models"][0][1] is line
    document.set_preparation(replace(document.preparation, where="x > 0"), "Filter")
    settle(qtbot, document)
    assert len(document.overlays["models"][0][1].rows) == len(document.fit.rows) < 200


def test_models_are_judged_and_a_click_makes_one_current(qtbot, document, tabs, visit, parabola):
    add_models(document, "y ~ z", "y ~ poly(x, 2) + z", "z ~ x", "y ~ missing")
    tab = visit(tabs.compare)
    verdicts = column(tab.table, 1)
    assert [text.startswith("★") for text in verdicts] == [False, False, True, False, False]
    assert [verdicts[1], *verdicts[3:]] == ["worse", "not comparable", "not fitted"]
    click_row(qtbot, tab.table, 1)
    settle(qtbot, document)
    assert (document.fit.formula, document.view.x) == ("y ~ z", "z")
    qtbot.keyClick(tab.table, Qt.Key.Key_Down)
    settle(qtbot, document)
    assert document.work.current == 2
    assert tab.table.selected_rows() == [2]


def test_a_kept_copy_survives_later_edits(qtbot, document, tabs, visit, parabola):
    tab, before = visit(tabs.compare), document.model.text
    qtbot.mouseClick(tab.keep_button, LEFT)
    document.set_model(parse_formula("y ~ x"), "Line")
    settle(qtbot, document)
    assert column(tab.table, -1) == [before, "y ~ x"]
    qtbot.mouseClick(tab.remove_button, LEFT)
    settle(qtbot, document)
    assert column(tab.table, -1) == [before]
    assert document.overlays["models"] == ()


def test_effects_show_which_intervals_include_zero(document, tabs, visit, parabola):
    tab = visit(tabs.effects)
    assert [bool(text) for text in column(tab.table, 4)] == [row.includes_zero for row in document.fit.coefficients[1:]]
    cell = tab.table.visualRect(tab.table.cells.index(1, 5))
    dot = round(tab.intervals.across(tab.intervals.rows[1].value, cell))
    assert tab.table.viewport().grab().toImage().pixelColor(dot, cell.center().y()).name() == "#0072b2"


def test_a_click_on_an_input_looks_along_it(qtbot, document, tabs, visit, parabola):
    grid, before = visit(tabs.inputs).grid, document.model
    assert [grid.item(row).text() for row in range(grid.count())] == ["x", "z", "other"]
    qtbot.mouseClick(grid.viewport(), LEFT, pos=grid.visualItemRect(grid.item(1)).center())
    assert (document.view.x, document.model) == ("z", before)
    qtbot.keyClick(grid, Qt.Key.Key_Right)
    qtbot.keyClick(grid, Qt.Key.Key_Return)
    assert (document.view.x, document.model.text) == ("other", "y ~ poly(x, 4) + other")


def test_residuals_name_the_influential_row_and_use_the_room(qtbot, document, tabs, visit, tmp_path):
    data = wave()
    data["y"][0] += 3
    open_columns(qtbot, document, tmp_path, "y ~ spline(x, n=4)", **data)
    tab = visit(tabs.residuals)
    assert "data row 1." in tab.summary.text()
    assert [plot.isVisible() for plot in tab.plots] == [True] * 3 + [False] * 3
    qtbot.keyClick(tab.chooser, Qt.Key.Key_Down)
    assert [plot.isVisible() for plot in tab.plots] == [False] * 3 + [True] * 3
    tabs.resize(840, 330)
    qtbot.waitUntil(lambda: all(plot.isVisible() for plot in tab.plots))


def test_a_result_fades_while_the_model_is_dragged(qtbot, document, tabs, visit, parabola):
    tab = visit(tabs.sweep)
    document.drag_to(parse_formula("y ~ x"))
    qtbot.waitUntil(tab.veil.isVisible)
    assert tab.veil.size() == tab.content.size()
    qtbot.mouseClick(tab.plot.viewport(), LEFT, pos=tab.plot.position_of(4).toPoint())
    assert document.model.text == "y ~ x"
    document.end_drag()
    settle(qtbot, document)
    assert not tab.veil.isVisible()


def test_plots_follow_the_theme(tabs, visit, parabola):
    plot, before = visit(tabs.residuals).plots[0], theme.choice
    try:
        theme.choose("dark")
        assert plot.grab().toImage().pixelColor(2, 2).name() == theme.colours.base
    finally:
        theme.choose(before)


@pytest.mark.parametrize(
    ("formula", "y"),
    [
        ("y ~ x", [1.0, 2.0]),
        ("y ~ poly(x, 2)", [4.0] * 12),
        ("y ~ 1", [1.0, 3, 2, 5]),
        ("y ~ x", [0.0] * 12),
        ("log(y) ~ x", [1.0, 3, 9, 20, 70]),
    ],
)
def test_every_tab_paints_degenerate_fits(qtbot, document, tabs, visit, tmp_path, formula, y):
    open_columns(qtbot, document, tmp_path, formula, x=np.arange(len(y)), y=y)
    assert document.current_fit is not None
    for index in range(tabs.count()):
        tab = visit(tabs.widget(index))
        tabs.grab()
        assert "unexpected" not in (tab.message.text() if hasattr(tab, "message") else "")
