import subprocess
import sys

import pytest

import curvefit_gui as cf
from curvefit_gui import progress
from curvefit_gui.export import FORMATS, export
from tests.export.fits import fitted, unsound_fit


def test_the_suffix_picks_the_format_in_any_case(tmp_path):
    fitted("y ~ 0 + x").export(tmp_path / "OUT.CSV")
    assert (tmp_path / "OUT.CSV").read_text("utf-8-sig").startswith("term,basis,value,std_error,low,high")


@pytest.mark.parametrize(
    ("name", "options", "named"),
    [
        ("out.doc", {}, r"\.xlsx"),
        ("out.py", {"format": "lookup"}, "python"),
        ("out.csv", {"seperator": ";"}, '"separator"'),
        ("out.csv", {"separator": ",", "decimal": ","}, "semicolons"),
        ("out.c", {"precision": "half"}, "float"),
        ("out.c", {"format": "lookup", "max_error": -1}, "above 0"),
        ("out.png", {"dpi": 1e6}, "1,200"),
        ("out.png", {"band": "wide"}, "prediction"),
        ("missing/out.csv", {}, "Cannot write"),
    ],
)
def test_a_bad_request_is_named_and_writes_nothing(name, options, named, tmp_path):
    with pytest.raises(cf.Error, match=named):
        fitted("y ~ 0 + x").export(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_no_input_is_replaced(tmp_path):
    source, other = tmp_path / "data.csv", tmp_path / "other.csv"
    for path in (source, other):
        path.write_text("x,y\n1,2\n2,3\n3,5\n")
    fit = cf.fit(source, "y ~ x")
    for path in (source, other):
        with pytest.raises(cf.Error, match="input"):
            export(fit, path, inputs=[other])
        assert path.read_text().startswith("x,y")


@pytest.mark.parametrize(("name", "kind"), [("out.csv", "rows"), ("out.xlsx", None), ("out.png", None)])
def test_a_cancelled_export_leaves_the_old_file(name, kind, tmp_path):
    def cancel(activity, fraction):
        raise progress.Cancelled

    (tmp_path / name).write_text("old")
    fit = fitted("y ~ 0 + x")
    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        export(fit, tmp_path / name, kind)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    "chosen",
    [each for each in FORMATS if each.suffix in (".csv", ".py", ".c", ".svg", ".html")],
    ids=lambda each: each.label,
)
def test_an_unsound_fit_says_so(chosen, tmp_path):
    path = tmp_path / f"out{chosen.suffix}"
    export(unsound_fit(), path, chosen.name)
    assert "did not converge" in path.read_text("utf-8")


def test_listing_the_formats_loads_no_slow_library():
    code = "import sys, curvefit_gui.export; sys.exit(bool({'numpy', 'polars', 'jinja2'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
