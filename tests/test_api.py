import numpy as np
import pytest
from numpy.testing import assert_array_equal

import curvefit_gui as cf


@pytest.mark.parametrize(
    "options",
    [{}, {"weights": "w"}, {"sigma": "w/10"}, {"where": "w > 4"}, {"split_by": "run", "test_fraction": 0.3}],
)
@pytest.mark.parametrize("filtered_first", [False, True])
def test_a_fit_and_its_project_outlive_the_callers_arrays(tmp_path, options, filtered_first):
    random = np.random.default_rng(0)
    columns = {name: random.uniform(1, 9, 60) for name in ("x", "y", "w", "other")} | {"run": np.arange(60.0) // 5}
    data = cf.fit(columns, "other ~ x", where="x > 2").table if filtered_first else columns
    expected, fit = (cf.fit(data, "y ~ x", **options) for _ in range(2))
    band = expected.band([2, 5])
    for values in columns.values():
        random.shuffle(values)
    fit.export(tmp_path / "a.curvefit")
    assert_array_equal(fit.band([2, 5]), band)
    assert_array_equal(cf.load(tmp_path / "a.curvefit").band([2, 5]), band)
