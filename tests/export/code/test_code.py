import re
import runpy

import numpy as np
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui.export.code.single_precision import float_error
from curvefit_gui.expression import FUNCTIONS
from tests.export.fits import AWKWARD_NAMES, DATA, FORMULAS, X, compiled, fitted, input_values, named_fit


def functions(fit, folder):
    fit.export(folder / "curve.py")
    fit.export(folder / "curve.c")
    module = runpy.run_path(str(folder / "curve.py"), run_name="__main__")
    return module["predict"], compiled(folder / "curve.c", len(fit.model.inputs))


def test_the_formulas_use_every_function():
    assert FUNCTIONS.keys() - set(re.findall(r"\w+", " ".join(FORMULAS))) == {"minutes"}


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("formula", FORMULAS)
def test_python_and_c_give_the_curve(formula, tmp_path):
    fit = fitted(formula)
    for predict in functions(fit, tmp_path):
        assert_allclose(predict(*input_values(fit)), fit.predict(DATA), rtol=1e-9)
        assert not fit.model.inputs or np.isnan(predict(*[np.nan] * len(fit.model.inputs)))


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_no_name_becomes_code(name, tmp_path):
    fit = named_fit(name)
    for predict in functions(fit, tmp_path):
        assert_allclose(predict(X), fit.predict(X), rtol=1e-9)


def test_names_that_differ_only_in_symbols_stay_apart(tmp_path):
    fit = cf.fit({"a b": X, "a-b": DATA["z"], "y": DATA["y"]}, "y ~ `a b` + `a-b`")
    for predict in functions(fit, tmp_path):
        assert_allclose(predict(X, DATA["z"]), fit.predict(fit.table))


def test_python_takes_dates_and_both_state_the_origin(tmp_path):
    fit = fitted("y ~ days(t)")
    predict, _ = functions(fit, tmp_path)
    assert_allclose(predict(t=DATA["t"][:5]), fit.predict(DATA)[:5])
    assert all(
        f"seconds since {DATA['t'].min()}" in (tmp_path / name).read_text("utf-8") for name in ("curve.py", "curve.c")
    )


def test_the_test_values_in_c_are_right(tmp_path):
    _, predict = functions(fitted("y ~ poly(stamp, 5)"), tmp_path)
    x, y = np.array(re.findall(r"predict\((\S+)\) = (\S+)", (tmp_path / "curve.c").read_text("utf-8")), float).T
    assert_allclose(predict(x), y, rtol=1e-12)


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("formula", FORMULAS)
def test_the_stated_float_error_is_what_compiled_code_adds(formula, tmp_path):
    fit = fitted(formula)
    fit.export(tmp_path / "curve.c", precision="float")
    predict = compiled(tmp_path / "curve.c", len(fit.model.inputs), precision="float")
    added = np.abs(predict(*input_values(fit)) - fit.predict(DATA)).max()
    assert added / 2 <= float_error(fit) <= 100 * added


def test_float_is_refused_where_it_overflows(tmp_path):
    fit = cf.fit({"x": X, "y": 1e60 * DATA["y"]}, "y ~ x")
    with pytest.raises(cf.Error, match="double"):
        fit.export(tmp_path / "curve.c", precision="float")
