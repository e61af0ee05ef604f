"""The way in, for `run_game.py` and the installed command. It imports the game only when called."""

import ctypes
import os
import sys
from collections.abc import Sequence

_NO_RUNTIME = (
    "Drillyard needs the Microsoft Visual C++ runtime: install it from "
    "https://aka.ms/vs/17/release/vc_redist.x64.exe and start again."
)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command line, or say what the system lacks for it."""
    # The game shares out the cores itself, and numpy's own threads would wait on the busy ones.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from game import cli
    except (ImportError, OSError):  # OSError: from llvmlite
        if _lacks_runtime():
            sys.exit(_NO_RUNTIME)
        raise
    cli.main(arguments)


def _lacks_runtime() -> bool:
    """Whether this is Windows without a library that numba needs and Python does not bring."""
    try:
        if sys.platform == "win32":
            ctypes.CDLL("msvcp140.dll")
    except OSError:
        return True
    return False
