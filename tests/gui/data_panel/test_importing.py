import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

ROWS = "".join(f"{n},{n * n}\n" for n in range(1, 9))
SQUARES = [n * n for n in range(1, 9)]
PLAIN = "x,y\n" + ROWS
DATED = "day,y\n" + "".join(f"0{n}/03/2024,{n * n}\n" for n in range(1, 9))


def shown(view):
    model = view.model()
    return [[model.index(row, at).data() for at in range(model.columnCount())] for row in range(model.rowCount())]


def test_the_header_and_the_data_are_marked_and_a_double_click_moves_the_start(user):
    user.open("Title\n" + PLAIN)
    assert (user.panel.left_out.text(), user.panel.why_button.isVisible()) == ("1 line left out", False)
    dialog = user.settings()
    assert [row[1] for row in shown(dialog.raw)[:3]] == ["", "header", "data"]
    user.double_click(dialog.raw, 4, 0)
    assert list(user.table["y"]) == SQUARES[2:]
    assert dialog.first_row.value() == 5
    user.type(dialog.first_row, "0")
    assert list(user.table["y"]) == SQUARES


def test_the_encoding_and_the_separator_can_be_changed(user):
    user.open("Заголовок\nx|вес\n" + ROWS.replace(",", "|"), encoding="cp1251")
    dialog = user.settings()
    user.type(dialog.encoding, "cp1251")
    assert user.table.names == ("x", "вес")
    user.choose(dialog.choices["separator"], "semicolon")
    assert "separator" in dialog.message.text()
    assert list(user.table["вес"]) == SQUARES
    user.choose(dialog.choices["separator"], "pipe")
    assert not dialog.message.isVisible()


def test_an_unknown_encoding_is_refused_and_can_be_taken_back(user):
    user.open(PLAIN)
    dialog = user.settings()
    user.type(dialog.encoding, "klingon")
    assert "klingon" in dialog.message.text()
    QTest.keyClick(dialog.encoding, Qt.Key_Escape)
    assert dialog.isVisible()
    assert dialog.encoding.text() == ""


def test_the_decimal_mark_can_be_changed(user):
    user.open("x;y\n" + "".join(f"{n};{n},250\n" for n in range(1, 9)))
    assert user.table["y"][0] == 1.25
    user.choose(user.settings().choices["decimal"], "point")
    assert user.table["y"][0] == 1250


def test_a_renamed_column_keeps_its_place_in_the_model(user):
    user.open(PLAIN, formula="y ~ poly(x, 2)")
    dialog = user.settings()
    user.choose(dialog.column, "2")
    user.type(dialog.name, "area")
    user.type(dialog.unit, "mm2")
    assert user.table.column("area").label == "area (mm2)"
    assert user.document.fit.formula == "area ~ poly(x, 2)"
    user.type(dialog.name, "x")
    assert "two columns" in dialog.message.text()
    user.choose(dialog.column, "1")
    user.type(dialog.unit, "mm")
    assert [column.label for column in user.table.columns] == ["x (mm)", "area (mm2)"]


def test_a_column_of_seconds_can_be_made_a_time(user):
    user.open("x,y\n" + "".join(f"{1_700_000_000 + 60 * n},{n * n}\n" for n in range(8)))
    user.choose(user.settings().kind, "time")
    assert user.table["x"][0] == np.datetime64("2023-11-14T22:13:20")
    assert user.document.current_fit is not None


@pytest.mark.parametrize(("answer", "days"), [("dmy", 1), ("mdy", 31)])
def test_the_banner_asks_for_the_date_order(user, answer, days):
    user.open(DATED)
    banner = user.panel.problem
    assert not user.document.is_open
    assert [value for value, button in banner.answers.items() if button.isVisible()] == ["dmy", "mdy"]
    assert "--date-order" not in banner.message.text()
    user.click(banner.answers[answer])
    assert user.table.column("day").numbers[1] == days * 86_400
    assert not banner.isVisible()


def test_the_date_order_can_be_changed_afterwards(user):
    user.open(DATED)
    user.click(user.panel.problem.answers["dmy"])
    user.choose(user.settings().choices["date_order"], "month")
    assert user.table["day"][1] == np.datetime64("2024-02-03")


