"""Carries an experiment out. Each finished run is stored at once, so a study can be resumed."""

import hashlib
import io
import json
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, as_completed
from pathlib import Path

import msgspec

from game.lab.experiment import Experiment, Findings, Run
from game.storage.files import writing
from game.storage.tables import writing_csv


class Study:
    """An experiment, its seeds and the folder for its results."""

    def __init__(self, experiment: Experiment, seeds: Sequence[int], folder: Path) -> None:
        self.experiment = experiment
        self.folder = folder
        self.jobs = [(condition, seed) for seed in seeds for condition in experiment.conditions()]
        self._done = {job: run for job in self.jobs if (run := self._stored(*job)) is not None}

    @property
    def finished(self) -> int:
        """How many of the `jobs` are done."""
        return len(self._done)

    def complete(self, executor: Executor, on_run: Callable[[], object]) -> None:
        """Do the runs that are still missing."""
        missing = [job for job in self.jobs if job not in self._done]
        futures = {executor.submit(self.experiment.run, *job): job for job in missing}
        for future in as_completed(futures):
            condition, seed = job = futures[future]
            text = json.dumps({"condition": condition, "seed": seed, **future.result()})
            with writing(self._path(*job)) as file:
                file.write(text)
            self._done[job] = json.loads(text)  # exactly what a resumed study would read
            on_run()

    def report(self) -> Findings:
        """Write `runs.csv`, `summary.md` and `plot.svg`."""
        from matplotlib.figure import Figure  # needs the `lab` extra

        conditions = self.experiment.conditions()
        runs = {
            name: [self._done[job] for job in self.jobs if job[0] == name] for name in conditions
        }
        rows = [run for condition in conditions for run in runs[condition]]
        keys = {key: None for run in rows for key in run if not isinstance(run[key], list | dict)}
        with writing_csv(self.folder / "runs.csv", list(keys)) as add_row:
            for run in rows:
                add_row(run.get(key) for key in keys)

        findings = self.experiment.summarise(runs)
        with writing(self.folder / "summary.md") as file:
            parts = [_markdown(findings.table), *findings.notes]
            parts += [f"## {title}\n\n{_markdown(table)}" for title, table in findings.more_tables]
            file.write("\n\n".join(parts) + "\n")

        figure, picture = Figure(figsize=(10, 4.5), layout="constrained"), io.StringIO()
        self.experiment.plot(runs, figure)
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
        with writing(self.folder / "plot.svg") as file:
            file.write(picture.getvalue())
        return findings

    def _path(self, condition: str, seed: int) -> Path:
        """Named after the options too, so that runs with other options are never mixed in."""
        options = msgspec.json.encode([self.experiment.name, self.experiment.options_of(condition)])
        tag = hashlib.blake2b(options, digest_size=4).hexdigest()
        return self.folder / "runs" / f"{condition}-{seed}-{tag}.json"

    def _stored(self, condition: str, seed: int) -> Run | None:
        try:
            run = json.loads(self._path(condition, seed).read_bytes())
        except (OSError, ValueError):  # missing or damaged: it is run again
            return None
        return run if isinstance(run, dict) else None


def _markdown(table: list[list[str]]) -> str:
    header, *body = table
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
