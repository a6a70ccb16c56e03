from dataclasses import replace

import pytest

from curvefit_gui import Error
from curvefit_gui.model import parse_formula


@pytest.mark.parametrize(
    "text",
    [
        "y ~ 1",
        "y ~ 0 + x + -z + (a - b) + (a > 1) + a*b",
        "force ~ poly(strain, 3)",
        "1/(`T probe` + 273.15) ~ poly(log(R), powers=[-1, 0.5, 3])",
        'y ~ spline(x, knots=[0.4, -0.2], degree=2, ends="natural", smooth="auto", free=True, lock=[2])',
        "y ~ spline(x, n=8, smooth=1e-05) + spline(z, knots=[])",
        'y ~ rbf(x, centers=[1, 2], width=[0.1, 0.2], shape="lorentzian", free=True, lock=[1], lock_width=[2])',
        "y ~ rbf(x, n=5) + fourier(hours(t), period=24, harmonics=3) + fourier(x, harmonics=1, free=True)",
        "counts = a*exp(-t/tau) + c",
        "y ~ x + equation(a*exp(-t/tau) + c, a=-1, tau=between(0, inf, start=3), c=fixed(0))",
    ],
)
def test_a_formula_is_written_as_it_was_read(text):
    assert parse_formula(text).text == text


def test_spellings_that_users_type_mean_the_same():
    typed = "y~1+RBF(x,Centres=[1/2,],WIDTH=2,free=false)+Poly(x,degree=2)"
    assert parse_formula(typed).text == "y ~ rbf(x, centers=[0.5], width=2) + poly(x, 2)"


def test_a_term_that_is_off_is_kept_but_not_written():
    model = parse_formula("y ~ x + poly(z, 2)")
    model = model.with_term(0, replace(model.terms[0], enabled=False))
    assert (model.text, model.inputs, model.positions, len(model.terms)) == ("y ~ poly(z, 2)", ("z",), (1,), 2)


def test_names_that_are_not_columns_become_parameters():
    (equation,) = parse_formula("y ~ 0 + equation(a*exp(-t/tau) + c, c=1)").bind(["t", "y", "c"]).terms
    assert ([each.name for each in equation.parameters], equation.inputs) == (["a", "tau", "c"], ("t",))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("y", "~"),
        ("y ~ x ~ z", "~"),
        ("y ~ x - 1", "0 +"),
        ("y ~ x +", "missing"),
        ("y ~ 2", "no column"),
        ("y + z ~ x", "one column"),
        ("abs(y) ~ x", "solved"),
        ("y ~ splin(x, n=3)", "spline"),
        ("y ~ 2*poly(x, 2)", "term of its own"),
        ("y = poly(x, 2)", "~"),
        ("y ~ poly(x)", "degree"),
        ("y ~ poly(x, 2.5)", "whole"),
        ("y ~ poly(x, 1e9)", "limit"),
        ("y ~ poly(3, x)", "column"),
        ("y ~ spline(x, knot=[1])", "knots"),
        ("y ~ spline(x, n=3, n=4)", "twice"),
        ("y ~ spline(x, 3)", "Name it"),
        ("y ~ spline(x, n=3, degree=6)", "1 to 5"),
        ("y ~ spline(x, n=1e12)", "limit"),
        ("y ~ spline(x, n=1500) + spline(z, n=1500)", "limit"),
        ("y ~ spline(x, knots=[z])", "finite number"),
        ("y ~ spline(x, knots=[1], lock=[2])", "lock"),
        ("y ~ rbf(x, n=3, width=[1, 2])", "width"),
        ("y ~ fourier(x, harmonics=2)", "period"),
        ("y ~ equation(a*x, b=1)", '"b"'),
        ("y ~ equation(a*x, a=between(1, 2, start=3))", "outside"),
    ],
)
def test_a_bad_formula_is_named(text, named):
    with pytest.raises(Error) as caught:
        parse_formula(text)
    assert named in str(caught.value)
