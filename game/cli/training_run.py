"""The loop that runs any trainer on the command line, and saves the result however it ends."""

from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from functools import partial
from pathlib import Path
from typing import Any

from game import signals
from game.cli.console import INTERRUPTED, progress_bar, say
from game.cli.outputs import save_somewhere
from game.errors import InputError
from game.jobs.processes import ProcessPool
from game.jobs.workers import WorkerPool
from game.storage.fighters import save_fighter
from game.storage.tables import write_csv
from game.storage.teams import save_team
from game.training.team import Team
from game.training.trainers.trainer import Map, Trainer

_STOPPING = "Stopping at the end of this step. Ctrl-C again saves the one before, and quits now."
# The workers start only after this many scheduled jobs, which take about a second. A shorter run
# would be over before they were ready.
_JOBS_BEFORE_WORKERS = 60


class TrainingRun:
    """Runs a trainer, and saves its result to `out` and its log to the CSV file `log`.

    If `out` cannot be written, the result is saved elsewhere and `out` is changed to that path.
    """

    def __init__(self, trainer: Trainer[Any], out: Path, log: Path | None) -> None:
        self.out, self.status = out, 0
        self.result = trainer.result()
        """The result after the last complete step.

        It is fetched after every step, since a trainer that fails mid-step may not give one.
        """
        self._trainer, self._log = trainer, log
        self._rows: list[Sequence[object]] = []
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
                with self._stop.abandonable():
                    self._train(label, pool.map_in_chunks)
                completed = not self._stop.asked
            except BrokenExecutor:
                if not self._stop.asked:
                    say("Error: a worker process died. It may have run out of memory.")
            except BaseException:  # numba turns some interrupts into errors of its own
                if not self._stop.abandoned:
                    raise
            finally:
                self._save()
                if not completed:
                    say(f"Stopped early. The progress so far is saved in {self.out}")
                    self.status = INTERRUPTED if self._stop.asked else 1

    def _train(self, label: str, map_: Map) -> None:
        trainer = self._trainer
        with progress_bar(label, max(trainer.budget, 1)) as advance:
            while not (trainer.finished or self._stop.asked):
                trainer.step(map_)
                self.result = trainer.result()
                advance(1, trainer.status())
                if self._log and (row := trainer.log_row()):
                    self._rows.append(row)
            if not self._stop.asked:
                trainer.finish(map_)
                self.result = trainer.result()

    def _save(self) -> None:
        """Save the result and then the log, so that the log cannot use up the disk space first."""
        save: Any = save_team if isinstance(self.result, Team) else save_fighter
        wanted, self.out = self.out, save_somewhere(partial(save, self.result), self.out)
        as_asked = self.out == wanted
        try:
            write = partial(write_csv, header=self._trainer.log_columns, rows=self._rows)
            as_asked &= self._log is None or save_somewhere(write, self._log) == self._log
        except InputError as error:
            as_asked = False
            say(f"Error: {error}")
        self.status = int(not as_asked)
