"""Timing and printing that the benchmarks share."""

import os
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter

REFERENCE_DATA = Path(
    os.environ.get("CURVEFIT_REFERENCE_DATA", Path(__file__).resolve().parents[2] / "shared" / "data")
)


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def race(*contenders: Callable[[], object], rounds: int = 7) -> list[float]:
    """Each one's median time. They take turns, after one untimed turn, so that a busy moment slows them alike."""
    turns = [[seconds(work) for work in contenders] for _ in range(rounds + 1)]
    return [median(times) for times in zip(*turns[1:], strict=True)]


def duration(time: float) -> str:
    return f"{time:.2f} s" if time >= 1 else f"{1000 * time:.3g} ms" if time < 0.1 else f"{1000 * time:.0f} ms"


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
