"""Choosing the rows that are kept out of a fit to test it."""

import numpy as np

from curvefit_gui.arrays import Indices, Mask
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.fitting.options import FitOptions

TEST_BLOCKS = 5


def choose_test_rows(table: Table, index: Indices | None, size: int, options: FitOptions) -> Mask:
    """A mask over the `size` usable rows, which are at `index` in the table."""
    if size < 2:
        raise Error("A train/test split needs at least two rows.", "test_fraction")
    random = np.random.default_rng(options.seed)
    wanted = min(max(round(options.test_fraction * size), 1), size - 1)
    testing = np.zeros(size, bool)
    if options.split == "random":
        testing[random.choice(size, wanted, replace=False, shuffle=False)] = True
    elif options.split == "last":
        testing[-wanted:] = True
    elif options.split == "blocks":
        # One run from each stretch of the file, so that the test covers all of it.
        count = min(TEST_BLOCKS, wanted)
        lengths, spare = (np.diff(np.arange(count + 1) * total // count) for total in (wanted, size - wanted))
        starts = np.cumsum(lengths + spare) - lengths - spare + (spare * random.uniform(0.2, 0.8, count)).astype(int)
        for start, length in zip(starts, lengths, strict=True):
            testing[start : start + length] = True
    else:
        testing = _whole_groups(table, index, wanted, str(options.split_by), random)
    return testing


def _whole_groups(table: Table, index: Indices | None, wanted: int, name: str, random: np.random.Generator) -> Mask:
    try:
        values = table[name] if index is None else table[name][index]
    except Error as error:
        raise Error(str(error), "split_by") from None
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        raise Error(f'"{name}" has only one value, so it cannot split the rows into groups.', "split_by")
    order = random.permutation(len(sizes))
    taken = 1 + np.argmin(np.abs(np.cumsum(sizes[order])[:-1] - wanted))
    return np.isin(group, order[:taken])
