"""Runs any trainer in a worker process, so that the window never waits for it."""

import logging
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from typing import Any, TypeVar, cast

from game.jobs.processes import ProcessPool
from game.training.trainers.trainer import Trainer

_log = logging.getLogger(__name__)

SomeTrainer = TypeVar("SomeTrainer", bound=Trainer[Any])


class BackgroundRunner:
    """The worker keeps nothing, so ending it loses only the work in hand.

    If the worker dies, `on_death` is called, and the next `advance` starts another.
    """

    def __init__(self, on_death: Callable[[], object]) -> None:
        self._on_death, self._pool = on_death, ProcessPool(1)
        self._sent: object = None
        self._trip: Future[Any] | None = None

    def prepare(self, work: Callable[[], object]) -> None:
        """Start the worker now, with something to do before its first trainer."""
        self._pool.submit(work)

    def advance(self, trainer: SomeTrainer) -> SomeTrainer | None:
        """A copy of `trainer` that has done more work, if it is ready. Call it until it is."""
        if self._trip and self._sent is not trainer and not self._trip.done():
            self.stop()
        try:
            if self._trip is None or self._sent is not trainer:
                self._sent, self._trip = trainer, self._pool.submit(_work, trainer)
            return cast(SomeTrainer, self._trip.result()) if self._trip.done() else None
        except BrokenExecutor as error:
            _log.info("The training process has died: %s", error)
            self.stop()
            self._on_death()
            return None

    def stop(self) -> None:
        """End the worker now."""
        self._sent = self._trip = None
        self._pool.shutdown()


def _work(trainer: SomeTrainer) -> SomeTrainer:
    for _ in range(trainer.steps_per_job):
        trainer.step()
        if trainer.finished:
            trainer.finish()
            break
    return trainer
