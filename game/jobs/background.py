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
    """Steps a trainer in one worker process.

    The worker keeps no state, so stopping it loses only the steps in progress. If the worker dies,
    `on_death` is called, and the next `advance` starts a new one.
    """

    def __init__(self, on_death: Callable[[], object]) -> None:
        self._on_death, self._pool = on_death, ProcessPool(1)
        self._submitted_trainer: object = None
        self._future: Future[Any] | None = None

    def prepare(self, work: Callable[[], object]) -> None:
        """Start the worker now, and have it call `work` before it gets its first trainer."""
        self._pool.submit(work)

    def advance(self, trainer: SomeTrainer) -> SomeTrainer | None:
        """Return a copy of `trainer` that has taken more steps, or None if that is not ready yet.

        This never blocks, so call it repeatedly. Passing another trainer abandons the previous one.
        """
        if self._future and self._submitted_trainer is not trainer and not self._future.done():
            self.stop()
        try:
            if self._future is None or self._submitted_trainer is not trainer:
                self._submitted_trainer, self._future = trainer, self._pool.submit(_work, trainer)
            return cast(SomeTrainer, self._future.result()) if self._future.done() else None
        except BrokenExecutor as error:
            _log.info("The training process has died: %s", error)
            self.stop()
            self._on_death()
            return None

    def stop(self) -> None:
        """End the worker now."""
        self._submitted_trainer = self._future = None
        self._pool.shutdown()


def _work(trainer: SomeTrainer) -> SomeTrainer:
    for _ in range(trainer.steps_per_job):
        trainer.step()
        if trainer.finished:
            trainer.finish()
            break
    return trainer
