"""How a run ends: with one line, or with nothing, and never with a traceback for what is not a bug.

This module loads before all others, so it imports little.
"""

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

# What the loader and `threading` say when the address space is full.
NO_MEMORY_MESSAGES = ("failed to map segment", "cannot map zero-fill pages", "can't start new thread")

_received: list[int] = []  # the signals that asked this run to end


def hide_interrupts() -> None:
    """For Ctrl-C while modules load. Python still exits with the signal's status."""
    show = sys.excepthook

    def show_others(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if not isinstance(error, KeyboardInterrupt) and not isinstance(error.__cause__, KeyboardInterrupt):
            show(kind, error, trace)

    sys.excepthook = show_others


def end_on_signals() -> None:
    """Ctrl-C and the other requests to end raise an exception, so that clean-up runs."""
    from w2v.io.system import STOP_SIGNALS

    def end(number: int, _: object) -> None:
        _received.append(number)
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    _received.clear()
    for number in (signal.SIGINT, *STOP_SIGNALS):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, end)


@contextmanager
def endings() -> Iterator[None]:
    import click

    from w2v.errors import SettingError, W2VError
    from w2v.io.system import CLOSED_PIPE_STATUS
    from w2v.parallel import has_pool_threads

    try:
        yield
    except KeyboardInterrupt:
        if _received and has_pool_threads():  # all clean-up has run, and every write was flushed
            os._exit(128 + signal.SIGINT)
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it again at exit
        sys.exit(CLOSED_PIPE_STATUS)
    except SettingError as error:
        raise click.UsageError(str(error)) from error
    except Exception as error:
        if _received and isinstance(error, ImportError | RuntimeError | OSError):
            # An interrupted import of NumPy reports a broken installation; a lost terminal fails a write.
            sys.exit(128 + _received[-1])
        if shortage := _lack_of_memory(error):
            raise click.ClickException(f"out of memory. {shortage}".strip().splitlines()[0]) from error
        if isinstance(error, W2VError):
            raise click.ClickException(str(error)) from error
        raise


def _lack_of_memory(error: BaseException | None) -> BaseException | None:
    """The deepest of the error's causes that shows one. Libraries wrap it in errors of their own."""
    if error is None:
        return None
    if cause := _lack_of_memory(error.__cause__):
        return cause
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return error
    is_reported = isinstance(error, ImportError | RuntimeError)
    return error if is_reported and any(message in str(error) for message in NO_MEMORY_MESSAGES) else None
