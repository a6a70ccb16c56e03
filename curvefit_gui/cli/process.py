"""Starting quickly: on a file of a million rows, loading the libraries takes longer than reading and fitting it."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module, util

from curvefit_gui.blas import prefer_one_thread


def set_up() -> None:
    """For a process that runs one command and ends."""
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    prefer_one_thread()
    # The collector otherwise searches the libraries' objects again and again as they load, and once more at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # A thread that returns from numpy or polars would otherwise wait 5 ms to make its next call.
    sys.setswitchinterval(0.0005)


def defer_numpy_tools() -> None:
    """scipy.special touches every attribute of numpy, which would load its Fortran wrapper and its test helpers."""
    numpy = import_module("numpy")
    for name in ("f2py", "testing"):
        if name not in vars(numpy) and (spec := util.find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = util.LazyLoader(spec.loader)
            module = sys.modules[spec.name] = vars(numpy)[name] = util.module_from_spec(spec)
            spec.loader.exec_module(module)


@contextmanager
def importing_meanwhile(*modules: str) -> Iterator[None]:
    """For a block that mostly waits for polars. A module that fails to load does so again where it is used."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1, "importing") as pool:
        for module in modules:
            pool.submit(import_module, module)
        yield
