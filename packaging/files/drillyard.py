"""The module that a download's launchers run."""

import os

from game.start import main


def match_shipped_kernels() -> None:
    """Have numba compile for any x86-64 processor that numpy supports, as the build did."""
    if os.name == "nt" or os.uname().machine == "x86_64":
        # With no features named, numba adds this machine's. An empty list would not reach the
        # workers on Windows, which drops a variable that is empty.
        os.environ.update(NUMBA_CPU_NAME="x86-64-v2", NUMBA_CPU_FEATURES="+sse2")


if __name__ == "__main__":
    match_shipped_kernels()
    main()
