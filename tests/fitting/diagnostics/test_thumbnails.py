import numpy as np
import pytest

import curvefit_gui as cf
from curvefit_gui.fitting.diagnostics.thumbnails import thumbnails
from tests.fitting.diagnostics.simulated import line


def test_thumbnails_follow_the_included_rows():
    data = line(20_000) | {"label": np.full(20_000, "a"), "empty": np.full(20_000, np.nan)}
    found = thumbnails(cf.fit(data, "y ~ x", where="z < 5").table, "y")
    kept = data["z"] < 5
    assert [plot.name for plot in found] == ["x", "z", "w", "empty"]
    assert found[0].correlation == pytest.approx(np.corrcoef(data["x"][kept], data["y"][kept])[0, 1])
    assert found[1].x.max() == data["z"][kept].max()
    assert [len(plot.x) > 0 for plot in found] == [True, True, True, False]
    assert len(found[0].x) < 1300
