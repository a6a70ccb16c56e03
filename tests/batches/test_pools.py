import os
import threading
import time

import pytest

from curvefit_gui import progress
from curvefit_gui.batches import pools


@pytest.mark.parametrize("may_spawn", [True, False])
def test_idle_threads_hand_over_to_processes_only_if_allowed(may_spawn, monkeypatch):
    monkeypatch.setattr(pools, "TRIAL_SECONDS", 0.05)
    monkeypatch.setattr(pools, "WORTH_SPAWNING_SECONDS", 0)
    monkeypatch.setattr(pools, "BUSY_SHARE", 100)
    tasks = [lambda: time.sleep(0.5)] * 2 + [os.getpid] * 3
    found = pools.run_locally(tasks, 2, may_spawn)
    assert [process != os.getpid() for process in found[2:]] == [may_spawn] * 3


def test_cancelling_stops_a_task_that_has_begun():
    begun, ends = threading.Event(), []

    def endless():
        try:
            while True:
                begun.set()
                progress.report("Searching")
                time.sleep(0.001)
        except progress.Cancelled:
            ends.append("cancelled")

    def cancel(activity, fraction):
        begun.wait()
        raise progress.Cancelled

    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        pools.run_locally([endless] * 5, 1)
    assert ends == ["cancelled"]
