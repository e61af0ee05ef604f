"""Runs an experiment. Each finished run is stored at once, so a study can be resumed."""

import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path

import msgspec

from game.jobs.processes import as_finished
from game.lab.experiment import ConditionRuns, Experiment, Findings, Run
from game.storage.files import write_file, writing_bytes
from game.storage.places import fingerprint
from game.storage.tables import writing_csv


class ExperimentRunner:
    """Runs an experiment with each seed, and keeps its results and report in `folder`."""

    def __init__(self, experiment: Experiment, seeds: Sequence[int], folder: Path) -> None:
        self.experiment = experiment
        self.folder = folder
        self.jobs = [(condition, seed) for seed in seeds for condition in experiment.conditions]
        self._done = {job: run for job in self.jobs if (run := self._stored(*job)) is not None}

    @property
    def finished(self) -> int:
        """How many of the `jobs` are done."""
        return len(self._done)

    def complete(self, executor: Executor, on_run: Callable[[], object]) -> None:
        """Do the missing runs on `executor`, storing each as it ends and then calling `on_run`."""
        missing = [job for job in self.jobs if job not in self._done]
        futures = {executor.submit(self.experiment.run, *job): job for job in missing}
        for future in as_finished(futures):
            condition, seed = job = futures[future]
            text = json.dumps({"condition": condition, "seed": seed, **future.result()})
            write_file(self._path(*job), text)
            self._done[job] = json.loads(text)  # exactly what a resumed study would read
            on_run()

    def report(self) -> Findings:
        """Write `runs.csv`, `summary.md` and `plot.svg`, and return the experiment's summary."""
        from matplotlib import rc_context  # needs the `lab` extra
        from matplotlib.figure import Figure

        runs = {condition: ConditionRuns() for condition in self.experiment.conditions}
        for condition, seed in self.jobs:
            runs[condition].append(self._done[condition, seed])
        rows = [run for group in runs.values() for run in group]
        keys = {key: None for run in rows for key in run if not isinstance(run[key], list | dict)}
        with writing_csv(self.folder / "runs.csv", list(keys)) as add_row:
            for run in rows:
                add_row(run.get(key) for key in keys)

        findings = self.experiment.summarise(runs)
        parts = [_markdown(findings.table), *findings.notes]
        parts += [f"## {title}\n\n{_markdown(table)}" for title, table in findings.more_tables]
        write_file(self.folder / "summary.md", "\n\n".join(parts) + "\n")

        figure = Figure(figsize=(10, 4.5), layout="constrained")
        self.experiment.plot(runs, figure)
        # With a fixed salt, the same results give the same file, which then needs no copy.
        with rc_context({"svg.hashsalt": "lab"}), writing_bytes(self.folder / "plot.svg") as file:
            figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
        return findings

    def _path(self, condition: str, seed: int) -> Path:
        """Return the path of a run's file.

        The name includes a hash of the code and the options, so a run that was made with other code
        or options is never reused.
        """
        key = fingerprint(), self.experiment.name, self.experiment.options_of(condition)
        tag = hashlib.blake2b(msgspec.json.encode(key), digest_size=4).hexdigest()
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
