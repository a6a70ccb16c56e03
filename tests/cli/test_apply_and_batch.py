import csv
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui.cli import console
from tests.batches.sensors import X, reading


def written(name="out.csv"):
    rows = list(csv.DictReader(Path(name).read_text(encoding="utf-8-sig").splitlines()))
    return {header: [row[header] for row in rows] for header in rows[0]}


def numbers(cells):
    return [float(cell or "nan") for cell in cells]


def test_apply_keeps_every_row_and_flags_extrapolation(curvefit):
    curvefit("fit s4.csv 'y ~ u' --derive u=x/2 --derive unused=y^2 --where 'x < 9' -o a.curvefit")
    Path("new.csv").write_text("x,fit,note\n1,5,=1+1\n,6,b\n12,7,c\n")
    result = curvefit("apply a.curvefit new.csv -o out.csv --band prediction --level 0.9")
    out, line = written(), np.polyfit(X[X < 9], reading(4)[X < 9], 1)
    assert_allclose(numbers(out["fit"]), np.polyval(line, [1, np.nan, 12]))
    assert_allclose(float(out["fit_high"][0]), cf.load("a.curvefit").band([0.5], "prediction", 0.9)[1])
    assert (out["outside_range"], out["note"][0], numbers(out["fit_2"])) == (["0", "0", "1"], "'=1+1", [5, 6, 7])
    assert "1 row is outside" in result.err
    assert "1 row is without a result" in result.err


def test_apply_keeps_the_time_origin_in_both_directions(curvefit):
    Path("log.csv").write_text("t,y\n" + "".join(f"2024-05-01 {h:02}:00,{2 * (h - 3)}\n" for h in range(3, 20)))
    Path("new.csv").write_text("t,y\n2024-05-01 10:30,15\n2024-05-01 12:00,18\n")
    curvefit("fit log.csv 'y ~ h' --derive 'h=hours(t)' -o derived.curvefit")
    curvefit("apply derived.curvefit new.csv -o out.csv")
    assert_allclose(numbers(written()["fit"]), [15, 18])
    curvefit("fit log.csv 'y ~ t' -o a.curvefit")
    curvefit("apply a.curvefit new.csv --inverse -o out.csv")
    assert written()["fit"] == ["2024-05-01 10:30:00", "2024-05-01 12:00:00"]


def test_the_inverse_does_not_guess_between_solutions(curvefit):
    cf.fit({"x": X, "y": (X - 3) ** 2}, "y ~ poly(x, 2)").export("a.curvefit")
    Path("new.csv").write_text("y\n25\n4\n-1\n")
    result = curvefit("apply a.curvefit new.csv --inverse -o out.csv")
    out = written()
    assert_allclose(numbers(out["fit"]), [8, np.nan, np.nan])
    assert_allclose([float(out[f"solution_{number}"][1]) for number in (1, 2)], [1, 5])
    assert (out["solutions"], out["outside_range"]) == (["1", "2", "0"], ["0", "0", "1"])
    assert "ambiguous" in result.err


def test_apply_refuses_other_units_a_missing_column_and_its_own_input(curvefit):
    curvefit("fit s1.csv 'y ~ x' -o a.curvefit")
    Path("cm.csv").write_text("x (cm),z\n1,1\n2,2\n")
    assert "is in cm here" in curvefit("apply a.curvefit cm.csv -o out.csv").err
    assert 'no column "y"' in curvefit("apply a.curvefit cm.csv --inverse -o out.csv").err
    assert "input" in curvefit("apply a.curvefit s3.csv -o s3.csv").err
    assert not Path("out.csv").exists()
    assert curvefit("apply a.curvefit cm.csv --unit x=mm -o out.csv").status == 0


def test_apply_reads_like_files_and_plain_lists(curvefit):
    curvefit("fit s1.csv 'y ~ gap' --name x=gap -o a.curvefit")
    Path("plain.csv").write_text("gap\n1\n2\n")
    for name, rows in (("s3.csv", 40), ("plain.csv", 2)):
        assert curvefit(f"apply a.curvefit {name} -o out.csv").status == 0
        assert len(written()["fit"]) == rows


def test_the_status_of_a_batch(curvefit):
    assert curvefit("batch 'y ~ x' 's[13].csv'").status == 0
    assert curvefit("batch 'y ~ x' 's[13].csv' --tolerance 0.05").status == 1
    result = curvefit("batch 'y ~ x' . -o out.csv")
    assert result.status == 1
    assert "s2.csv: " in result.err
    assert_allclose(numbers(written()["x"]), [1, np.nan, 3, 4, 10], atol=0.02)


def test_progress_goes_to_standard_error_unless_quiet(curvefit, monkeypatch):
    monkeypatch.setattr(console, "QUIET_SECONDS", 0)
    result = curvefit("batch 'y ~ x' s1.csv s3.csv")
    assert "Fitting 2 of 2: 50%" in result.err
    assert "Fitting" not in result.out
    assert curvefit("batch 'y ~ x' s1.csv s3.csv -q").err == ""


def test_apply_keeps_import_settings_for_files_like_the_calibration(curvefit):
    Path("de.csv").write_text("x;y\n" + "".join(f"{x},250;{2 * x},500\n" for x in range(1, 9)))
    Path("list.csv").write_text("x\n1.250\n2.125\n")
    curvefit("fit de.csv 'y ~ x' --decimal comma -o a.curvefit")
    curvefit("apply a.curvefit list.csv -o out.csv")
    assert_allclose(numbers(written()["fit"]), [2.5, 4.25])
    assert "import settings: decimal" in curvefit("apply a.curvefit de.csv -o out.csv").err
    assert_allclose(numbers(written()["fit"]), 2 * np.arange(1, 9) + 0.5)


def test_apply_copies_whole_numbers_digit_for_digit(curvefit):
    curvefit("fit s1.csv 'y ~ x' -o a.curvefit")
    Path("new.csv").write_text("id,ns,x,big\n7,1714521600123456789,1.5,1e30\n-8,1714521600123456790,2,2e30\n")
    curvefit("apply a.curvefit new.csv -o out.csv")
    out = written()
    assert (out["id"], out["ns"]) == (["7", "-8"], ["1714521600123456789", "1714521600123456790"])
    assert numbers(out["big"]) == [1e30, 2e30]


def test_a_batch_does_not_replace_the_data_of_its_project(curvefit):
    curvefit("fit s1.csv 'y ~ x' -o a.curvefit")
    before = Path("s1.csv").read_bytes()
    assert "input" in curvefit("batch a.curvefit s3.csv -o s1.csv").err
    with pytest.raises(cf.Error, match="input"):
        cf.batch("s3.csv", "a.curvefit").export("s1.csv")
    assert Path("s1.csv").read_bytes() == before
