"""What the game does when it is about to die: keep what it can, and say where."""

import contextlib
import platform
import sys
import time
import traceback
from pathlib import Path

from game.errors import InputError
from game.storage.files import free_path, writing
from game.storage.places import home
from game.ui.screen_stack import ScreenStack


def last_words(stack: ScreenStack, error: BaseException) -> str:
    """Rescue every screen's work, log an unexpected `error`, and return what to tell the player."""
    report, kept = "".join(traceback.format_exception(error)), []
    for screen in stack.screens:
        with contextlib.suppress(Exception):  # one screen in ruins must not cost another's work
            kept += screen.rescue()
    lines = [f"Your work is saved in {path}" for path in kept]
    if any(path.parent.name == "autosave" for path in kept):
        lines.append("The next start offers to recover the squad.")
    if isinstance(error, Exception):
        lines.insert(0, f"Drillyard has met an unexpected error: {error!r}")
        try:
            lines.append(f"The details are in {_log(report)}")
        except InputError:
            lines.append(report)
    return "\n".join(lines)


def _log(report: str) -> Path:
    path = free_path(home() / "logs", time.strftime("%Y-%m-%d %H%M%S"), ".log")
    with writing(path) as file:
        file.write(f"{platform.platform()}, Python {sys.version}\n\n{report}")
    return path