def test_two_questions_about_pasted_text_are_both_remembered(user):
    user.document.open_text("day\ty\n" + "".join(f"0{n}/03/2024\t{n},250\n" for n in range(1, 9)))
    user.wait()
    user.click(user.panel.problem.answers[","])
    user.click(user.panel.problem.answers["dmy"])
    assert (user.table["y"][0], user.table["day"][1]) == (1.25, np.datetime64("2024-03-02"))


def test_logger_codes_are_restored_and_dropped_by_a_click(user):
    user.open(PLAIN + "9,-9999\n10,100\n")
    assert "1 logger code" in user.panel.left_out.text()
    user.click(user.panel.sentinel_button)
    assert user.table["y"][8] == -9999
    user.click(user.panel.sentinel_button)
    assert np.isnan(user.table["y"][8])


def test_lines_left_out_are_shown_with_their_reason(user):
    user.open(PLAIN + "<b>restart</b>\n9,hot\n10,100\n")
    user.click(user.panel.why_button)
    listed = user.panel.importing.dialog.left_out
    assert listed.isVisible()
    assert [(line, text) for line, _, text in shown(listed)] == [("10", "<b>restart</b>"), ("11", "9,hot")]


def test_another_table_is_chosen_in_the_dock_or_the_dialog(user):
    user.open(PLAIN + "\nt,u,v\n1,5,2\n2,7,4\n3,6,9\n4,9,3\n5,8,1\n")
    user.choose(user.panel.table_choice, "lines 12")
    assert user.table.names == ("t", "u", "v")
    user.choose(user.settings().choices["table"], "lines 2")
    assert list(user.table["y"]) == SQUARES


def test_reloading_a_grown_file_keeps_the_model_and_the_corrections(user):
    path = user.open(PLAIN, formula="y ~ poly(x, 2)")
    user.correct(0, 1, "1.5")
    path.write_text(PLAIN + "9,81\n", encoding="utf-8")
    user.click(user.panel.reload_button)
    assert list(user.table["y"]) == [1.5, *SQUARES[1:], 81]
    assert user.document.fit.formula == "y ~ poly(x, 2)"
    assert user.panel.count.text() == "9 rows"


def test_a_like_file_keeps_the_model(user):
    user.open(PLAIN, formula="y ~ poly(x, 2)")
    user.open(PLAIN + "9,81\n", "next.csv")
    assert (user.panel.title.text(), user.document.fit.formula) == ("next.csv", "y ~ poly(x, 2)")


@pytest.mark.parametrize("text", ["", "only words\n", "\x01\x02\x03\x04" * 99])
def test_a_bad_file_leaves_the_open_work_alone(user, text):
    user.open(PLAIN)
    fit = user.document.fit
    user.open(text, "bad.csv")
    assert "bad.csv" in user.panel.problem.message.text()
    assert user.document.current_fit is fit
    user.click(user.panel.problem.settings_button)
    assert user.panel.importing.dialog.windowTitle() == "Import bad.csv"
    QTest.keyClick(user.panel.importing.dialog, Qt.Key_Escape)
    assert not user.panel.problem.isVisible()
    assert user.settings().windowTitle() == "Import data.csv"


def test_the_docks_button_is_about_the_open_file_while_another_has_failed(user):
    user.open(PLAIN)
    user.open("only words\n", "bad.csv")
    assert user.settings().windowTitle() == "Import data.csv"


def test_a_declined_answer_does_not_stick_to_the_next_file(user):
    user.open(PLAIN)
    user.open(DATED, "dated.csv")
    user.correct(0, 1, "2")
    user.document.may_discard = lambda: False
    user.click(user.panel.problem.answers["mdy"])
    user.document.may_discard = lambda: True
    user.open(DATED, "other.csv")
    user.click(user.panel.problem.answers["dmy"])
    assert user.panel.title.text() == "other.csv"


def test_reloading_a_deleted_file_says_so(user):
    user.open(PLAIN).unlink()
    user.click(user.panel.reload_button)
    assert "cannot be opened" in user.panel.problem.message.text()
    assert list(user.table["y"]) == SQUARES
