"""What is drawn: traces of exact fits, and previews that must stay within a pixel of them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui.fitting.preview import Preview
from curvefit_gui.fitting.trace import TraceRequest, partial_residuals, trace
from curvefit_gui.model import parse_formula

RANDOM = np.random.default_rng(0)
X, Z = RANDOM.uniform(0, 1, (2, 60_000))
DATA = {
    "x": X,
    "z": Z + X,
    "w": 1 + X,
    "y": 3 + np.sin(8 * X) + Z**2 + 0.3 * np.sin(900 * X) + 0.1 * RANDOM.normal(size=len(X)),
}
GRID = np.linspace(0, 1, 300)
EVERYTHING = TraceRequest("x", ensemble=20, contributions=True)


@pytest.mark.parametrize(
    ("before", "after", "options"),
    [
        ("y ~ poly(x, 3)", "y ~ spline(x, knots=[0.4])", {}),
        ("y ~ spline(x, knots=[0.3, 0.6])", "y ~ spline(x, knots=[0.45, 0.6])", {"weights": "w", "ridge": 50}),
        ("log(y) ~ x + rbf(x, centers=[0.2], width=0.1)", "log(y) ~ x + rbf(x, centers=[0.25], width=0.05)", {}),
        (
            "y ~ poly(z, 2) + sin(900*x) + spline(x, n=3)",
            "y ~ poly(z, 2) + sin(900*x) + spline(x, knots=[0.2, 0.5])",
            {},
        ),
        ("y ~ spline(x, n=5)", "y ~ spline(x, knots=[0.2, 0.3, 0.5, 0.7, 0.8])", {"through": [(0, 3)]}),
    ],
)
def test_a_preview_is_within_a_pixel_of_the_exact_fit(before, after, options):
    shown = Preview(cf.fit(DATA, before, **options), "x").trace(parse_formula(after), GRID, EVERYTHING)
    exact = trace(cf.fit(DATA, after, **options), GRID, EVERYTHING)
    assert_allclose(shown.curve, exact.curve, atol=np.ptp(exact.curve) / 2000)
    assert shown.ensemble.shape == exact.ensemble.shape
    assert [part.label for part in shown.contributions] == [part.label for part in exact.contributions]


@pytest.mark.parametrize("kind", ["confidence", "prediction", "simultaneous"])
def test_the_band_does_not_jump_when_a_drag_begins(kind):
    fit, request = cf.fit(DATA, "y ~ spline(x, n=6)"), TraceRequest("x", kind)
    assert_allclose(Preview(fit, "x").trace(fit.model, GRID, request).band, trace(fit, GRID, request).band, atol=1e-4)


def test_a_zoomed_preview_follows_a_narrow_peak():
    data = {"x": X, "y": np.exp(-(((X - 0.5) / 4e-4) ** 2))}
    grid, after = np.linspace(0.498, 0.502, 200), "y ~ rbf(x, centers=[0.5001], width=0.0003)"
    preview = Preview(cf.fit(data, "y ~ rbf(x, centers=[0.5], width=0.001)"), "x", (0.498, 0.502))
    assert_allclose(
        preview.trace(parse_formula(after), grid, EVERYTHING).curve, cf.fit(data, after).predict(grid), atol=1e-3
    )


def test_a_change_that_bins_cannot_follow_gives_no_preview():
    assert Preview(cf.fit(DATA, "y ~ x"), "x").trace(parse_formula("y ~ x + z"), GRID, EVERYTHING) is None


@pytest.mark.parametrize("truncated_powers", [False, True])
def test_contributions_sum_to_the_curve(truncated_powers):
    fit = cf.fit(DATA, "y ~ spline(x, n=3) + rbf(x, n=2) + poly(z, 2) + x*z")
    shown = trace(fit, GRID, TraceRequest("x", contributions=True, truncated_powers=truncated_powers))
    assert_allclose(sum(part.values for part in shown.contributions), shown.curve, atol=1e-8)


def test_partial_residuals_scatter_about_the_trace_as_the_residuals_do():
    fit = cf.fit(DATA, "y ~ spline(x, n=3) + poly(z, 2)")
    curve = trace(fit, X, TraceRequest("x", band=None)).curve
    assert_allclose(partial_residuals(fit, "x", fit.rows) - curve, fit.residuals, atol=1e-10)
