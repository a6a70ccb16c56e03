import numpy as np
import pytest

from curvefit_gui.data.sentinels import find_sentinels


@pytest.mark.parametrize(
    "readings, codes",
    [
        ([2.1, 84.7, np.nan], [-9999]),
        ([315, 407], [-99.99]),
        ([315, 407], [float(np.float32(-99.99))]),
        ([0, 4095], [-9999, 99999]),
        ([-3, 5], [9.9e37, -9.9e37, 9.91e37]),
        ([20, 25], [999.9, 1e30]),
        ([1, 2, 5000], []),
        ([1, 2, -9998], []),
        ([99.90, 99.91, 99.99], []),
        ([999, 1012, 1013], []),
        ([-9999, -5000, 8000], []),
        ([1, 2, 99], []),
        ([2e29, 8e29, 2e30], []),
        ([2e30, 3e30], []),
        ([-9999, -9999], []),
    ],
)
def test_only_codes_that_stand_alone_are_found(readings, codes):
    values = np.array(readings + codes, float)
    found = find_sentinels(values)
    assert ([] if found is None else list(values[found])) == codes
