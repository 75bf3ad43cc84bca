"""Threads for work that releases the GIL, and the limit on their number."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from w2v.blas import BlasThreads
from w2v.io.system import usable_cores as usable_cores
from w2v.io.system import usable_memory as usable_memory
from w2v.io.system import visible_cores
from w2v.limits import MAX_THREADS, check_range

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

POOL_NAME = "w2v-pool"  # its threads' names start with this
WAKING_SECONDS = 0.1  # on Windows, Ctrl-C takes effect only when a wait ends

_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)
_blas = BlasThreads()


@contextmanager
def thread_limit(threads: int | None) -> Iterator[None]:
    """All work in this block, BLAS included, runs on at most `threads` threads.

    None keeps the limit of the block around it, or else means the usable cores. A generator must not
    yield inside the block, since the limit would then hold for its caller.
    """
    if threads is not None:
        check_range("threads", threads, 1, MAX_THREADS)
    with ExitStack() as stack:
        stack.callback(_limit.reset, _limit.set(threads or _limit.get()))
        if thread_count() < visible_cores():
            stack.enter_context(_blas.limited_to(thread_count()))
        yield


def thread_count(threads: int | None = None) -> int:
    """How many threads to share a piece of work among: `threads`, within the current `thread_limit`.

    A number that the user gave may exceed a CPU quota. More threads than cores would only cost memory.
    """
    given = [number for number in (threads, _limit.get()) if number]
    return min(*given, visible_cores()) if given else usable_cores()


def one_blas_thread() -> AbstractContextManager[None]:
    """For matrix products that already run on threads of our own."""
    return _blas.limited_to(1)


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
    """Like `map`, on threads. It reads only a little ahead, so memory stays bounded on endless input."""
    threads = thread_count(threads)
    if threads == 1:
        yield from map(function, items)
        return
    pending: deque[Future[Result]] = deque()
    with _pool(threads) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads:
                yield _result(pending.popleft())
        while pending:
            yield _result(pending.popleft())


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Makes the next item on another thread, while the caller uses this one."""
    if thread_count() == 1:
        yield from items
        return
    with _pool(1) as pool:
        coming: Future[list[Item]] = pool.submit(list, islice(items, 1))
        while made := _result(coming):
            coming = pool.submit(list, islice(items, 1))
            yield made[0]


def thread_pool(threads: int) -> "ThreadPoolExecutor":
    """A pool whose threads keep the caller's `thread_limit`."""
    from concurrent.futures import ThreadPoolExecutor  # --help need not wait for it

    def start(limit: int | None) -> None:
        _limit.set(limit)
        _blas.limit_pool_thread()

    return ThreadPoolExecutor(threads, POOL_NAME, initializer=start, initargs=(_limit.get(),))


def has_pool_threads() -> bool:
    """Whether any pool still has a thread, for which Python would wait before it exits."""
    return any(thread.name.startswith(POOL_NAME) for thread in threading.enumerate())


def _result(future: "Future[Result]") -> Result:
    while not future.done():
        with suppress(TimeoutError):
            future.exception(WAKING_SECONDS)
    return future.result()


@contextmanager
def _pool(threads: int) -> Iterator["ThreadPoolExecutor"]:
    """For a generator. The garbage collector may close an abandoned one on any thread and under any lock,
    where waiting for the pool could be waiting for ever. Ctrl-C does not wait either: one item, such as a
    very long document, may take minutes."""
    pool, is_abandoned = thread_pool(threads), False
    try:
        yield pool
    except (GeneratorExit, KeyboardInterrupt):
        is_abandoned = True
        raise
    finally:
        pool.shutdown(wait=not is_abandoned, cancel_futures=True)
