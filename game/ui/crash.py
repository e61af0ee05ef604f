"""Saves the player's work when the game crashes or is interrupted, and says where it is."""

import logging
import traceback
from pathlib import Path

from game.ui.screen_stack import ScreenStack

_log = logging.getLogger(__name__)


def rescue_work(stack: ScreenStack, error: BaseException, log_path: Path | None) -> str:
    """Save each screen's work, and return the message to show the player.

    `error` is logged and named in the message, unless it is an interrupt such as Ctrl-C.
    """
    kept = []
    for screen in stack.screens:
        try:
            kept += screen.rescue()
        except Exception:  # one broken screen must not stop the others from saving
            _log.exception("The work on %s could not be rescued", type(screen).__name__)
    lines = [f"Your work is saved in {path}" for path in kept]
    if any(path.parent.name == "autosave" for path in kept):
        lines.append("The next start offers to recover the squad.")
    if isinstance(error, Exception):
        lines.insert(0, f"Drillyard has met an unexpected error: {error!r}")
        _log.critical("The game has stopped", exc_info=error)
        report = "".join(traceback.format_exception(error))
        lines.append(f"The details are in {log_path}" if log_path else report)
    return "\n".join(lines)
