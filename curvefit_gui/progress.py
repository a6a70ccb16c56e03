"""Progress reports and cancellation for long work, without a parameter on every function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


class Cancelled(BaseException):
    """Raised by a listener to stop the work. Like KeyboardInterrupt, it passes through `except Exception`."""


def report(activity: str, fraction: float | None = None) -> None:
    """Say what is being done and how far along it is. Long loops call this often: it is where they can be cancelled."""
    listener = _listener.get()
    if listener is not None:
        listener(activity, fraction)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send this thread's reports to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
