import time

from uwcore import InputError
from uwcore.models.store import ModelFile
from uwcore.ui.training import Training
from uwcore.ui.visitor import Visitor


def endless(run):
    while run.monitor(0.5, 1.0):
        time.sleep(0.001)
    return ModelFile("test", {}, {}, "simulated")


def refusing(run):
    raise InputError("Too few images.")


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_runs_take_turns_and_a_stopped_one_keeps_its_model():
    first, second = Training(Visitor()), Training(Visitor())
    first.start(endless, 60)
    until(lambda: first.losses)
    second.start(endless, 60)
    assert (first.state, second.state) == ("running", "waiting")
    first.stop()
    until(lambda: second.losses)
    assert first.model.kind == "test"
    second.visitor.leave()
    until(lambda: second.state == "idle")


def test_a_failed_run_leaves_the_old_model():
    old = ModelFile("old", {}, {}, "simulated")
    training = Training(Visitor(), model=old)
    training.start(refusing, 60)
    until(lambda: training.state == "idle")
    assert (training.model, training.problem) == (old, "Too few images.")
