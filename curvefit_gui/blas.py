"""Keeping the linear algebra on one thread.

Fits multiply many small matrices, on threads of their own. BLAS threads spin while they wait, so on a busy machine
sharing out each product makes it ten times as slow.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

_lock, _limit, _users = Lock(), ExitStack(), list[None]()


def prefer_one_thread() -> None:
    """For a process of our own, before numpy loads."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@cache
def _controller(with_scipy: bool) -> Any:
    """scipy brings a second BLAS, so the libraries are looked up again once it has loaded."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so the first user sets it and the last one to end lifts it."""
    with _lock:
        if not _users and os.environ.get("OPENBLAS_NUM_THREADS") != "1":
            _limit.enter_context(_controller("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"))
        _users.append(None)
    try:
        yield
    finally:
        with _lock:
            _users.pop()
            if not _users:
                _limit.close()
