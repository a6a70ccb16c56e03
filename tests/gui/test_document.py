import gc
import threading
import weakref

import numpy as np
import pytest

from curvefit_gui import Error, progress
from curvefit_gui.data.preparation import DerivedColumn, Preparation, exclude_rows
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.model import parse_formula
from tests.gui.driving import open_columns, settle, wave, write_csv

SPLINE = "y ~ spline(x, knots=[0.3, 0.6])"


@pytest.fixture
def opened(qtbot, document, tmp_path):
    open_columns(qtbot, document, tmp_path, SPLINE, **wave(), z=np.cos(np.arange(200.0)))
    return document


def test_only_the_newest_job_of_a_kind_reports_back(qtbot, document):
    release, results = threading.Event(), []
    document.jobs.start("kind", lambda: release.wait(10) and "old", results.append)
    document.jobs.start("kind", lambda: "skipped", results.append)
    document.jobs.start("kind", threading.get_ident, lambda worker: results.append(worker != threading.get_ident()))
    release.set()
    settle(qtbot, document)
    assert results == [True]


def endless():
    while True:
        progress.report("Counting", 0.5)


def test_a_long_job_shows_progress_and_can_be_cancelled(qtbot, document):
    with qtbot.waitSignal(document.jobs.progressed) as shown:
        document.jobs.start("kind", endless, pytest.fail, label="Working")
    assert shown.args == ["Counting", 0.5]
    document.jobs.cancel_labelled()
    settle(qtbot, document, timeout=5000)


@pytest.mark.parametrize("order", [("fit", "save"), ("save", "fit")])
def test_cancel_spares_a_save_unless_its_progress_is_the_one_shown(document, order):
    for kind in order:
        document.jobs.start(kind, endless, pytest.fail, label=kind, apart=kind == "save")
    document.jobs.cancel_labelled()
    assert [document.jobs.is_running(kind) for kind in order] == [False, True]


def test_shutting_down_stops_a_running_job(document):
    document.jobs.start("kind", endless, pytest.fail)
    document.jobs.shut_down()
    assert not document.jobs.busy


def test_a_burst_of_edits_shows_only_fits_of_the_model_at_hand(qtbot, opened):
    shown = []
    opened.fit_changed.connect(lambda: opened.stale or shown.append(opened.fit.asked == opened.model))
    for degree in range(1, 12):
        opened.set_model(parse_formula(f"y ~ poly(x, {degree})"), "Degree", merge="slider")
        qtbot.wait(degree % 3)
    settle(qtbot, opened)
    assert (set(shown), opened.fit.formula, opened.undo_stack.count()) == ({True}, "y ~ poly(x, 11)", 1)


def test_a_drag_is_one_undo_step_and_cannot_be_exported_meanwhile(qtbot, opened):
    for knot in (0.35, 0.4, 0.45):
        opened.drag_to(parse_formula(f"y ~ spline(x, knots=[{knot}, 0.6])"))
    assert opened.current_fit is None
    opened.end_drag()
    settle(qtbot, opened)
    assert opened.current_fit.model.terms[0].knots == (0.45, 0.6)
    opened.undo_stack.undo()
    settle(qtbot, opened)
    assert (opened.current_fit.formula, opened.modified) == (SPLINE, False)


def test_a_plainly_wrong_edit_changes_nothing(opened):
    before = opened.work
    with pytest.raises(Error, match="xx"):
        opened.set_model(parse_formula("y ~ xx"), "Formula")
    with pytest.raises(Error, match="nothing"):
        opened.set_preparation(Preparation(where="nothing > 1"), "Filter")
    assert opened.work is before


def test_a_fit_that_fails_leaves_the_last_good_one_marked_stale(qtbot, opened):
    good = opened.fit
    opened.set_options("σ", sigma="z")
    settle(qtbot, opened)
    assert (opened.fit, opened.stale, opened.error.option) == (good, True, "sigma")
    opened.undo_stack.undo()
    assert (opened.current_fit, opened.error) == (good, None)


