"""Puts off Ctrl-C and the other requests to end until the state is saved."""

import signal
import threading
from typing import Any

from w2v.io.system import STOP_SIGNALS


class HeldSignals:
    """Within its block, a signal is noted until `deliver`. A second one acts at once."""

    def __init__(self) -> None:
        self.caught: int | None = None
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> None:
        if threading.current_thread() is threading.main_thread():  # no other may set a handler
            for number in (signal.SIGINT, *STOP_SIGNALS):
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    self._handlers[number] = signal.signal(number, self._hold)

    def __exit__(self, *_: object) -> None:
        self._restore()
        self.deliver()

    def deliver(self) -> None:
        if self.caught is not None:
            number, self.caught = self.caught, None
            signal.raise_signal(number)

    def _hold(self, number: int, _: object) -> None:
        self._restore()
        self.caught = number

    def _restore(self) -> None:
        while self._handlers:
            signal.signal(*self._handlers.popitem())
