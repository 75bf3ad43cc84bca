"""Limits the threads of NumPy's and SciPy's BLAS, and leaves the host program's setting as it was."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any


class BlasThreads:
    """Most builds of BLAS have one setting for the whole process. While calls overlap, their lowest limit
    holds, and the last to end restores the setting. MKL and builds on OpenMP have one for each thread."""

    def __init__(self) -> None:
        self.lock = threading.RLock()  # the garbage collector may close a generator while it is held
        self.limits: list[int] = []
        self.process_wide: list[Any] = []  # threadpoolctl's controllers
        self.per_thread: list[Any] = []
        self.module_count = 0
        self.host_threads: dict[str, int] = {}  # by library file

    @contextmanager
    def limited_to(self, threads: int) -> Iterator[None]:
        with ExitStack() as stack:
            with self.lock:
                self._find_libraries()
                self.limits.append(threads)
                stack.callback(self._lift, threads)
                self._apply()
            for library in self.per_thread:
                stack.callback(library.set_num_threads, library.num_threads)
                library.set_num_threads(min(threads, library.num_threads))
            yield

    def limit_pool_thread(self) -> None:
        """A new thread does not inherit a setting that is kept for each thread."""
        for library in self.per_thread:
            library.set_num_threads(1)

    def _lift(self, threads: int) -> None:
        with self.lock:
            self.limits.remove(threads)
            self._apply()

    def _find_libraries(self) -> None:
        if self.module_count == len(sys.modules):  # the search takes milliseconds, and only imports add any
            return
        import numpy  # noqa: F401 (it loads its BLAS)
        from threadpoolctl import ThreadpoolController

        libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        self.per_thread = [library for library in libraries if _is_per_thread(library)]
        self.process_wide = [library for library in libraries if not _is_per_thread(library)]
        self.module_count = len(sys.modules)

    def _apply(self) -> None:
        for library in self.process_wide:
            host_threads = self.host_threads.setdefault(library.filepath, library.num_threads)
            library.set_num_threads(min([host_threads, *self.limits]))
            # From threadpoolctl 3.8, the thread that sets OpenBLAS shuts out all others until then.
            if hasattr(library, "clear_controlling_thread"):
                library.clear_controlling_thread()
        if not self.limits:
            self.host_threads.clear()


def _is_per_thread(library: Any) -> bool:
    if library.internal_api == "openblas":
        return bool(library.threading_layer == "openmp")
    return bool(library.internal_api == "mkl")
