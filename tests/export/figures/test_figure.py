import io

import numpy as np
import pytest
from matplotlib.image import imread
from numpy.testing import assert_allclose, assert_array_equal

import curvefit_gui as cf
from curvefit_gui.export import ExportOptions
from curvefit_gui.export.figures import drawing
from curvefit_gui.export.figures.drawing import paper_figure
from curvefit_gui.export.figures.fit_plot import FitPlot
from curvefit_gui.project.view import View
from tests.export.fits import DATA, X, fitted, named_fit


def drawn(fit, **options):
    """The plot, and what its legend names."""
    with paper_figure(140, 100) as figure:
        plot = FitPlot(fit, ExportOptions(**options), figure)
        plot.draw()
        figure.savefig(io.BytesIO(), format="svg")
    return plot, {label: handle for handle, label in plot.legend}


def test_the_figure_follows_the_view():
    fit, other = cf.fit(DATA, "y ~ poly(x, 3)", where="x < 8"), fitted("y ~ x")
    view = View(
        "x", band="prediction", contributions=True, residuals=False, log_x=True, x_range=(2, 9), reference="x/2"
    )
    plot, shown = drawn(fit, view=view, overlays=(("_line", other),))
    constant = f"Constant {fit.coefficients[0].value:.4g}, not drawn"
    assert list(shown) == ["Data", "Left out", "Fit", "95% prediction band", "x/2", "_line", constant, "poly(x, 3)"]
    assert (list(plot.panels), plot.main.get_xscale(), plot.main.get_xlim()) == (
        ["main", "contributions"],
        "log",
        (2, 9),
    )
    assert_array_equal(shown["Left out"].get_xdata(), X[X >= 8])
    for label, source in (("Fit", fit), ("_line", other)):
        assert_allclose(shown[label].get_ydata(), source.predict(shown[label].get_xdata()))
    parts = sum(line.get_ydata() for line in plot.panels["contributions"].lines)
    assert_allclose(parts + fit.coefficients[0].value, shown["Fit"].get_ydata())


@pytest.mark.parametrize(
    ("formula", "label"), [("y ~ 1", "Predicted"), ("y ~ x + z", "Perfect prediction"), ("y ~ days(t)", "Fit")]
)
def test_any_number_of_inputs_can_be_drawn(formula, label):
    assert label in drawn(fitted(formula))[1]


def test_peaks_are_drawn_over_one_baseline():
    fit = fitted("y ~ poly(x, 3) + rbf(x, centers=[2, 8], width=1)")
    plot, shown = drawn(fit, view=View("x", contributions=True), x_label="Energy ($)")
    x, baseline = shown["Baseline"].get_data()
    assert_allclose(baseline, np.polyval([row.value for row in fit.coefficients[3::-1]], x))
    assert len(plot.panels["contributions"].lines) == 3
    assert plot.panels["residuals"].get_xlabel() == "Energy ($)"


def test_a_dollar_sign_is_no_mathematics():
    plot, _ = drawn(named_fit("$a^{$"), overlays=(("$\\broken$", named_fit("$a^{$")),))
    assert plot.panels["residuals"].get_xlabel() == "$a^{$"


def test_many_points_make_a_small_file_that_keeps_an_outlier(tmp_path):
    x = np.linspace(0, 1, 100_000)
    fit = cf.fit({"x": x, "y": np.where(np.arange(len(x)) == 777, 9, x)}, "y ~ x", intervals="analytic")
    opacity = drawn(fit)[0].main.images[0].get_array()[..., 3]
    assert np.count_nonzero(opacity[len(opacity) // 2 :]) == 1
    fit.export(tmp_path / "out.pdf")
    assert (tmp_path / "out.pdf").stat().st_size < 200_000


def test_the_size_is_as_asked(tmp_path):
    fitted("y ~ x").export(tmp_path / "out.png", width=127, height=76.2, dpi=100)
    assert imread(tmp_path / "out.png").shape[:2] == (300, 500)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["figure.png", "figure.svg", "figure.pdf", "report.html"])
def test_characters_that_no_font_has_are_mentioned_once(monkeypatch, tmp_path, name):
    monkeypatch.setattr(drawing, "_fonts", lambda: ["DejaVu Sans"])
    assert named_fit("温度").export(tmp_path / name).count("fonts lack them") == 1


def test_characters_that_a_font_has_need_no_remark(tmp_path):
    assert named_fit("Δθ сила").export(tmp_path / "figure.png") is None
