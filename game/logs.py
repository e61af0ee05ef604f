"""Sends the log to the terminal or a file. Each module logs to `logging.getLogger(__name__)`.

A warning is something that the user should be told. Lower levels are for tracing faults.
"""

import contextlib
import logging
import os
from collections.abc import Callable, Iterator
from logging.handlers import RotatingFileHandler
from pathlib import Path

from game.errors import InputError, unknown

LEVEL_SWITCH = "DRILLYARD_LOG"
_LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "warning": logging.WARNING}
_LARGEST_FILE = 1_000_000  # bytes; the previous full file is kept beside the current one

_game = logging.getLogger("game")


class _Relay(logging.Handler):
    """Passes each record to a function, as a line such as "Warning: the goal cannot be met"."""

    def __init__(self, say: Callable[[str], object]) -> None:
        super().__init__()
        self._say = say

    def emit(self, record: logging.LogRecord) -> None:
        self._say(f"{record.levelname.capitalize()}: {record.getMessage()}")


@contextlib.contextmanager
def to_terminal(say: Callable[[str], object]) -> Iterator[None]:
    """Pass the `with` block's warnings to `say`. `DRILLYARD_LOG` can ask for lower levels too."""
    with _handled_by(_Relay(say), _asked_level("warning")):
        yield


@contextlib.contextmanager
def to_file(path: Path) -> Iterator[Path | None]:
    """Append the `with` block's log to a file. Yields the path, or None if it cannot be written."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            path, maxBytes=_LARGEST_FILE, backupCount=1, encoding="utf-8", errors="backslashreplace"
        )
    except OSError:
        yield None
        return
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    with contextlib.closing(handler), _handled_by(handler, _asked_level("info")):
        yield path


def _asked_level(usual: str) -> int:
    if (name := os.environ.get(LEVEL_SWITCH, "").lower() or usual) not in _LEVELS:
        raise InputError(f"{LEVEL_SWITCH}: {unknown('level', name, _LEVELS)}")
    return _LEVELS[name]


@contextlib.contextmanager
def _handled_by(handler: logging.Handler, level: int) -> Iterator[None]:
    before = _game.level
    handler.setLevel(level)
    _game.setLevel(min(level, _game.getEffectiveLevel()))
    _game.addHandler(handler)
    try:
        yield
    finally:
        _game.removeHandler(handler)
        _game.setLevel(before)
