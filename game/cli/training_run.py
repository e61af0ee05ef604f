"""The loop that runs any trainer on the command line, and saves the result however it ends."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from functools import partial
from typing import Any

from game import signals
from game.cli.checkpoints import Checkpoints, Progress
from game.cli.console import INTERRUPTED, progress_bar, say
from game.jobs.processes import ProcessPool
from game.jobs.workers import WorkerPool
from game.training.trainers.trainer import Map, Trainer

_STOPPING = "Stopping at the end of this step. Ctrl-C again saves the one before, and quits now."
# The workers start only after this many scheduled jobs, which take about a second. A shorter run
# would be over before they were ready.
_JOBS_BEFORE_WORKERS = 60


class TrainingRun:
    """Runs a trainer, and has `checkpoints` save its progress on the way and at the end.

    `work_left` returns the options that would finish the trainer's work from here, and
    `command_line` returns the running command with such options changed.
    """

    def __init__(
        self,
        trainer: Trainer[Any],
        checkpoints: Checkpoints,
        work_left: Callable[[], Mapping[str, object]],
        command_line: Callable[[Mapping[str, object]], str],
    ) -> None:
        self.status = 0
        self._trainer, self._checkpoints = trainer, checkpoints
        self._work_left, self._command_line = work_left, command_line
        self._rows: list[Sequence[object]] = []
        self.progress = self._progress_now()
        """The state after the last complete step.

        It is fetched after every step, since a trainer that fails mid-step may not give one.
        """
        self._stop = signals.StopRequest(lambda: say(_STOPPING))

    def go(self, label: str) -> None:
        """Train, save and set the exit `status`. An unexpected error is raised after saving."""
        completed = False
        with (
            signals.handling(self._stop),
            ProcessPool() as pool,
            WorkerPool(jobs_before_start=_JOBS_BEFORE_WORKERS).at_work(),
        ):
            try:
                with self._checkpoints.taken(lambda: self.progress), self._stop.abandonable():
                    self._train(label, pool.map_in_chunks)
                completed = not self._stop.asked
            except BrokenExecutor:
                if not self._stop.asked:
                    say("Error: a worker process died. It may have run out of memory.")
            except BaseException:  # numba turns some interrupts into errors of its own
                if not self._stop.abandoned:
                    raise
            finally:
                self.status = 0 if self._checkpoints.finish(self.progress) else 1
                if not completed:
                    say(f"Stopped early. The progress so far is saved in {self._checkpoints.out}")
                    if not self.status:
                        say(f"To go on, run: {self.progress.command_to_go_on()}")
                    self.status = INTERRUPTED if self._stop.asked else 1

    def _train(self, label: str, map_: Map) -> None:
        trainer = self._trainer
        with progress_bar(label, max(trainer.budget, 1)) as advance:
            while not (trainer.finished or self._stop.asked):
                trainer.step(map_)
                self.progress = self._progress_now()
                advance(1, trainer.status())
                if self._checkpoints.logging and (row := trainer.log_row()):
                    self._rows.append(row)
                    self.progress = self.progress._replace(row_count=len(self._rows))
            if not self._stop.asked:
                trainer.finish(map_)
                self.progress = self._progress_now()

    def _progress_now(self) -> Progress:
        result, rows = self._trainer.result(), self._rows
        return Progress(result, rows, len(rows), partial(self._command_line, self._work_left()))
