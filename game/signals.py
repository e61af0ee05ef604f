"""The signals that ask a program to end. The game takes each of them as it takes Ctrl-C."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

# These end nothing, cannot be caught, or come again and again from a fault until the program ends.
_OTHERS = "CHLD CONT INFO TSTP TTIN TTOU URG WINCH PIPE XFSZ KILL STOP BUS FPE ILL SEGV"
_GRACE = 2.0  # seconds

STOP_SIGNALS = signal.valid_signals() - {getattr(signal, f"SIG{n}", 0) for n in _OTHERS.split()}


@contextlib.contextmanager
def handling(handler: Callable[[int], object]) -> Iterator[None]:
    """Give each of the `STOP_SIGNALS` to `handler`, but for any that `nohup` has ignored."""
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
    """Delay the `STOP_SIGNALS`. A process that is started meanwhile never gets them."""
    if sys.platform == "win32":
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def as_ctrl_c() -> contextlib.AbstractContextManager[None]:
    """Raise `KeyboardInterrupt` for any stop signal. One that is sent twice over counts once."""
    stopping = False

    def interrupt(number: int) -> None:
        nonlocal stopping
        if number == signal.SIGINT or not stopping:
            stopping = True
            raise KeyboardInterrupt

    return handling(interrupt)


class StopRequest:
    """A signal handler for work that should stop only where it is whole.

    The first signal sets `asked`, and calls `acknowledge`. A second raises `KeyboardInterrupt`, but
    only in a block that is `abandonable`. Only a person sends a second, so after any signal other
    than Ctrl-C one follows by itself.
    """

    def __init__(self, acknowledge: Callable[[], object]) -> None:
        self.asked = self.abandoned = False
        self._acknowledge, self._abandonable = acknowledge, False
        self._timer = threading.Timer(_GRACE, signal.raise_signal, [signal.SIGINT])

    def __call__(self, number: int) -> None:
        first, self.asked = not self.asked, True
        if self._abandonable and first:
            if number != signal.SIGINT:
                self._timer.start()
            self._acknowledge()
        elif self._abandonable:
            self._abandonable, self.abandoned = False, True
            raise KeyboardInterrupt

    @contextlib.contextmanager
    def abandonable(self) -> Iterator[None]:
        """A block that a second signal may cut short."""
        self._abandonable = True
        try:
            yield
        finally:
            self._abandonable = False
            self._timer.cancel()
