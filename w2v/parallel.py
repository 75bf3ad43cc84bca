"""Threads for work that releases the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
    """Like `map`, on threads. It reads only a little ahead, so memory stays bounded on endless input."""
    threads = min(threads or usable_cores(), usable_cores())
    if threads == 1:
        yield from map(function, items)
        return
    pending: deque[Future[Result]] = deque()
    with _pool(threads) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Makes the next item on another thread, while the caller uses this one."""
    with _pool(1) as pool:
        coming: Future[list[Item]] = pool.submit(list, islice(items, 1))
        while made := coming.result():
            coming = pool.submit(list, islice(items, 1))
            yield made[0]


@contextmanager
def _pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """For a generator. The garbage collector may close an abandoned one on any thread and under any lock,
    where waiting for the pool could be waiting for ever."""
    pool, is_abandoned = ThreadPoolExecutor(threads), False
    try:
        yield pool
    except GeneratorExit:
        is_abandoned = True
        raise
    finally:
        pool.shutdown(wait=not is_abandoned, cancel_futures=True)
