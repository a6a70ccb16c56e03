import numpy as np
import pytest

import curvefit_gui as cf
from curvefit_gui.data.table import Column, Table
from curvefit_gui.fitting.units import coefficient_units, quantity_label

X, V, BARE, NOISE = np.random.default_rng(0).uniform(1, 9, (4, 60))
TABLE = Table(
    (
        Column("x", X, "mm"),
        Column("v", V, "m/s"),
        Column("bare", BARE),
        Column("t", np.datetime64("2024-03-01T12:00:00") + (86400 * X).astype("m8[s]")),
        Column("y", X + NOISE, "°C"),
    )
)


@pytest.mark.parametrize(
    ("formula", "units"),
    [
        ("y ~ spline(x, knots=[4], degree=2)", ["°C", "°C/mm", "°C/mm²", "°C/mm²"]),
        ("y ~ 0 + days(t) + fourier(days(t), period=1, harmonics=1)", ["°C/day", "°C", "°C"]),
        ("y ~ 0 + t + v + x*v + v^2", ["°C/s", "°C/(m/s)", "°C/(mm·(m/s))", "°C/(m/s)²"]),
        ("y ~ 0 + bare + x/1000 + sqrt(x) + (x + v) + days(v)", [None] * 5),
        ("log(y) ~ x", [None, None]),
        ("y = a*x^b", [None, None]),
    ],
)
def test_a_coefficient_has_a_unit_only_where_the_columns_settle_it(formula, units):
    assert coefficient_units(cf.fit(TABLE, formula)) == units


def test_a_peak_in_days_is_measured_in_days_in_the_report_too(tmp_path):
    fit = cf.fit(TABLE, "y ~ rbf(days(t), centers=[4], width=1)")
    labels = ["peak 1 centre (day)", "peak 1 height (°C)", "peak 1 FWHM (day)", "peak 1 area (°C·day)"]
    assert [quantity_label(fit, row) for row in fit.quantities] == labels
    fit.export(tmp_path / "report.html")
    assert labels[-1] in (tmp_path / "report.html").read_text(encoding="utf-8")
