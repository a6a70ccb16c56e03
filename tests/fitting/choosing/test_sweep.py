import numpy as np
import pytest

import curvefit_gui as cf
from curvefit_gui import progress
from curvefit_gui.fitting.choosing.sweep import settings, sweep
from curvefit_gui.fitting.fit import fit_model
from curvefit_gui.model import parse_formula


@pytest.fixture
def data():
    random = np.random.default_rng(1)
    x, z = random.uniform(-1, 1, (2, 150))
    noise = 0.05 * random.normal(size=150)
    return {"x": x, "z": z, "y": x**2 - z**2 + noise, "wave": np.sin(np.pi * x) + np.cos(3 * np.pi * x) + noise}


def test_all_degrees_move_together_and_match_refitting(data):
    found = sweep(cf.fit(data, "y ~ x + poly(z, 4)"), "degree", [1, 2, 3])
    assert found.simplest.model.text == "y ~ poly(x, 2) + poly(z, 2)"
    assert found.start_value is None
    for degree, score in enumerate(found.comparison.scores[1:], 2):
        matrix = np.column_stack([np.vander(data["x"], degree + 1), np.vander(data["z"], degree + 1)[:, :-1]])
        errors = [
            data["y"][row] - matrix[row] @ np.linalg.lstsq(np.delete(matrix, row, 0), np.delete(data["y"], row))[0]
            for row in range(150)
        ]
        assert score.validation == pytest.approx(np.sqrt(np.mean(np.square(errors))))


def test_settings_name_what_the_model_has():
    model = parse_formula("y ~ poly(a, 2) + poly(b, 2) + spline(c, n=3) + d + d^2")
    assert [(each.kind, each.terms) for each in settings(model)] == [
        ("degree", (0, 1)),
        ("degree", (0,)),
        ("degree", (1,)),
        ("knots", (2,)),
        ("smoothing", (2,)),
        ("ridge", ()),
    ]


def test_harmonics_are_counted(data):
    assert sweep(cf.fit(data, "wave ~ fourier(x, period=2)"), "harmonics").simplest.value == 3


@pytest.mark.parametrize(
    ("formula", "kind"),
    [
        ("wave ~ spline(x, knots=[0.1])", "knots"),
        ("wave ~ rbf(x, centers=[0], width=0.1)", "centres"),
        ("wave ~ spline(x, n=40)", "smoothing"),
        ("wave ~ rbf(x, n=40)", "ridge"),
    ],
)
def test_the_default_range_brackets_the_best(data, formula, kind):
    found = sweep(cf.fit(data, formula), kind)
    assert 0 < found.comparison.best < len(found.candidates) - 1
    assert found.comparison.scores[found.comparison.simplest].validation < 0.08


def test_a_candidate_refits_to_its_scores(data):
    fit = cf.fit(data, "wave ~ spline(x, n=3)", test_fraction=0.3, split="random")
    found = sweep(fit, "knots")
    adopted, score = (
        fit_model(fit.table, found.best.model, found.best.options),
        found.comparison.scores[found.comparison.best],
    )
    assert [score.training, score.validation, score.test] == pytest.approx(
        [adopted.statistics[key] for key in ("rmse", "loo_rmse", "test_rmse")]
    )


def test_holds_last_as_long_as_their_power(data):
    found = sweep(cf.fit(data, "y ~ poly(x, 3)", hold={"x^2": 0.5, "1": 0}), "degree", [1, 4])
    assert [dict(each.options.hold) for each in found.candidates] == [{"1": 0}, {"1": 0, "#1.2": 0.5}]


def test_a_model_that_cannot_be_fitted_leaves_a_gap(data):
    found = sweep(cf.fit(data, "y ~ poly(x, 3)", through=[(-1, 1), (0, 0), (1, 1)]), "degree", [1, 2, 3])
    assert np.isnan([score.training for score in found.comparison.scores]).tolist() == [True, False, False]


def test_few_rows_bound_the_range():
    few = {"x": np.arange(6.0), "y": np.array([0.1, 0.9, 2.1, 3.0, 3.9, 5.1])}
    assert [each.value for each in sweep(cf.fit(few, "y ~ x"), "degree").candidates] == [1, 2, 3]
    with pytest.raises(cf.Error, match="too few rows"):
        sweep(cf.fit({"x": [0, 1, 2], "y": [1, 2, 4]}, "y ~ x"), "degree")


def test_a_missing_setting_is_named(data):
    with pytest.raises(cf.Error, match=r"no knots to sweep\. It has: degree, ridge"):
        sweep(cf.fit(data, "y ~ x"), "knots")


def test_progress_rises_and_can_cancel(data):
    heard = []

    def listen(activity, fraction):
        heard.append(fraction)
        if fraction >= 0.5:
            raise progress.Cancelled

    fit = cf.fit(data, "y ~ x")
    with progress.listening(listen), pytest.raises(progress.Cancelled):
        sweep(fit, "degree")
    assert heard == sorted(heard)
    assert len(set(heard)) == 6
