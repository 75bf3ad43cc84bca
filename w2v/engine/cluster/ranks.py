"""The processes of an MPI job: how they talk, wait and fail.

Only this module calls MPI. MPI's blocking calls spin and cannot be interrupted, so each call here starts an
operation and then sleeps between tests. A rank that fails tells the others, who hear of it while they wait.
"""

import atexit
import math
import os
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Numbers
from w2v.engine.cluster.messages import decode, encode
from w2v.errors import DivergedError, InputError, OutputError, SettingError, W2VError, option
from w2v.extras import require_extra
from w2v.io.system import STOP_SIGNALS

if TYPE_CHECKING:
    from mpi4py import MPI

# MPI moves data only while it is being tested. Over TCP one test moves about 64 KB, and some find nothing.
# A sleep costs as much as several tests, so a large transfer gets bursts of them.
BURST, BYTES_PER_BURST, BULK_BYTES = 12, 1 << 17, 1 << 18
SHORTEST_SLEEP, LONGEST_SLEEP = 50e-6, 5e-3
SLEEP_SHARE = 0.125  # of the time waited so far, which is then the most that sleeping adds to it
PRINT_SECONDS = 0.2  # for the launcher to pass on rank 0's last words, which an abort would cut off
GRACE_SECONDS = 8  # for rank 0 to end the job, before a rank that failed does so itself
PIECE_BYTES = 1 << 30  # MPI 3 counts in 32 bits
LAUNCHERS_SIZES = ("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS")
# The errors that travel between ranks. Any other goes as the first of these that it is a kind of.
REPORTED = (SettingError, InputError, OutputError, DivergedError, W2VError, MemoryError, RuntimeError)

Value = TypeVar("Value")
Array = NDArray[Any]

_failed: list["Alarms"] = []


