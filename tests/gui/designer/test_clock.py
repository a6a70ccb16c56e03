import numpy as np
import pytest

from tests.gui.designer.bench import column

HOURS = np.arange(96)
LOG = {"t": (np.datetime64("2025-03-02T18:00:00") + HOURS * 3600).astype(str), "y": 0.5 * HOURS + np.sin(HOURS)}


def test_a_slope_can_be_counted_per_day(bench):
    editor = bench.open("y ~ poly(t, 1)", **LOG)
    bench.pick(editor.time_unit, "days")
    assert bench.text == "y ~ poly(days(t), 1)"
    assert bench.document.current_fit.coefficients[1].value == pytest.approx(np.polyfit(HOURS / 24, LOG["y"], 1)[0])


@pytest.mark.parametrize(
    ("formula", "table"), [("spline(days(t), knots=[1.5])", "knots"), ("rbf(days(t), centers=[1.5], width=1)", "peaks")]
)
def test_positions_along_time_are_dates(bench, formula, table):
    editor = bench.open(f"y ~ {formula}", **LOG)
    table = getattr(editor, table)
    assert table.cells.index(0, 0).data() in ("2025-03-04 06:00", "03-04 06:00")
    for typed, days in (("2025-03-05 00:00", 2.25), ("2025-03-04", 1.25), ("0,5", 0.5)):
        bench.enter_cell(table, 0, 0, typed)
        assert column(table, 0) == [days]
    bench.enter_cell(table, 0, 0, "2025-02-30 10:00")
    assert "2025-02-30" in editor.message_for(table).text()
    assert column(table, 0) == [0.5]


def test_a_point_is_pinned_at_a_date(bench):
    bench.open("y ~ t", **LOG)
    form = bench.section("Constraints")
    bench.enter(form.new_point, "2025-03-02 20:00:30, 7")
    assert bench.document.current_fit.options.through == ((7230, 7),)
    assert column(form.points, 0) == ["2025-03-02 20:00:30, 7"]
