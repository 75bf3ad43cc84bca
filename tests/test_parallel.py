import threading

import pytest

from w2v import parallel


@pytest.mark.parametrize(
    "start",
    [lambda work: parallel.ordered_map(work, range(9)), lambda work: parallel.ahead(map(work, range(9)))],
    ids=["ordered_map", "ahead"],
)
def test_abandoning_the_results_waits_for_no_thread(start, monkeypatch):
    """The garbage collector does this, perhaps while it holds what the threads need."""
    monkeypatch.setattr(parallel, "thread_count", lambda _=None: 2)
    began, released, ended = threading.Event(), threading.Event(), threading.Event()

    def work(item):
        if item:
            began.set()
            released.wait(10)
            ended.set()

    results = start(work)
    next(results)
    assert began.wait(10)
    results.close()
    assert not ended.is_set()
    released.set()
