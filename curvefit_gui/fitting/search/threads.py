"""Keeping the linear algebra on one thread while a search runs."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from threading import Lock
from typing import Any

_lock, _limit, _searches = Lock(), ExitStack(), list[None]()


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    # scipy brings a BLAS of its own, which has to be loaded to be found.
    import_module("scipy.optimize")
    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """A search multiplies thousands of small matrices; on a busy machine, sharing each out is ten times as slow.

    The limit is the whole process's, so the first search sets it and the last one to end lifts it.
    """
    controller = _controller()
    with _lock:
        if not _searches:
            _limit.enter_context(controller.limit(limits=1, user_api="blas"))
        _searches.append(None)
    try:
        yield
    finally:
        with _lock:
            _searches.pop()
            if not _searches:
                _limit.close()
