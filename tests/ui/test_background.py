import threading
import time

import pytest
from PySide6.QtCore import QObject

from alg_desktop.ui.background import in_background


@pytest.mark.parametrize("ending", ["the window answers", "it is cancelled"])
def test_work_that_gives_way_waits_while_the_window_is_busy(qtbot, ending):
    may_start, went_on, owner = threading.Event(), threading.Event(), QObject()

    def work(job):
        may_start.wait(10)
        job.give_way()
        went_on.set()

    job = in_background(owner, work, lambda _: None)
    time.sleep(0.05)  # No event is handled meanwhile.
    may_start.set()
    assert not went_on.wait(0.1)
    if ending == "it is cancelled":
        job.cancel()
        assert went_on.wait(10)
    qtbot.waitUntil(lambda: not job.running)
    assert went_on.is_set()