class Ranks:
    """All ranks must make the same calls in the same order. Each thread needs a `channel` of its own."""

    def __init__(self, world: "MPI.Intracomm", alarms: "Alarms") -> None:
        self._world, self._alarms = world, alarms
        self.rank, self.count = world.Get_rank(), world.Get_size()
        self.machine: str = _mpi().Get_processor_name()
        self.bytes_sent = 0  # to other ranks, by `exchange`, `deal` and `share`

    @property
    def is_first(self) -> bool:
        return self.rank == 0

    @contextmanager
    def channel(self) -> Iterator["Ranks"]:
        world, request = self._world.Idup()
        self.wait([request])
        yield Ranks(world, self._alarms)
        world.Free()

    def wait(self, requests: Sequence["MPI.Request"], size: int = 0) -> None:
        """It tests often for as long as `size` bytes may take, and then ever less often."""
        are_done, bursts, since = _mpi().Request.Testall, size // BYTES_PER_BURST, time.perf_counter()
        while not any(are_done(requests) for _ in range(BURST if bursts else 1)):
            self.check()
            if bursts:
                bursts, since = bursts - 1, time.perf_counter()
            time.sleep(min(max(SLEEP_SHARE * (time.perf_counter() - since), SHORTEST_SLEEP), LONGEST_SLEEP))

    def _meet(self, size: int = BULK_BYTES) -> None:
        """Before a large transfer, so that its bursts are not spent on a rank that is late."""
        if size >= BULK_BYTES:
            self._finish(self._world.Ibarrier())

    def check(self) -> None:
        """Raises the error of any rank that has failed. Long work should call it now and then."""
        self._alarms.check()

    def counts_coming(self, counts: Numbers) -> Numbers:
        """How many rows each rank will send to this one, which will send them `counts`."""
        coming = np.empty(self.count, np.int64)
        counts = np.ascontiguousarray(counts, np.int64)
        self._finish(self._world.Ialltoall(counts, coming), counts, coming)
        return coming

    def exchange(
        self, rows: Array, counts: Numbers, coming: Numbers | None = None, into: Array | None = None
    ) -> Array:
        """Sends the first counts[0] rows to rank 0, the next counts[1] to rank 1, and so on. Returns the rows
        that arrive, in the order of their senders."""
        if coming is None:
            coming = self.counts_coming(counts)
        if into is None:
            into = np.empty((coming.sum(), *rows.shape[1:]), rows.dtype)
        rows, row_bytes = np.ascontiguousarray(rows), rows.itemsize * math.prod(rows.shape[1:])
        row = _row_type(row_bytes)
        self._meet()
        request = self._world.Ialltoallv([rows, counts.tolist(), row], [into, coming.tolist(), row])
        self._finish(request, rows, into)
        self.bytes_sent += row_bytes * int(counts.sum() - counts[self.rank])
        return into

    def deal(self, rows: Array, into: Array) -> None:
        """`exchange`, with as many rows for every rank."""
        self._meet(rows.nbytes)
        self._finish(self._world.Ialltoall(rows, into), rows, into)
        self.bytes_sent += rows.nbytes // self.count * (self.count - 1)

    def share(self, rows: Array, into: Array) -> None:
        """Collects the rows of all the ranks, which have as many each."""
        self._finish(self._world.Iallgather(rows, into), rows, into)
        self.bytes_sent += rows.nbytes * (self.count - 1)

    def add_up(self, values: Array) -> None:
        """Replaces the values by their sums over the ranks. Flags are set if any rank's is."""
        operation = _mpi().LOR if values.dtype == np.bool_ else _mpi().SUM
        for piece in np.array_split(values.reshape(-1), values.nbytes // PIECE_BYTES + 1):
            self._finish(self._world.Iallreduce(_mpi().IN_PLACE, piece, operation), piece)

    def broadcast(self, value: Any = None) -> Any:
        """The first rank's value."""
        data = encode(value)
        size = np.array([len(data)])
        self._finish(self._world.Ibcast(size), size)
        if not self.is_first:
            data = np.empty(size[0], np.uint8)
        for piece in np.array_split(data, len(data) // PIECE_BYTES + 1):
            self._finish(self._world.Ibcast(piece), piece)
        return value if self.is_first else decode(data)

    def gather(self, value: Value) -> Iterator[Value]:
        """On the first rank, each rank's value, of which it need hold only one at a time. Elsewhere none."""
        if not self.is_first:
            data = encode(value)
            for piece in (np.array([len(data)]), *np.array_split(data, len(data) // PIECE_BYTES + 1)):
                self._finish(self._world.Issend(piece, 0), piece)
            return
        yield value
        for rank in range(1, self.count):
            size = np.empty(1, np.int64)
            self._finish(self._world.Irecv(size, rank), size)
            data = np.empty(size[0], np.uint8)
            for piece in np.array_split(data, len(data) // PIECE_BYTES + 1):
                self._finish(self._world.Irecv(piece, rank), piece)
            yield decode(data)

    def gather_everywhere(self, value: Value) -> list[Value]:
        values: list[Value] = self.broadcast(list(self.gather(value)))
        return values

    def _finish(self, *requests_and_buffers: Any) -> None:
        """After a failure MPI may still use the buffers, so they must outlive the call."""
        size = sum(each.nbytes for each in requests_and_buffers if isinstance(each, np.ndarray))
        try:
            self.wait([each for each in requests_and_buffers if not isinstance(each, np.ndarray)], size)
        except BaseException:
            self._alarms.abandoned += requests_and_buffers
            raise

    @contextmanager
    def failing_on_all_threads(self) -> Iterator[None]:
        """An error in the block also ends this rank's other threads' waits, which could last for ever."""
        try:
            yield
        except BaseException as error:
            self._alarms.error = self._alarms.error or error
            raise


class Alarms:
    """Rank 0 reports a failure and ends the job, since only it can remove the unfinished outputs."""

    def __init__(self, world: "MPI.Intracomm") -> None:
        self.world = world
        self.error: BaseException | None = None
        self.abandoned: list[Any] = []  # requests and buffers

    def check(self) -> None:
        if self.error is None and self.world.Iprobe():
            self._receive()
        if self.error is not None:
            raise self.error

    def _receive(self) -> None:
        status = _mpi().Status()
        if message := self.world.Improbe(status=status):  # another thread may have taken it
            data = np.empty(status.Get_count(), np.uint8)
            message.Recv(data)
            name, text = decode(data)
            self.error = next(kind for kind in REPORTED if kind.__name__ == name)(text)

    def hand_over(self, error: BaseException) -> NoReturn:
        """For the ranks after the first."""
        report = _report(error, f"rank {self.world.Get_rank()} on {_mpi().Get_processor_name()}")
        kind = next(kind for kind in REPORTED if isinstance(report, kind))
        data = encode((kind.__name__, str(report)))
        request, deadline = self.world.Isend(data, 0), time.monotonic() + GRACE_SECONDS
        for number in (signal.SIGINT, *STOP_SIGNALS):  # rank 0 may be saving a checkpoint, or cleaning up
            with suppress(ValueError):  # only the main thread may do this
                signal.signal(number, signal.SIG_IGN)
        while time.monotonic() < deadline:
            request.Test()
            time.sleep(LONGEST_SLEEP)
        traceback.print_exception(report)  # rank 0 is stuck, so nobody else will say it
        self.abort(1)

    def abort(self, status: int) -> NoReturn:
        sys.stderr.flush()
        time.sleep(PRINT_SECONDS)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # MPI would add a message of its own
        _mpi().COMM_WORLD.Abort(status)
        os._exit(status)  # the standard promises only an attempt


@contextmanager
def joined() -> Iterator[Ranks]:
    """This process's place in the job. Any rank's error is raised on rank 0, whose exit then ends the job.
    The other ranks never return from an error, and their warnings are dropped."""
    launched = max(int(os.environ.get(name, 1)) for name in LAUNCHERS_SIZES)
    try:
        mpi = _mpi()
    except W2VError:
        if launched > 1:  # the others are waiting for this rank, and mpiexec ends them only if it is killed
            atexit.register(_die)
        raise
    if _failed:
        raise W2VError("an earlier run on these ranks failed, and they cannot train again")
    if mpi.COMM_WORLD.Get_size() == 1 < launched:  # each would train alone, and write the same files
        raise W2VError(
            f"{launched} ranks were started, but MPI sees only one; "
            "start them with the launcher of the MPI library that mpi4py uses"
        )
    if mpi.Query_thread() < mpi.THREAD_MULTIPLE:
        raise W2VError(f"{option('mpi', True)} needs an MPI library with MPI_THREAD_MULTIPLE")
    world, request = mpi.COMM_WORLD.Idup()
    Ranks(mpi.COMM_WORLD, Alarms(mpi.COMM_SELF)).wait([request])
    alarms = Alarms(world)
    everyone = Ranks(world, alarms)
    try:
        with everyone.channel() as ranks, warnings.catch_warnings():
            if not ranks.is_first:
                warnings.simplefilter("ignore")
            yield ranks
    except BaseException as error:
        if not everyone.is_first:
            alarms.hand_over(error)
        if everyone.count > 1:
            _failed.append(alarms)
            atexit.register(alarms.abort, _exit_status(error))
        raise
    world.Free()


def on_first_rank(work: Callable[[], Value]) -> Value:
    """For what may fail before a run: a rank that ended without joining would leave the others waiting for
    ever. All the ranks call it, and get the result."""
    with joined() as ranks:
        result: Value = ranks.broadcast(work() if ranks.is_first else None)
    return result


def _die() -> None:
    time.sleep(PRINT_SECONDS)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.raise_signal(signal.SIGTERM)


@cache
def _mpi() -> Any:
    require_extra("mpi4py", "mpi", option("mpi", True), "mpi4py mpich")
    try:
        from mpi4py import MPI
    except RuntimeError as error:
        raise W2VError("mpi4py finds no MPI library: load your site's, or run `pip install mpich`") from error
    return MPI


@cache
def _row_type(row_bytes: int) -> Any:
    return _mpi().BYTE.Create_contiguous(row_bytes).Commit()


def _report(error: BaseException, place: str) -> BaseException:
    """What rank 0 raises for another rank's error."""
    if isinstance(error, KeyboardInterrupt | SystemExit):
        return W2VError(f"{place} was told to stop")
    if isinstance(error, MemoryError):
        return MemoryError(f"{error} ({place})")
    if isinstance(error, W2VError):
        error.args = (f"{error} ({place})",)
        return error
    return RuntimeError(f"{place} failed:\n{''.join(traceback.format_exception(error))}")


def _exit_status(error: BaseException) -> int:
    """As the command line would give it."""
    if isinstance(error, SystemExit) and isinstance(error.code, int):
        return error.code
    if isinstance(error, KeyboardInterrupt):
        return 128 + signal.SIGINT
    return 2 if isinstance(error, SettingError) else 1
