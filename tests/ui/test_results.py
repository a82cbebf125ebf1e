import threading
import weakref

import numpy as np

from uwcore import Recording
from uwcore.ui.results import Results


def test_one_changed_sample_in_a_long_recording_is_another_call():
    results, samples = Results(), np.zeros(2_000_000)
    assert results.get(None, samples, lambda: "before") == "before"
    assert results.get(None, samples.copy(), lambda: "again") == "before"
    samples[1_234_567] = 1
    assert results.get(None, samples, lambda: "after") == "after"


def test_a_visitors_results_reach_nobody_else():
    results = Results()
    results.get("first", "call", lambda: "first's")
    assert results.get("second", "call", lambda: "second's") == "second's"
    assert results.get(None, "call", lambda: "everyone's") == "everyone's"
    assert results.get("first", "call", lambda: "new") == "first's"
    assert results.get("third", "call", lambda: "new") == "everyone's"


def test_forgetting_a_visitor_frees_the_memory_at_once():
    results = Results()
    recording = weakref.ref(results.get("first", "read", lambda: Recording(np.ones(100), 10)))
    results.get("first", ("use", recording()), lambda: 1)
    results.forget("first")
    assert recording() is None


def test_the_least_recently_used_go_when_the_budget_is_spent():
    results = Results(budget_bytes=2_500)
    for call in "a", "b", "a", "c":
        results.get(None, call, lambda: Recording(np.ones(125), 10))
    assert results.held_bytes() == 2_000
    assert results.get(None, "a", lambda: "gone") != "gone"
    assert results.get(None, "b", lambda: "gone") == "gone"


def test_a_view_is_charged_for_the_array_that_it_keeps_alive_and_only_once():
    results, whole = Results(), np.ones(1_000)
    results.get(None, "start", lambda: whole[:10])
    results.get(None, "end", lambda: {"end": [whole[-10:]]})
    assert results.held_bytes() == whole.nbytes


def test_equal_calls_at_the_same_time_compute_once():
    results, made, gate = Results(), [], threading.Barrier(4)

    def visit():
        gate.wait()
        results.get(None, "call", lambda: made.append(threading.Event().wait(0.05)))

    threads = [threading.Thread(target=visit) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(made) == 1


def test_members_of_a_stored_dict_are_told_apart():
    results = Results()
    models = results.get(None, "fit", lambda: {"a": np.zeros(9), "b": np.ones(9)})
    assert [results.get(None, ("use", model), model.sum) for model in models.values()] == [0, 9]
