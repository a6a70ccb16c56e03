import pytest

from curvefit_gui.gui.designer.formula_line import TERM_EXAMPLES
from curvefit_gui.model import parse_term
from curvefit_gui.model.formula import TERM_READERS
from tests.gui.designer.bench import CONTROL, Key
from tests.gui.driving import wave


def probe_columns():
    data = wave()
    return {"x": data["x"], "T probe": data["x"] ** 2, "xs": data["x"] ** 3, "y": data["y"]}


def test_nothing_open_leaves_everything_disabled(bench):
    assert not bench.formula.field.isEnabled()
    assert not bench.designer.add_button.isEnabled()
    assert not any(action.isEnabled() for action in bench.designer.model_actions)


def test_text_and_widgets_mirror_each_other(bench):
    bench.open()
    bench.enter(bench.formula.field, "y~poly(x,2)+fourier(x,0.5,2)")
    assert bench.text == "y ~ poly(x, 2) + fourier(x, period=0.5, harmonics=2)"
    assert (bench.editor(0).degree.value(), bench.editor(1).period.text()) == (2, "0.5")
    bench.enter(bench.editor(1).harmonics, "3")
    assert bench.text.endswith("harmonics=3)")
    assert len(bench.document.fit.coefficients) == 9


def test_a_bad_formula_stays_beside_its_error_until_escape(bench):
    bench.open("y ~ x")
    bench.enter(bench.formula.field, "y ~ poly(z, 2)")
    bench.document.set_options("Level", level=0.9)
    bench.settle()
    assert (bench.text, bench.document.model.text) == ("y ~ poly(z, 2)", "y ~ x")
    assert 'no column "z"' in bench.formula.message.text()
    bench.press(Key.Key_Escape)
    assert bench.text == "y ~ x"
    assert not bench.formula.message.isVisible()


def test_a_failed_fit_is_explained_under_the_formula(bench):
    bench.open()
    bench.enter(bench.formula.field, "y ~ 0")
    assert "no terms" in bench.formula.message.text()
    bench.press(Key.Key_Z, modifier=CONTROL)
    assert bench.text == "y ~ poly(x, 3)"
    assert not bench.formula.message.isVisible()


def test_switched_off_terms_outlive_typing(bench):
    bench.open("y ~ x + sin(x) + cos(x)")
    bench.click(bench.designer.cards[1].header.switch)
    assert bench.text == "y ~ x + cos(x)"
    bench.enter(bench.formula.field, "y ~ poly(x, 2) + cos(x)")
    bench.click(bench.designer.cards[1].header.switch)
    assert bench.text == "y ~ poly(x, 2) + sin(x) + cos(x)"


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("y ~ T", "y ~ `T probe`"),
        ("y ~ prob", "y ~ `T probe`"),
        ("y ~ `T p", "y ~ `T probe`"),
        ("y ~ spl", "y ~ spline("),
    ],
)
def test_tab_completes_names(bench, typed, completed):
    bench.open("y ~ x", **probe_columns())
    bench.write(bench.formula.field, typed)
    bench.press(Key.Key_Tab)
    assert bench.text == completed
    assert bench.formula.field.hasFocus()


def test_enter_takes_a_completion_only_if_one_is_highlighted(bench):
    bench.open("y ~ poly(x, 2)", **probe_columns())
    bench.enter(bench.formula.field, "y ~ x")
    assert bench.document.model.text == "y ~ x"
    bench.write(bench.formula.field, "y ~ x")
    bench.press(Key.Key_Down, Key.Key_Down, Key.Key_Return)
    assert (bench.text, bench.document.model.text) == ("y ~ xs", "y ~ x")


def test_the_insert_button_lists_columns_terms_and_functions(bench):
    bench.open("y ~ x", **probe_columns())
    bench.write(bench.formula.field, "y ~ ")
    bench.click(bench.formula.insert)
    assert {"`T probe`", "rbf(", "log10("} <= {word.text for word in bench.formula.field.listed}
    assert not bench.formula.message.isVisible()


def test_every_term_has_examples_that_parse():
    assert TERM_EXAMPLES.keys() == TERM_READERS.keys()
    for name, examples in TERM_EXAMPLES.items():
        assert all(parse_term(example).text.startswith(name) for example in examples.split(" or "))
