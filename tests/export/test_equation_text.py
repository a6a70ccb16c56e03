import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui.export.equation_text import equation_text
from curvefit_gui.export.languages import ExcelSpeller
from curvefit_gui.export.latex import LatexSpeller
from curvefit_gui.expression import evaluate, parse
from tests.export.fits import DATA, FORMULAS, fitted, input_values, unsound_fit


@pytest.mark.parametrize("formula", [each for each in FORMULAS if "n=60" not in each])
def test_the_plain_equation_gives_the_curve(formula):
    fit = fitted(formula)
    left, right = equation_text(fit).splitlines()[0].split(" = ", 1)
    values = dict(zip(fit.model.inputs, input_values(fit), strict=True))
    assert left == "y"
    assert_allclose(evaluate(parse(right), values), fit.predict(DATA), rtol=1e-9)


def test_the_equation_has_the_table_s_coefficients():
    fit = cf.fit(DATA, "y ~ poly(x, 2)")
    constant, slope, bend = (row.value for row in fit.coefficients)
    assert equation_text(fit) == f"y = {constant} - {-slope}*x + {bend}*x^2"


def test_excel_does_not_square_the_minus_sign():
    assert ExcelSpeller({"x": "A2"})(parse("exp(-x^2)")) == "EXP(-(A2^2))"


def test_too_long_a_formula_points_to_the_workbook():
    with pytest.raises(cf.Error, match="workbook"):
        equation_text(fitted("y ~ spline(x, n=60, degree=5)"), "excel")


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("a*exp(-x/tau)", r"a\,\exp\left(\frac{-x}{\tau}\right)"),
        ("(x/2)^2*1e-07", r"\left(\frac{x}{2}\right)^{2}\,\left(1 \times 10^{-7}\right)"),
        ("x - (a - b)", r"x - \left(a - b\right)"),
        ("(x >= 2)*3", r"\left[x \ge 2\right] \cdot 3"),
        (r"`\input{a}_%`", r"\text{\textbackslash{}input\{a\}\_\%}"),
    ],
)
def test_latex(text, latex):
    assert LatexSpeller()(parse(text)) == latex


@pytest.mark.parametrize("style", ["plain", "excel", "latex"])
def test_origins_and_warnings_go_with_the_equation(style):
    assert "did not converge" in equation_text(unsound_fit(), style)
    assert f"seconds since {DATA['t'].min()}" in equation_text(fitted("y ~ days(t)"), style)


def test_a_far_off_centre_keeps_its_digits_in_excel():
    assert ExcelSpeller({"x": "A2"})(parse("x - 1700000000.0078125")) == "A2 - 1700000000 - 0.0078125"
