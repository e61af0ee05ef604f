"""Loads the compiled numba kernels in the background while the menu is showing."""

import threading
from collections.abc import Collection, Iterator

from evolution.kernels.cache import NotCompiledError, only_loading
from game.jobs.workers import WarmUpPart, WorkerPool
from game.modes.duel import warm_up_duel
from game.storage.moves import load_moves
from game.training import warmup


class KernelLoader:
    """Loads the kernels of each part of the warm-up in turn, on a background thread.

    If a part is not in the cache, the thread waits for any `workers` to compile it. Compiling on
    the thread itself would hold the global interpreter lock, and make the window stutter.
    """

    def __init__(self, workers: WorkerPool | None = None) -> None:
        self._workers = workers
        self._loaded = {name: threading.Event() for name in warmup.MOST_MODES}
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._load_each, daemon=True)

    def begin(self) -> None:
        """Start loading, and start any workers compiling. Further calls do nothing."""
        if self._thread.ident is None:
            if self._workers:
                self._workers.start([warmup.ready_for_nemesis, _ready_for_the_duel])
            self._thread.start()

    def has(self, parts: Collection[str] = warmup.MOST_MODES) -> bool:
        """Return whether the named parts are loaded. Raises the first error met by any part."""
        if self._error:
            raise self._error
        return all(self._loaded[name].is_set() for name in parts)

    def until(self, parts: Collection[str] = warmup.MOST_MODES) -> Iterator[str]:
        """Yield the name of each part, and then wait until that part is loaded."""
        for name in parts:
            yield name
            self._loaded[name].wait()
        self.has(parts)

    def _load_each(self) -> None:
        for name, part in warmup.MOST_MODES.items():
            try:
                self._load(part)
            except Exception as error:  # raised again in the main thread
                self._error = self._error or error
            self._loaded[name].set()

    def _load(self, part: WarmUpPart) -> None:
        try:
            with only_loading():
                part()
        except NotCompiledError:
            if self._workers:
                self._workers.wait_for(part)
            part()


def _ready_for_the_duel() -> None:
    list(warm_up_duel(load_moves(), watched=True))
