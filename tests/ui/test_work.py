import threading

import pytest

from uwcore.ui import work
from uwcore.ui.visitor import Visitor

inside, release = threading.Event(), threading.Event()


def heavy(name, progress):
    progress(0.5)
    inside.set()
    release.wait()
    return name


def failing(progress):
    progress(0.5)
    raise ValueError("failed")


@pytest.fixture
def compute(monkeypatch):
    """A worker for which everything that reports progress is heavy, with room for one such job."""
    monkeypatch.setattr(work, "BAR_AFTER_S", -1)
    monkeypatch.setattr(work, "HEAVY_AFTER_S", -1)
    monkeypatch.setattr(work, "HEAVY", threading.Semaphore(1))
    return work.Worker(Visitor(), None)


def test_heavy_work_queues_and_light_work_passes_it(compute):
    first, second = (threading.Thread(target=compute, args=(heavy, name)) for name in "ab")
    first.start()
    inside.wait()
    inside.clear()
    second.start()
    assert compute(round, 2.4) == 2
    assert not inside.wait(0.1)
    release.set()
    first.join()
    second.join()
    assert inside.is_set()


def test_failed_work_gives_up_its_turn(compute):
    with pytest.raises(ValueError, match="failed"):
        compute(failing)
    assert work.HEAVY.acquire(blocking=False)
