"""Times opening simulated files against a bare polars.read_csv. Usage: python benchmarks/reading.py [ROWS]"""

import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from curvefit_gui.data.reading import read_file

REPEATS = 9


def files(rows: int) -> Iterator[tuple[str, float | None, bytes, bytes]]:
    """Each case's name, its target ratio, its file, and the same values as the plain CSV that polars is given."""
    random = np.random.default_rng(0)
    frame = pl.DataFrame({"x": random.random(rows), "y": random.normal(size=rows)})
    clean = frame.write_csv().encode()
    yield "clean CSV", 2, clean, clean

    short = frame.write_csv(float_precision=4).encode()
    yield "clean CSV, 4 decimals", 2, short, short

    body = frame.write_csv(include_header=False, separator=";", decimal_comma=True, line_terminator="\r\n")
    lines = body.split("\r\n")
    for row in random.integers(0, rows, rows // 1000):
        lines[row] = lines[row].split(";")[0] + ";OVER"
    for row in random.integers(0, rows, 20):
        lines[row] += "\r\nlogger restarted"
    messy = "Logger 7\r\nGain: 2,5\r\n\r\nx;y\r\ns;°C\r\n" + "\r\n".join(lines) + "End of run\r\n"
    yield "titles, decimal commas, cp1252, bad cells, stray lines", 4, messy.encode("cp1252"), clean

    yield "columns parted by blanks", 4, clean.replace(b",", b"   "), clean

    yield "double-spaced", 4, clean.replace(b"\n", b"\n\n"), clean

    quoted = frame.write_csv(quote_style="always").encode()
    yield "every cell quoted", 4, quoted, quoted

    moments = np.datetime64("2024-01-01", "ms") + np.arange(rows) * 250
    stamped = frame.with_columns(x=pl.Series(moments)).write_csv().encode()
    yield "ISO time stamps, which polars leaves as text", 4, stamped, stamped

    labelled = b"x:" + clean.partition(b"\n")[2].replace(b",", b" y:").replace(b"\n", b"\nx:")[:-2]
    yield "label: value log", None, labelled, clean


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    result = work()
    elapsed = time.perf_counter() - start
    if source := getattr(result, "source", None):
        # The hash runs on after the table is returned, and must not slow the next measurement.
        source.digest.hex()
    return elapsed


def longest_stall(work: Callable[[], object]) -> float:
    """The longest that this thread waits for the interpreter while another does the work."""
    worker = threading.Thread(target=work)
    longest, before = 0.0, time.perf_counter()
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        longest, before = max(longest, time.perf_counter() - before), time.perf_counter()
    return longest


def main() -> None:
    rows = int(float(sys.argv[1])) if len(sys.argv) > 1 else 1_000_000
    print(f"| {rows:,} rows | CurveFit (ms) | polars (ms) | Ratio | Target | Longest stall (ms) |")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours.csv"), Path(folder, "theirs.csv")
        for name, target, content, plain in files(rows):
            ours.write_bytes(content)
            theirs.write_bytes(plain)
            if len(read_file(ours)) != rows:
                raise SystemExit(f"{name}: rows were lost")
            read = partial(read_file, ours)
            pairs = [(timed(read), timed(partial(pl.read_csv, theirs))) for _ in range(REPEATS)]
            own, peer = 1e3 * np.min(pairs, axis=0)
            stall = 1e3 * longest_stall(read)
            print(f"| {name} | {own:.0f} | {peer:.0f} | {own / peer:.1f} | {target or ''} | {stall:.0f} |")


if __name__ == "__main__":
    main()
