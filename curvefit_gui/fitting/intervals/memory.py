"""Finding out whether neighbouring residuals share their errors, and if so which rows belong together."""

from dataclasses import dataclass

import numpy as np

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.expression import Name
from curvefit_gui.fitting.rows import SAMPLE_ROWS, Rows
from curvefit_gui.model.points import locate
from curvefit_gui.spans import SPAN_ROWS, map_spans

MAX_INPUTS_TESTED = 4


@dataclass(frozen=True, eq=False)
class Memory:
    along: str | None
    """The input along which errors are shared; None for the order of the rows."""
    inflation: float
    """τ: how many rows it takes to say as much as one independent row."""
    labels: Indices
    """Each row's block."""
    blocks: int
    by_set_point: bool
    """Whether each block is one repeated value of the input."""


def find_memory(rows: Rows, residuals: Floats, parameters: int) -> Memory | None:
    """The strongest memory in file order or along an input, if there is any.

    Rows are first pooled into units: set points of the input or, with many rows, a few thousand runs of neighbours.
    Memory then shows as unit sums that are too large or too small, or that follow one another.
    """
    size, power = len(rows), float(residuals @ residuals)
    count = unit_count(size, parameters)
    starts = np.arange(count + 1) * size // count
    sizes = np.diff(starts)
    found = []
    # Runs of shuffled rows each span the whole curve, so fitting it takes next to nothing from their sums.
    absorbed = min(parameters, 32) if size > count and _is_shuffled(rows) else parameters
    if verdict := _judge(np.add.reduceat(residuals, starts[:-1]), sizes, power, absorbed):
        inflation, blocks = verdict
        found.append(Memory(None, inflation, np.repeat(blocks, sizes), int(blocks[-1]) + 1, False))
    for name in list(rows.points.columns)[:MAX_INPUTS_TESTED]:
        x = rows.points(Name(name))
        edges = set_point_edges(x[rows.sample])
        repeated = 2 * (len(edges) + 1) <= len(rows.sample)
        if not len(edges) or (not repeated and _is_strictly_ordered(x)):
            continue
        stride = -(-(len(edges) + 1) // count)
        units, sizes, sums = _pool(edges[stride - 1 :: stride], x, residuals)
        if verdict := _judge(sums, sizes, power, parameters):
            inflation, blocks = verdict
            each_alone = len(blocks) == blocks[-1] + 1 and repeated
            found.append(Memory(name, inflation, blocks[units], int(blocks[-1]) + 1, each_alone))
    return max(found, key=lambda memory: memory.inflation, default=None)


def _is_shuffled(rows: Rows) -> bool:
    """Whether every input jumps about from one row to the next."""
    sample = rows.sample[:-1:8]
    return all(np.std(x[sample + 1] - x[sample]) > np.std(x[sample]) for x in rows.points.columns.values())


def set_point_edges(x: Floats) -> Floats:
    """Edges between the distinct values of x or, if it was measured and scatters about a few levels, between those."""
    distinct = np.unique(x)
    gaps = np.diff(distinct)
    widest = -np.sort(-gaps)[: len(gaps) // 3 + 1]
    for last in np.flatnonzero(widest[:-1] > 5 * widest[1:])[::-1]:
        cuts = np.flatnonzero(gaps >= widest[last])
        spans = distinct[np.append(cuts, -1)] - distinct[np.append(0, cuts + 1)]
        if last >= 1 and 4 * spans.max() < widest[last]:
            return distinct[cuts] + gaps[cuts] / 2
    return distinct[1:]


def _is_strictly_ordered(x: Floats) -> bool:
    head = x[:64]
    if np.all(head[1:] > head[:-1]):
        return bool(np.all(x[1:] > x[:-1]))
    return bool(np.all(head[1:] < head[:-1]) and np.all(x[1:] < x[:-1]))


def _pool(edges: Floats, x: Floats, residuals: Floats) -> tuple[Indices, Indices, Floats]:
    """(Each row's unit, each unit's number of rows, and its sum of residuals.)"""
    count = len(edges) + 1
    units, sizes, sums = np.empty(len(x), np.min_scalar_type(count)), np.zeros(count, np.intp), np.zeros(count)

    def add(span: slice) -> tuple[Indices, Floats]:
        units[span] = locate(edges, x[span], exact=False)
        own = units[span].astype(np.intp)
        return np.bincount(own, minlength=count), np.asarray(np.bincount(own, residuals[span], count), float)

    for more_rows, more_sums in map_spans(add, len(x), "Looking for correlated noise", 2 * SPAN_ROWS):
        sizes += more_rows
        sums += more_sums
    return units, sizes, sums


def unit_count(size: int, parameters: int) -> int:
    """Into how many runs of neighbours the rows are pooled."""
    return min(max(SAMPLE_ROWS // 2, 8 * parameters), size) if size > SAMPLE_ROWS else size


def _judge(sums: Floats, sizes: Indices, power: float, parameters: int) -> tuple[float, Indices] | None:
    """(τ, each unit's block), or None if the units look independent."""
    from scipy.special import chdtr, fdtrc

    count, size = len(sums), int(sizes.sum())
    if count <= parameters:
        return None
    scores = sums / np.sqrt(np.maximum(sizes, 1))
    between, variance = float(scores @ scores), power / (size - parameters)
    if between <= 1e-20 * power:
        return None
    # With many rows a real effect is unmistakable, so a stricter test loses nothing and saves a pass over the data.
    strict = size > SAMPLE_ROWS
    inflation, length = 1.0, 0
    if size > count:
        within = max(power - between, 1e-12 * power) / (size - count)
        chance = fdtrc(count - parameters, size - count, between / (count - parameters) / within)
        if chance < (0.002 if strict else 0.05):
            inflation, length = between / (count - parameters) / variance, 1
    if following := _following(scores, parameters, 1.4 if strict else 1.0):
        long_run, reach = following
        inflation = long_run / variance
        length = max(int(min(10 * reach, count / (2.5 * max(parameters, 1)))), 2 if count >= 3 * parameters else 1)
    # Hum and ringing cancel over a cycle, so long blocks vary less than short ones suggest.
    long = count // max(32, 4 * parameters)
    if long >= max(4, 2 * length):
        runs = _runs(scores, long)
        spare = len(runs) - parameters
        ratio = float(runs @ runs) / spare / (variance * inflation)
        if ratio < 0.6 and chdtr(spare, spare * ratio) < 5e-4:
            inflation, length = inflation * ratio, long
    # A few ties, or very many rows, can make an effect significant that changes no interval.
    if abs(inflation - 1) < 0.05:
        return None
    blocks = max(count // length, 2)
    return inflation, (np.arange(count) * blocks // count).astype(np.min_scalar_type(blocks))


def long_run_inflation(residuals: Floats, parameters: int) -> float:
    """τ of residuals in the order given; 1 if they look independent."""
    following = _following(residuals, parameters, 1.0)
    return max(following[0] * (len(residuals) - parameters) / float(residuals @ residuals), 1.0) if following else 1.0


def _following(scores: Floats, parameters: int, strictness: float) -> tuple[float, float] | None:
    """(The long-run variance, the reach in units), if neighbouring scores follow one another.

    Hum, interleaved channels or stronger white noise hide a drift from near neighbours, but not from longer runs.
    """
    found, length = None, 1
    while len(scores) > parameters + 1 and (length == 1 or len(scores) >= length * max(24, 3 * parameters)):
        runs = _runs(scores, length)
        if _is_autocorrelated(runs, parameters, strictness if length == 1 else 1.5):
            time, reach = correlation_time(runs)
            if found is None or reach * length > 2 * found[1]:
                found = time * float(runs @ runs) / (len(runs) - parameters), reach * length
        length *= 4
    return found


def _runs(scores: Floats, length: int) -> Floats:
    """Sums over runs of neighbours, scaled so that independent scores keep their variance."""
    if length == 1:
        return scores
    return scores[: len(scores) // length * length].reshape(-1, length).sum(axis=1) / np.sqrt(length)


def _is_autocorrelated(scores: Floats, parameters: int, strictness: float) -> bool:
    count = len(scores)
    lags = range(1, max(min(8, count // 10), 1) + 1)
    # Fitting a level and a slope makes even independent residuals alternate a little.
    expected = -min(parameters, 2) / count
    power = max(float(scores @ scores), 1e-300)
    running = np.cumsum([scores[lag:] @ scores[:-lag] / power - expected for lag in lags])
    return any(
        running[lag - 1] > (2.0 if lag == 1 else 2.5) * strictness * np.sqrt(lag / count)
        for lag in (1, 2, 4, 8)
        if lag in lags
    )


def autocorrelation(values: Floats) -> Floats:
    """ρ₀ … ρₙ₋₁, about zero."""
    spectrum = np.fft.rfft(values, 1 << (2 * len(values)).bit_length())
    products = np.fft.irfft(spectrum.real**2 + spectrum.imag**2)[: len(values)]
    return products / products[0] if products[0] else products


def correlation_time(values: Floats) -> tuple[float, float]:
    """(τ, m) = (1 + 2Σρₖ, 2Σkρₖ/τ), summed over Geyer's initial positive sequence.

    Blocks of length L miss about m/L of the variance.
    """
    rho = autocorrelation(values)
    pairs = rho[: len(rho) // 2 * 2].reshape(-1, 2).sum(axis=1)
    kept = rho[1 : 2 * int(np.argmax(np.append(pairs, 0) <= 0))]
    time = max(1 + 2 * float(kept.sum()), 1.0)
    return time, 2 * float(np.arange(1, len(kept) + 1) @ kept) / time
