from dataclasses import fields

import numpy as np
import pytest

from curvefit_gui.fitting.options import FitOptions
from tests.gui.designer.bench import Key, column
from tests.gui.driving import wave


def header(bench, title):
    return bench.designer.sections[title].header.text()


def test_every_option_has_a_place_for_its_errors(bench):
    placed = {option for section in bench.designer.sections.values() for option in section.form.option_controls}
    assert placed | {"tolerance"} == {field.name for field in fields(FitOptions)}


def test_sigma_and_weights_replace_each_other(bench):
    bench.open("y ~ x", **wave(), **{"std dev": np.full(200, 0.1)})
    form = bench.section("Weights and outliers")
    bench.pick_choice(form.sigma, "std dev")
    assert bench.document.options.sigma == "std dev"
    assert "reduced_chi_squared" in bench.document.fit.statistics
    bench.enter(form.weights, "1/x")
    bench.pick(form.robust, "Weigh less (Huber)")
    assert bench.document.options == FitOptions(weights="1/x", robust="huber")
    assert header(bench, "Weights and outliers").endswith(": weights, Huber")
    bench.pick_choice(form.weights, "equal")
    assert bench.document.options.weights is None


def test_an_error_unfolds_its_section_and_stays_out_of_the_formula_line(bench):
    bench.open()
    bench.document.set_options("σ", sigma="x - 0.5")
    bench.settle()
    form = bench.designer.sections["Weights and outliers"].form
    message = form.message_for(form.sigma)
    assert message.isVisible() and "above 0" in message.text()
    assert not bench.formula.message.isVisible()
    bench.enter(form.sigma, "")
    assert not message.isVisible()


def test_ridge_by_keys_number_and_automatically(bench):
    bench.open("y ~ poly(x, 8)")
    ridge = bench.section("Penalty").ridge
    ridge.slider.setFocus()
    bench.press(Key.Key_Right, Key.Key_PageUp, Key.Key_PageUp)
    assert (bench.document.options.ridge > 0, bench.steps) == (True, 1)
    bench.enter(ridge.number, "-1")
    assert "negative" in bench.designer.sections["Penalty"].form.message_for(ridge.number).text()
    bench.click(ridge.auto)
    assert float(ridge.number.text()) == pytest.approx(bench.document.fit.estimate.strengths["ridge"], rel=0.01)
    assert header(bench, "Penalty") == "Penalty: automatic ridge"


@pytest.mark.parametrize("typed", ["99", "99%", "0.99"])
def test_band_settings(bench, typed):
    bench.open()
    form = bench.section("Band")
    bench.pick(form.method, "Bootstrap")
    bench.enter(form.level, typed)
    bench.enter(form.replicates, "200")
    bench.enter(form.seed, "7")
    assert bench.document.fit.options == FitOptions(intervals="bootstrap", level=0.99, replicates=200, seed=7)
    assert form.level.text() == "99%"


def test_a_split_by_group_and_back(bench):
    bench.open("y ~ x", **wave(), sensor=[f"S{row % 5}" for row in range(200)])
    form = bench.section("Test split")
    bench.pick(form.split, "By group")
    assert (form.groups.value, len(bench.document.fit.test_rows)) == ("sensor", 40)
    bench.pick(form.split, "The last part")
    bench.enter(form.share, "30")
    assert list(bench.document.fit.test_rows.index) == list(range(140, 200))
    assert not form.groups.isVisible()


def test_shapes_exclude_their_opposites(bench):
    bench.open("y ~ spline(x, n=4)")
    form = bench.section("Constraints")
    bench.click(form.shapes["increasing"])
    bench.click(form.shapes["decreasing"])
    assert bench.document.options.shape == ("decreasing",)
    assert np.diff(bench.document.current_fit.predict(np.linspace(0.01, 0.99, 50))).max() < 1e-7


def test_points_and_holds(bench):
    bench.open()
    form = bench.section("Constraints")
    bench.enter(form.new_point, "(0.5, 1)")
    assert bench.document.fit.predict([0.5]) == pytest.approx([1])
    bench.pick(form.new_hold, "x^2")
    bench.keys("0")
    bench.press(Key.Key_Return)
    assert bench.document.current_fit.coefficients[2].value == pytest.approx(0, abs=1e-12)
    assert column(form.holds, 0) == ["x^2"]
    assert header(bench, "Constraints") == "Constraints: 1 point, 1 held"
    bench.enter(form.new_point, "0,5; 2")
    assert "cannot pass through" in form.message_for(form.points).text()
    bench.click_cell(form.points, 0, 1)
    bench.click_cell(form.holds, 0, 2)
    assert bench.document.current_fit.options == FitOptions(through=[(0.5, 2)])


def test_a_section_that_opens_below_the_edge_scrolls_into_view(bench):
    bench.open("y ~ spline(x, n=6) + rbf(x, n=3)")
    form = bench.section("Test split")
    bench.qtbot.waitUntil(lambda: not form.split.visibleRegion().isEmpty())


def test_the_tolerance_shows_while_its_section_is_folded(bench):
    bench.open()
    bench.click(bench.designer.suggest.header)
    bench.enter(bench.designer.suggest_box.tolerance, "0,05")
    assert bench.designer.suggest.header.text() == "Suggest and tolerance: ±0.05"


@pytest.mark.parametrize(
    ("others", "offered"),
    [
        (["sigma"], "sigma"),
        (["Std. dev."], "Std. dev."),
        (["err", "counts_err"], "counts_err"),
        (["t_err", "sigma_counts"], "sigma_counts"),
        (["t_err", "dt", "weight", "sensor"], None),
        (["sigma (MPa)"], None),
    ],
)
def test_only_a_column_named_as_the_error_of_the_target_is_offered_as_sigma(bench, others, offered):
    t, counts = wave().values()
    bench.open("counts ~ t", t=t, counts=counts, **dict.fromkeys(others, 0.1 + t))
    offer = bench.designer.sigma_offer
    assert (offer.isVisible(), bench.document.options.sigma) == (offered is not None, None)
    if offered:
        bench.click(offer.use)
        assert (offer.isVisible(), bench.document.current_fit.options.sigma) == (False, offered)
