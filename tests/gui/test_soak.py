import threading

from tests.gui.soak import Soak


def python_threads():
    """Without the stand-ins that Python keeps for Qt's threads after they have ended."""
    return {thread for thread in threading.enumerate() if type(thread) is threading.Thread}


def test_a_short_soak_ends_with_no_crash_no_stale_fit_and_no_thread_left(qtbot, window, tmp_path):
    threads = python_threads()
    soak = Soak(window, tmp_path, seed=1, large_rows=60_000)
    soak.run(220)
    assert soak.faults == []
    qtbot.waitUntil(lambda: python_threads() <= threads)
