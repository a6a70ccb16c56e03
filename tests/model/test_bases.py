import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import quad
from scipy.interpolate import BSpline

from curvefit_gui.model import parse_term
from curvefit_gui.model.points import Points, locate, spread_rows

X = np.linspace(1, 4, 61)
AT = Points({"x": X}, len(X))
BEYOND = Points({"x": np.linspace(0.2, 5, 97)}, 97)


def basis_of(text, constant=True):
    return parse_term(text).resolve(AT).basis(AT, constant)


def allowed_coefficients(basis):
    raw = np.random.default_rng(1).normal(size=basis.width)
    return raw if basis.reduction is None else basis.reduction @ (basis.reduction.T @ raw)


@pytest.mark.parametrize("degree", range(1, 6))
def test_b_splines_match_scipy_inside_and_beyond_the_data(degree):
    padded = np.r_[[1] * (degree + 1), 1.5, 1.6, 3, [4] * (degree + 1)]
    expected = BSpline.design_matrix(BEYOND.columns["x"], padded, degree, extrapolate=True).toarray()
    assert_allclose(
        basis_of(f"spline(x, knots=[3, 1.5, 1.6], degree={degree})").columns(BEYOND).T, expected, atol=1e-10
    )


@pytest.mark.parametrize("degree", [2, 3, 5])
def test_roughness_is_the_integral_of_the_squared_curvature(degree):
    basis = basis_of(f"spline(x, knots=[1.5, 3], degree={degree})")
    coefficients = allowed_coefficients(basis)
    curvature = BSpline(np.r_[[0] * (degree + 1), 1 / 6, 2 / 3, [1] * (degree + 1)], coefficients, degree).derivative(2)
    expected = quad(lambda u: curvature(u) ** 2, 0, 1, points=[1 / 6, 2 / 3])[0]
    assert np.sum((basis.roughness() @ coefficients) ** 2) == pytest.approx(expected)


@pytest.mark.parametrize("constant", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        "x",
        "poly(x, 6)",
        "poly(x, powers=[-1, 0.5, 3])",
        *(f'spline(x, n=3, degree={degree}, ends="{ends}")' for degree in range(1, 6) for ends in ("free", "natural")),
        "rbf(x, n=3)",
        'rbf(x, n=3, shape="lorentzian")',
        "fourier(x, period=1.7, harmonics=4)",
    ],
)
def test_every_spelling_is_the_same_curve(text, constant):
    basis = basis_of(text, constant)
    coefficients = allowed_coefficients(basis)
    expected = coefficients @ basis.columns(BEYOND)
    assert_allclose(basis.values(BEYOND, coefficients), expected, atol=1e-10)
    for spelling in basis.spellings():
        values = (spelling.matrix @ coefficients).astype(float)
        rebuilt = values[0] + values[1:] @ [BEYOND(each) for each in spelling.expressions]
        assert_allclose(rebuilt, expected, atol=1e-8)


def test_a_high_degree_is_exported_in_pieces_that_keep_its_digits():
    basis = basis_of("poly(x, 45)")
    coefficients = allowed_coefficients(basis)
    expected = np.polynomial.chebyshev.chebval((X - 2.5) / 1.5, [0, *coefficients])
    assert_allclose(basis.part(coefficients)(X), expected, atol=1e-10)


@pytest.mark.parametrize(
    "text",
    [
        "rbf(x, centers=[2, 3], width=[0.3, 0.5], free=True, lock=[2])",
        'rbf(x, centers=[2], width=0.3, shape="lorentzian", free=True)',
        "fourier(x, period=1.7, harmonics=2, free=True)",
    ],
)
def test_tangents_match_differences(text):
    basis = basis_of(text)
    coefficients, start = allowed_coefficients(basis), np.array([each.value for each in basis.term.free_parameters])

    def curve(values):
        return basis.term.with_free_values(values).basis(AT, True).values(AT, coefficients)

    expected = [(curve(start + step) - curve(start - step)) / 2e-6 for step in 1e-6 * np.eye(len(start))]
    assert_allclose(basis.tangents(AT, coefficients), expected, atol=1e-6)


@pytest.mark.parametrize("options", ["degree=1", "degree=3", 'ends="natural"', 'degree=5, ends="natural"'])
def test_a_knots_tangent_is_its_move_up_to_the_spline_itself(options):
    basis, moved = (basis_of(f"spline(x, knots=[{knot}, 3.01], {options}, free=True)") for knot in (2.02, 2.020001))
    coefficients = allowed_coefficients(basis)
    change = (
        basis.values(AT, coefficients) - moved.values(AT, moved.reduction @ moved.reduction.T @ coefficients)
    ) / 1e-6
    span = np.vstack([np.ones(len(X)), basis.reduction.T @ basis.columns(AT), basis.tangents(AT, coefficients)[0]]).T
    weights = np.linalg.lstsq(span, change)[0]
    assert_allclose(span @ weights, change, atol=1e-5)
    assert weights[-1] == pytest.approx(-1, abs=1e-3)


def test_quantile_knots_stay_distinct_on_repeated_values():
    x = np.r_[np.zeros(90), np.arange(1.0, 11)]
    assert parse_term("spline(x, n=4)").resolve(Points({"x": x}, 100)).knots == (2, 4, 6, 8)
    assert_allclose(parse_term("spline(x, n=3)").resolve(AT).knots, np.quantile(X, [0.25, 0.5, 0.75]))


@given(
    st.sampled_from([0, 30]).flatmap(lambda least: st.sets(st.floats(-1e6, 1e6), min_size=least, max_size=40)),
    st.integers(0, 99),
)
def test_locate_is_searchsorted(edges, seed):
    edges, random = np.sort(list(edges)), np.random.default_rng(seed)
    values = np.r_[
        edges, np.nextafter(edges, -np.inf), random.normal(size=25_000) * 10.0 ** random.integers(-3, 8, 25_000)
    ]
    assert_array_equal(locate(edges, values), np.searchsorted(edges, values, side="right"))


def test_a_sample_is_not_in_step_with_a_cycle():
    rows = spread_rows(80_000, 8000)
    assert np.all(np.diff(rows) > 0)
    assert np.bincount(rows % 10).min() > 700
