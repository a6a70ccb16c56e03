import numpy as np
import pytest

from curvefit_gui.data.preparation import FitRange
from curvefit_gui.project.file import load, save

PLAIN = "x,y,z\n" + "".join(f"{n},{n * n},{n % 3}.5\n" for n in range(1, 13))


@pytest.fixture
def user(user):
    user.open(PLAIN, formula="y ~ poly(x, 1)")
    user.click(user.panel.rows_section.header)
    user.click(user.panel.derived_section.header)
    return user


def fitted_x(user):
    return list(user.table["x"][user.table.included])


def test_a_cell_is_corrected_and_reverted(user):
    user.correct(1, 1, "4,5")
    assert user.table["y"][1] == 4.5
    assert user.panel.rows.corrected.text() == "1 cell corrected"
    user.click(user.panel.rows.revert)
    assert user.table["y"][1] == 4


def test_a_correction_that_is_no_number_is_refused(user):
    user.correct(1, 1, "four")
    assert "four" in user.panel.message.text()
    assert user.table["y"][1] == 4


def test_a_column_is_computed_changed_fitted_and_protected(user):
    derived = user.panel.derived
    user.type(derived.name, "root", then=None)
    user.type(derived.expression, "sqrt(y) + row")
    assert list(user.table["root"]) == list(range(2, 26, 2))
    user.double_click(derived.listed, 0, 0)
    user.type(derived.expression, "moving_mean(x, 3)", then=None)
    user.click(derived.add)
    assert list(user.table["root"][:3]) == [1.5, 2, 3]
    user.choose(user.panel.y_choice, "root")
    assert user.document.fit.formula == "root ~ poly(x, 1)"
    user.double_click(derived.listed, 0, 0)
    user.click(derived.remove)
    assert "is used by" in derived.message.text()
    user.choose(user.panel.y_choice, "z")
    user.click(derived.remove)
    assert "root" not in user.table


def test_a_listed_column_can_be_picked_again_after_a_change_that_changed_nothing(user):
    derived = user.panel.derived
    user.type(derived.expression, "2 * x")
    for _ in range(2):
        user.double_click(derived.listed, 0, 0)
        assert derived.expression.text() == "2 * x"
        user.click(derived.add)


def test_a_bad_expression_stays_for_correction(user):
    user.type(user.panel.derived.expression, "2 * yy + 1")
    assert "yy" in user.panel.derived.message.text()
    assert user.panel.derived.expression.text() == "2 * yy + 1"


def test_the_filter_counts_its_rows_and_follows_undo(user):
    user.type(user.panel.rows.filter, "x > 4")
    assert fitted_x(user) == list(range(5, 13))
    assert user.panel.count.text() == "12 rows, 4 not fitted"
    user.document.undo_stack.undo()
    user.wait()
    assert (user.panel.rows.filter.text(), user.panel.count.text()) == ("", "12 rows")


def test_the_range_is_typed_and_cleared(user):
    rows = user.panel.rows
    user.type(rows.low, "3")
    user.type(rows.high, "2 * 4")
    assert fitted_x(user) == list(range(3, 9))
    user.type(rows.low, "")
    assert (fitted_x(user), rows.low.text()) == (list(range(1, 9)), "")
    user.type(rows.high, "")
    assert user.document.preparation.fit_range is None


def test_a_range_with_no_end_takes_in_the_new_rows_of_a_grown_file(user):
    user.type(user.panel.rows.low, "3")
    (user.folder / "data.csv").write_text(PLAIN + "13,169,1.5\n", encoding="utf-8")
    user.click(user.panel.reload_button)
    assert fitted_x(user) == list(range(3, 14))


def test_a_range_of_times_is_typed_as_dates(user):
    user.open("t,v\n" + "".join(f"2024-03-{n:02} 12:00,{n * n}\n" for n in range(1, 13)))
    user.type(user.panel.rows.low, "2024-03-05")
    assert user.table["t"][user.table.included][0] == np.datetime64("2024-03-05T12:00")
    assert user.panel.rows.low.text() == "2024-03-05 00:00:00"
    assert "t from 2024-03-05 00:00:00 to the end" in user.table.notices[-1]


def test_an_open_ended_range_survives_saving(user):
    user.type(user.panel.rows.low, "3")
    save(user.document.workspace, user.folder / "work.curvefit")
    assert load(user.folder / "work.curvefit").work.preparation.fit_range == FitRange("x", 3, np.inf)