def test_a_bad_file_leaves_the_work_open(qtbot, opened, tmp_path):
    before = opened.fit
    with qtbot.waitSignal(opened.open_failed):
        opened.open_file(tmp_path / "absent.csv")
    assert opened.current_fit is before


def test_reloading_a_grown_file_keeps_the_model_and_the_exclusions(qtbot, opened, tmp_path):
    opened.set_preparation(exclude_rows(Preparation(), np.array([3, 4])), "Exclude")
    with (tmp_path / "data.csv").open("a") as file:
        file.write("1.5,0,0\n")
    opened.reread()
    settle(qtbot, opened)
    assert (opened.fit.formula, len(opened.fit.rows), opened.undo_stack.count()) == (SPLINE, 199, 1)


def test_exclusions_do_not_pass_to_other_rows_without_asking(qtbot, opened, tmp_path):
    opened.set_preparation(exclude_rows(Preparation(), np.array([3])), "Exclude")
    write_csv(tmp_path / "data.csv", **wave(seed=1), z=np.zeros(200))
    for agrees, rows in ((False, 199), (True, 200)):
        opened.may_discard = lambda answer=agrees: answer
        opened.reread()
        settle(qtbot, opened)
        assert (opened.fit.formula, len(opened.fit.rows)) == (SPLINE, rows)


def test_redo_cannot_put_exclusions_on_other_rows(qtbot, opened, tmp_path):
    opened.set_preparation(exclude_rows(Preparation(), np.array([3])), "Exclude")
    opened.undo_stack.undo()
    write_csv(tmp_path / "data.csv", **wave(seed=1), z=np.zeros(200))
    opened.reread()
    settle(qtbot, opened)
    opened.undo_stack.redo()
    settle(qtbot, opened)
    assert len(opened.fit.rows) == 200


def test_a_renamed_column_is_followed_everywhere(qtbot, opened):
    opened.set_preparation(Preparation(derived=(DerivedColumn("u", "2*x"),), where="x > 0.1"), "Prepare")
    opened.set_options("Weights", weights="1 + x")
    settle(qtbot, opened)
    rmse = opened.fit.statistics["rmse"]
    opened.reread(ReadOptions(names={"x": "time of run"}))
    settle(qtbot, opened)
    assert opened.current_fit.formula == "y ~ spline(`time of run`, knots=[0.3, 0.6])"
    assert (opened.view.x, opened.fit.statistics["rmse"]) == ("time of run", rmse)


def test_a_like_file_keeps_the_model_and_another_does_not(qtbot, opened, tmp_path):
    opened.open_file(write_csv(tmp_path / "like.csv", **wave(seed=2)))
    settle(qtbot, opened)
    assert opened.fit.formula == SPLINE
    opened.open_file(write_csv(tmp_path / "other.csv", t=np.linspace(0, 1, 20), v=np.sin(np.arange(20))))
    settle(qtbot, opened)
    assert opened.fit.formula == "v ~ poly(t, 3)"


@pytest.mark.parametrize(
    ("x", "y", "formula"),
    [
        ("z", "y", "y ~ spline(z, n=2)"),
        ("x", "z", "z ~ spline(x, knots=[0.3, 0.6])"),
        ("y", "y", "x ~ spline(y, n=2)"),
        ("x", "x", "x ~ spline(y, n=2)"),
    ],
)
def test_choosing_other_columns_keeps_the_kind_of_model(qtbot, opened, x, y, formula):
    opened.set_axes(x, y)
    settle(qtbot, opened)
    assert (opened.current_fit.asked.text, (opened.view.x,)) == (formula, opened.model.inputs)
    opened.undo_stack.undo()
    assert (opened.model.text, opened.view.x) == (SPLINE, "x")


def test_the_steps_of_a_slider_are_not_kept(qtbot, opened):
    steps = []
    for seed in range(1, 6):
        opened.set_options("Seed", merge="slider", seed=seed)
        steps.append(weakref.ref(opened.work))
    settle(qtbot, opened)
    gc.collect()
    assert [step() is None for step in steps] == [True] * 4 + [False]
