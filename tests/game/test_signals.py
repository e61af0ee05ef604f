import contextlib
import signal
import time

import pytest

from game import signals


def test_an_interrupt_that_gets_swallowed_is_raised_again(monkeypatch):
    monkeypatch.setattr(signals, "_GRACE", 0.05)
    stop = signals.StopRequest(lambda: None)
    with signals.handling(stop), pytest.raises(KeyboardInterrupt), stop.abandonable():
        stop(signal.SIGINT)
        with contextlib.suppress(KeyboardInterrupt):
            stop(signal.SIGINT)
        for _ in range(3_000):
            time.sleep(0.01)
