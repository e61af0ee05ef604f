"""The one loop for every trainer on the command line. However it ends, the work is saved."""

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
_FEW = 60  # errands, which take about a second. Helpers would not be ready for fewer


class TrainingRun:
    """Drives a trainer, and saves it to `out`. That changes if it cannot be written."""

    def __init__(self, trainer: Trainer[Any], out: Path, log: Path | None) -> None:
        self.out, self.status = out, 0
        self.result = trainer.result()
        """As of the last whole step. It is taken each time, as a broken trainer may give none."""
        self._trainer, self._log = trainer, log
        self._rows: list[Sequence[object]] = []
        self._stop = signals.StopRequest(lambda: say(_STOPPING))

    def go(self, label: str) -> None:
        """Train and save, and set the exit `status`. An unexpected error is raised after that."""
        whole = False
        with signals.handling(self._stop), ProcessPool() as pool, WorkerPool(spared=_FEW).at_work():
            try:
                with self._stop.abandonable():
                    self._train(label, pool.map_in_chunks)
                whole = not self._stop.asked
            except BrokenExecutor:
                if not self._stop.asked:
                    say("Error: a worker process died. It may have run out of memory.")
            except BaseException:  # numba turns some interrupts into errors of its own
                if not self._stop.abandoned:
                    raise
            finally:
                self._save()
                if not whole:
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
        """The team goes first, so that the log cannot take the last of the disk from it."""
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
