import threading
from types import SimpleNamespace

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from w2v import parallel
from w2v.blas import BlasThreads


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


@pytest.fixture
def container(monkeypatch):
    """Eight cores, under a quota of two."""
    monkeypatch.setattr(parallel, "visible_cores", lambda: 8)
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)


def test_the_limit_reaches_pool_threads_and_may_exceed_the_quota(container):
    with parallel.thread_limit(5), parallel.thread_limit(None):
        assert set(parallel.ordered_map(lambda _: parallel.thread_count(), range(9))) == {5}
        assert (parallel.thread_count(3), parallel.thread_count(7)) == (3, 5)
    assert parallel.thread_count() == 2


def test_a_limit_of_one_starts_no_thread(container):
    with parallel.thread_limit(1):
        threads = parallel.ahead(parallel.ordered_map(lambda _: threading.get_ident(), range(9), 4))
        assert set(threads) == {threading.get_ident()}


def test_overlapping_calls_restore_the_hosts_blas(container):
    def blas_threads():
        """Of NumPy's kind. Other tests may have loaded one with a setting for each thread."""
        return {
            each["num_threads"] for each in threadpool_info() if each.get("threading_layer") == "pthreads"
        }

    entered, may_leave = threading.Event(), threading.Event()

    def call():
        with parallel.thread_limit(1):
            entered.set()
            may_leave.wait(10)

    with threadpool_limits(3, "blas"):
        other = threading.Thread(target=call)
        other.start()
        assert entered.wait(10)
        with parallel.thread_limit(2):
            assert blas_threads() == {1}
            may_leave.set()
            other.join()
            assert blas_threads() == {2}
        assert blas_threads() == {3}


def test_a_blas_with_a_setting_for_each_thread(container, monkeypatch):
    class Mkl(threading.local):
        internal_api, num_threads = "mkl", 8

        def set_num_threads(self, threads):
            self.num_threads = threads

    mkl = Mkl()
    controller = SimpleNamespace(select=lambda user_api: SimpleNamespace(lib_controllers=[mkl]))
    monkeypatch.setattr("threadpoolctl.ThreadpoolController", lambda: controller)
    monkeypatch.setattr(parallel, "_blas", BlasThreads())
    with parallel.thread_limit(3):
        assert mkl.num_threads == 3
        assert set(parallel.ordered_map(lambda _: mkl.num_threads, range(9))) == {1}
    assert mkl.num_threads == 8
