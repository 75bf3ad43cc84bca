"""How threads meet without the GIL."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
)

cdef extern from * nogil:
    const int RELAXED "__ATOMIC_RELAXED"
    int64_t fetch_and_add "__atomic_fetch_add"(int64_t *counter, int64_t amount, int order)


cdef PyThread_type_lock new_lock() except NULL:
    cdef PyThread_type_lock lock = PyThread_allocate_lock()
    if not lock:
        raise MemoryError()
    return lock


@cython.final
cdef class Barrier:
    """Threads sleep here. Spinning would use up a container's CPU quota, and starve the thread that is awaited."""

    def __cinit__(self, int threads):
        self.guard = new_lock()
        self.gates = <PyThread_type_lock *>PyMem_Calloc(threads, sizeof(PyThread_type_lock))
        self.is_waiting = <char *>PyMem_Calloc(threads, 1)
        if not self.gates or not self.is_waiting:
            raise MemoryError()
        for self.threads in range(threads):
            self.gates[self.threads] = new_lock()
            PyThread_acquire_lock(self.gates[self.threads], WAIT_LOCK)
        self.threads = threads

    def __dealloc__(self):
        for thread in range(self.threads):
            PyThread_release_lock(self.gates[thread])
            PyThread_free_lock(self.gates[thread])
        if self.guard:
            PyThread_free_lock(self.guard)
        PyMem_Free(self.gates)
        PyMem_Free(self.is_waiting)

    cdef bint wait(self, int thread) noexcept nogil:
        """Returns when all the threads have called it, or else False once it is broken."""
        PyThread_acquire_lock(self.guard, WAIT_LOCK)
        cdef bint must_wait = not self.is_broken and self.waiting + 1 < self.threads
        if must_wait:
            self.is_waiting[thread] = True
            self.waiting += 1
        else:
            self.open_gates()
        PyThread_release_lock(self.guard)
        if must_wait:
            PyThread_acquire_lock(self.gates[thread], WAIT_LOCK)
        return not self.is_broken

    cdef void break_open(self) noexcept nogil:
        PyThread_acquire_lock(self.guard, WAIT_LOCK)
        self.is_broken = True
        self.open_gates()
        PyThread_release_lock(self.guard)

    cdef void open_gates(self) noexcept nogil:
        cdef int thread
        for thread in range(self.threads):
            if self.is_waiting[thread]:
                self.is_waiting[thread] = False
                PyThread_release_lock(self.gates[thread])
        self.waiting = 0


@cython.final
cdef class Tickets:
    """Hands out 0, 1, 2 and so on, each to one thread."""

    cdef int64_t take(self) noexcept nogil:
        return fetch_and_add(&self.taken, 1, RELAXED)

    cdef void reset(self) noexcept nogil:
        """Only while no thread can take one."""
        self.taken = 0
