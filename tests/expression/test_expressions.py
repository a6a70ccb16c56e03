import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from curvefit_gui import Error
from curvefit_gui.expression import (
    FUNCTIONS,
    Binary,
    Call,
    Name,
    Number,
    Unary,
    derivative,
    evaluate,
    invert,
    names,
    parse,
    spell,
)
from curvefit_gui.expression.spelling import rename_in_text

LEAVES = st.builds(Name, st.text(min_size=1, max_size=6)) | st.builds(Number, st.floats(-1e300, 1e300))
OPERATORS = st.sampled_from(["+", "-", "*", "/", "^", "<", ">=", "==", "and", "or"])
TREES = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds(Binary, OPERATORS, inner, inner)
        | inner.map(lambda tree: -tree)
        | st.builds(Unary, st.just("not"), inner)
        | st.builds(Call, st.just("max"), st.tuples(inner, inner))
    ),
    max_leaves=8,
)


@given(TREES)
def test_spelling_reads_back_as_the_same_tree(tree):
    assert parse(spell(tree)) == tree


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", 0.5),
        ("8/4/2", 1),
        ("1 - 2 - 3", -4),
        ("007 + .5e1", 12),
        ("1 < 2 < 2", 0),
        ("(1 < 2) + (2 <= 2)", 2),
        ("not 0 and 3 or 0", 1),
        ("MAX(1, 5, 2)", 5),
        ("ln(exp(2)) × 3 − 1", 5),
        ("cos(pi)", -1),
        ("1/0", math.inf),
    ],
)
def test_arithmetic(text, expected):
    assert evaluate(parse(text), {}) == pytest.approx(expected)


def test_names_are_kept_as_typed():
    assert names(parse("yield*lambda + µ + `T probe` + `a``b` + `pi`")) == (
        "yield",
        "lambda",
        "µ",
        "T probe",
        "a`b",
        "pi",
    )


def test_a_missing_value_decides_nothing():
    values = {"a": np.array([np.nan, np.nan, 1.0]), "b": np.array([1.0, 0.0, 0.0])}
    assert_array_equal(evaluate(parse("a > 0 or b"), values), [1, np.nan, 1])
    assert_array_equal(evaluate(parse("a > 0 and b"), values), [np.nan, 0, 0])
    assert_array_equal(evaluate(parse("not a"), values), [np.nan, np.nan, 0])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("x.real", "real"),
        ("__import__('os')", "__import__"),
        ("x[0]", "operator"),
        ("2x", "2 x"),
        ("sinn(x)", "sin"),
        ("sin(x, 2)", "1 value"),
        ("(x", "never closed"),
        ("x)", "no opening"),
        ("x +", "complete"),
        ("x = 1", "=="),
        ("0,5", "point"),
        ("`x", "backtick"),
        ("1e999", "too large"),
        ("", "missing"),
        ("(" * 500 + "x" + ")" * 500, "nesting"),
        ("-" * 5000 + "x", "nesting"),
        ("+".join(["x"] * 20_000), "nesting"),
        ("x" * 200_000, "characters"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_text_is_named(text, named):
    with pytest.raises(Error) as caught:
        parse(text)
    assert named in str(caught.value)


@given(st.text("xy12.+-*/^()[],<>=` e~", max_size=14))
def test_any_text_parses_or_is_refused_politely(text):
    try:
        tree = parse(text)
    except Error:
        return
    assert parse(spell(tree)) == tree


@pytest.mark.parametrize(
    "text",
    [f"{name}(x/3)" for name, function in FUNCTIONS.items() if function.arity == 1]
    + ["x^x", "2^x/(1 + x)", "max(x, 1)*min(x^2, 2)", "(x > 1)*x"],
)
def test_derivatives_match_differences(text):
    tree, x = parse(text), np.array([0.4, 1.2, 2.5])
    difference = (evaluate(tree, {"x": x + 1e-6}) - evaluate(tree, {"x": x - 1e-6})) / 2e-6
    assert_allclose(evaluate(derivative(tree, "x"), {"x": x}), difference, rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize(
    "text",
    [f"{name}(y)" for name, function in FUNCTIONS.items() if function.inverse]
    + ["1/(y + 273.15)", "3 - 2*y", "(y - 1)^3", "2^-y", "y^2/4"],
)
def test_inverses_undo(text):
    tree, y = parse(text), np.array([0.1, 0.5, 0.9])
    assert_allclose(evaluate(invert(tree, "y", Name("v")), {"v": evaluate(tree, {"y": y})}), y, rtol=1e-10)


@pytest.mark.parametrize("text", ["y + y^2", "abs(y)", "y > 1"])
def test_what_cannot_be_undone_has_no_inverse(text):
    assert invert(parse(text), "y", Name("v")) is None


def test_renaming_leaves_functions_and_numbers_alone():
    assert (
        rename_in_text("exp(exp) + 1e3*e3 + `a b`", {"exp": "run 1", "e3": "z", "a b": "c"})
        == "exp(`run 1`) + 1e3*z + c"
    )
