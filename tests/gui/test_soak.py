import threading

from tests.gui.soak import Soak


def test_a_short_soak_ends_with_no_crash_no_stale_fit_and_no_thread_left(window, tmp_path):
    soak = Soak(window, tmp_path, seed=1, large_rows=60_000)
    soak.run(20)
    threads = threading.active_count()
    soak.run(200)
    assert soak.faults == []
    assert threading.active_count() <= threads
