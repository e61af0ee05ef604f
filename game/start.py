"""The entry point for `run_game.py` and the installed command.

It imports the game only when called, so that it can explain a missing system library.
"""

import atexit
import ctypes
import gc
import os
import sys
from collections.abc import Sequence

_NO_RUNTIME = (
    "Drillyard needs the Microsoft Visual C++ runtime: install it from "
    "https://aka.ms/vs/17/release/vc_redist.x64.exe and start again."
)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command line, or exit with advice if Windows lacks the Visual C++ runtime."""
    # The game spreads its work over the cores itself, so numpy's threads would wait for busy cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # importing makes a great many objects, and next to no garbage
    try:
        from game import cli
    except (ImportError, OSError):  # llvmlite raises OSError if its library cannot be loaded
        if _lacks_runtime():
            sys.exit(_NO_RUNTIME)
        raise
    finally:
        gc.freeze()
        gc.enable()
    atexit.register(gc.freeze)  # or Python would spend a third of a second on numba's garbage
    cli.main(arguments)


def _lacks_runtime() -> bool:
    """Return whether this is Windows and lacks the C++ runtime, which numba needs."""
    try:
        if sys.platform == "win32":
            ctypes.CDLL("msvcp140.dll")
    except OSError:
        return True
    return False
