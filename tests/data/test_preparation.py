from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from curvefit_gui.data.derivation import moving_mean, moving_rms, spell_text
from curvefit_gui.data.preparation import (
    Correction,
    DerivedColumn,
    FitRange,
    Preparation,
    exclude_rows,
    excluded_mask,
    prepare,
    restore_rows,
)
from curvefit_gui.data.reading import as_table, read_text
from curvefit_gui.data.table import origins, with_origins
from curvefit_gui.errors import Error

TABLE = read_text("t,x,y\n" + "".join(f"10:00:0{row},{row},{row * row}\n" for row in range(10)))
DERIVED = Preparation(derived=(DerivedColumn("a", "y + row"), DerivedColumn("b", "a/x", "V")))


def test_derived_columns_see_corrections_and_each_other():
    table = prepare(TABLE, replace(DERIVED, corrections=(Correction("y", 1, "7,5"), Correction("y", 2, ""))))
    assert_array_equal(table["b"][:4], [np.nan, 9.5, np.nan, 13 / 3])
    assert TABLE["y"][1] == 1
    assert table.notices == ("2 cells were corrected by hand.",)


def test_each_row_left_out_is_counted_once():
    preparation = exclude_rows(Preparation(where="x > 1", fit_range=FitRange("t", 1, 7)), [0, 4])
    table = prepare(TABLE, preparation)
    assert list(np.flatnonzero(table.included)) == [2, 3, 5, 6, 7]
    assert [notice.split()[0] for notice in table.notices] == ["2", "2", "1"]


def test_exclusions_are_reversible():
    preparation = exclude_rows(Preparation(), np.arange(10) > 7)
    assert list(np.flatnonzero(excluded_mask(preparation, 40))) == [8, 9]
    assert restore_rows(preparation, [8, 9]) == Preparation()
    assert prepare(prepare(TABLE, preparation), Preparation()) is TABLE


def test_columns_are_reused_only_while_they_hold():
    first = prepare(TABLE, DERIVED)
    second = prepare(first, exclude_rows(DERIVED, [3]))
    assert second.columns == first.columns
    assert second.unprepared is TABLE
    third = prepare(second, replace(DERIVED, derived=(DerivedColumn("a", "2*x"), DERIVED.derived[1])))
    assert third["b"][5] == 2


def test_a_time_origin_stays():
    corrected = prepare(TABLE, Preparation(corrections=(Correction("t", 0, "09:59:50"),)))
    assert list(corrected.column("t").numbers[:2]) == [-10, 1]
    later = with_origins(read_text("t,y\n10:01:00,1\n"), origins(TABLE))
    assert list(later.column("t").numbers) == [60]


@pytest.mark.parametrize(
    "change",
    [
        {"where": "z > 1"},
        {"derived": (DerivedColumn("x", "1"),)},
        {"derived": (DerivedColumn("m", "moving_mean(x, 0.5)"),)},
        {"corrections": (Correction("y", 0, "much"),)},
        {"corrections": (Correction("y", 10, "1"),)},
        {"fit_range": FitRange("z", 0, 1)},
    ],
)
def test_an_error_names_its_control(change):
    with pytest.raises(Error) as caught:
        prepare(TABLE, Preparation(**change))
    assert caught.value.option in change


@pytest.mark.parametrize("width", [1, 2, 5, 8, 41, 500])
def test_moving_windows_agree_with_a_loop(width):
    values = np.random.default_rng(width).normal(size=41)
    values[[3, 20]], values[10] = np.nan, 1e14
    windows = [values[max(row - width // 2, 0) : row - width // 2 + width] for row in range(41)]
    present = ~np.isnan(values)
    means = [np.nanmean(window) if kept else np.nan for window, kept in zip(windows, present, strict=True)]
    squares = [np.nanmean(window**2) if kept else np.nan for window, kept in zip(windows, present, strict=True)]
    assert_allclose(moving_mean(values, width), means, rtol=1e-12)
    assert_allclose(moving_rms(values, width), np.sqrt(squares), rtol=1e-12)


@pytest.mark.parametrize(
    "where, rows",
    [
        ('id == "A7"', [0, 2]),
        ("id != 'A7' or y > 2", [1, 2]),
        ("id == " + spell_text("5\" or 'x'"), [1]),
        ('t >= "2024-01-02"', [1, 2]),
    ],
)
def test_a_filter_compares_text_and_dates(where, rows):
    days = np.datetime64("2024-01-01") + np.arange(3)
    table = as_table({"id": ["A7", "5\" or 'x'", "A7"], "t": days, "y": [1, 2, 3]})
    assert list(np.flatnonzero(prepare(table, Preparation(where=where)).included)) == rows


@pytest.mark.parametrize("typed", ["1234,5", "1,234.5", "1.234,5", "1234.5"])
def test_a_correction_takes_either_decimal_mark(typed):
    assert prepare(TABLE, Preparation(corrections=(Correction("y", 0, typed),)))["y"][0] == 1234.5


def test_a_correction_that_could_be_off_by_a_thousand_is_refused():
    with pytest.raises(Error, match="two ways") as refusal:
        prepare(TABLE, Preparation(corrections=(Correction("y", 0, "1,234"),)))
    assert refusal.value.option == "corrections"
