"""Thousands of random edits, drags, undos, loads and cancels in the real window: `[STEPS [SEED]]`. Linux only."""

import ctypes
import gc
import sys
import traceback
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks.timing import header, row
from benchmarks.windows import main_window
from tests.gui.soak import Soak

ROUNDS = 8


def malloc_bytes_in_use():
    """Resident memory also counts what the allocators have freed and keep for reuse."""

    class Counts(ctypes.Structure):
        _fields_ = [("values", ctypes.c_size_t * 10)]

    counts = ctypes.CFUNCTYPE(Counts)(("mallinfo2", ctypes.CDLL(None)))().values
    mapped, on_heap = counts[4], counts[7]
    return mapped + on_heap


def process_status(field):
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1])


if __name__ == "__main__":
    steps, seed = (int(value) for value in [*sys.argv[1:], *["4000", "0"][len(sys.argv) - 1 :]])
    with main_window() as (window, folder):
        soak = Soak(window, folder, seed, large_rows=200_000)
        sys.excepthook = lambda *error: soak.faults.append("".join(traceback.format_exception(*error)))
        header("Steps", "Resident memory", "In use through malloc", "Python objects", "Widgets", "Threads", "Faults")
        for done in range(1, ROUNDS + 1):
            soak.run(steps // ROUNDS)
            # Measure in one and the same state each time.
            window.opening.open_path(soak.files[1], "y ~ x")
            soak.settle()
            gc.collect()
            memory = f"{process_status('VmRSS') >> 10} MB", f"{malloc_bytes_in_use() >> 20} MB"
            counts = len(gc.get_objects()), len(QApplication.allWidgets()), process_status("Threads")
            row(done * (steps // ROUNDS), *memory, *counts, len(soak.faults))
    sys.exit("\n".join(dict.fromkeys(soak.faults)) or 0)
