"""The signals that ask a program to end. The game treats all of them like Ctrl-C."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

# The signals to leave alone. They are not requests to stop, or cannot be caught, or come from a
# fault that would raise them again and again if they were caught.
_NOT_STOP_SIGNALS = "CHLD CONT INFO TSTP TTIN TTOU URG WINCH PIPE XFSZ KILL STOP BUS FPE ILL SEGV"
_GRACE = 2.0  # seconds that work gets to finish after a stop signal other than Ctrl-C

STOP_SIGNALS = signal.valid_signals() - {
    getattr(signal, f"SIG{n}", 0) for n in _NOT_STOP_SIGNALS.split()
}


@contextlib.contextmanager
def handling(handler: Callable[[int], object]) -> Iterator[None]:
    """In this block, call `handler` with the number of any of the `STOP_SIGNALS` that arrives.

    A signal that is already ignored, as under `nohup`, stays ignored, unless it is Ctrl-C.
    """
    previous: dict[Any, Any] = {}
    for number in STOP_SIGNALS:
        if number == signal.SIGINT or signal.getsignal(number) not in (signal.SIG_IGN, None):
            previous[number] = signal.signal(number, lambda caught, _: handler(caught))
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


@contextlib.contextmanager
def held_back() -> Iterator[None]:
    """Delay the `STOP_SIGNALS` until the `with` block ends. This does nothing on Windows.

    A process that is started in the `with` block never receives them.
    """
    if sys.platform == "win32":
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def as_ctrl_c() -> contextlib.AbstractContextManager[None]:
    """Return a context in which any stop signal raises `KeyboardInterrupt`.

    Only Ctrl-C can raise it a second time, so another signal that is sent twice counts once.
    """
    stopping = False

    def interrupt(number: int) -> None:
        nonlocal stopping
        if number == signal.SIGINT or not stopping:
            stopping = True
            raise KeyboardInterrupt

    return handling(interrupt)


class StopRequest:
    """A signal handler for work that should stop only at a consistent point.

    Any signal sets `asked`, which the work should check. Inside an `abandonable` block, the first
    signal also calls `acknowledge`, and a second sets `abandoned` and raises `KeyboardInterrupt`.
    Only a person would send a second signal, so if the first is not Ctrl-C, a timer sends it.
    Python drops an exception that is raised in a finaliser, so the timer also repeats the second
    signal until the block has ended.
    """

    def __init__(self, acknowledge: Callable[[], object]) -> None:
        self.asked = self.abandoned = False
        self._acknowledge, self._abandonable = acknowledge, False
        self._unwinding = False  # whether a `KeyboardInterrupt` is on its way out of the block
        self._timer = threading.Timer(_GRACE, self._insist)

    def __call__(self, number: int) -> None:
        first, self.asked = not self.asked, True
        if self._abandonable and first:
            if number != signal.SIGINT:
                self._timer.start()
            self._acknowledge()
        elif self._abandonable and not self._unwinding:
            self._unwinding = self.abandoned = True
            self._timer.cancel()
            self._timer = threading.Timer(_GRACE, self._insist)
            self._timer.start()
            raise KeyboardInterrupt

    def _insist(self) -> None:
        self._unwinding = False
        signal.raise_signal(signal.SIGINT)

    @contextlib.contextmanager
    def abandonable(self) -> Iterator[None]:
        """Allow a second signal to interrupt this block with `KeyboardInterrupt`."""
        self._abandonable = True
        try:
            yield
        finally:
            self._abandonable = False
            self._timer.cancel()
