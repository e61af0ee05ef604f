"""`evolve`: the loop over `ask` and `tell`, with workers, a history and a checkpoint."""

import contextlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from evolution.arguments import check_type
from evolution.bounds import check_range
from evolution.checkpoints import MAX_CHECKPOINT_BYTES, GenerationRecord, record_in, resume
from evolution.checkpoints import checkpoint as checkpoint_of
from evolution.files import load_with, replace_file
from evolution.genes import HIDDEN
from evolution.genome import Genome
from evolution.multiobjective.evolver import Evolver
from evolution.multiobjective.speciated import Speciated
from evolution.scoring import Score, score_each, workers_for

HistoryRow = dict[str, float]


@dataclass
class EvolutionRun:
    """An `evolver`, and the `history` of its run, with a row for each generation.

    A row is a dict of numbers, so `pandas.DataFrame(run.history)` is a table. It has:

    - `generation`, from 1, and the `evaluations` so far.
    - `best`, the best genome's objective, with its `margin`; and the population's `median`. With
      several objectives they are `best_1`, `best_2` and so on.
    - `hidden` and `links`: the size of the best genome.
    - `front` and `species`: the size of the Pareto front, and the number of species.
    """

    evolver: Evolver
    history: list[HistoryRow] = field(default_factory=list, repr=False)
    species: list[dict[int, int]] = field(default_factory=list, repr=False)
    """For each generation, the size of each species, by a number that it keeps while it lives."""
    interrupted: bool = False
    """Whether Ctrl-C ended the run."""

    @property
    def best(self) -> Genome:
        """The genome to take. Raises `ValueError` if not even one generation has been scored."""
        return self.evolver.best


def evolve(
    evolver: Evolver,
    score: Score,
    generations: int | None = None,
    *,
    jobs: int | Executor = 1,
    until: Callable[[EvolutionRun], object] | None = None,
    callback: Callable[[EvolutionRun], object] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    save_every: int = 1,
    progress: bool = True,
    batch: bool = False,
) -> EvolutionRun:
    """Evolve for some `generations`, or `until(run)` is true, or until Ctrl-C, and return the run.

    `score(genome, rng)` returns the genome's objective, or a sequence of them. Lower is better. If
    it takes all its luck from `rng`, the run is the same whatever `jobs` is: a number of processes,
    or any `concurrent.futures` executor. With `batch`, `score(genomes, rng)` is called once for
    each generation, in this process, and returns a row for each genome.

    `callback(run)` is called after each generation. `progress` shows a bar on a terminal.

    The run is saved to the file `checkpoint` after every `save_every` generations, and at its end.
    If that file exists, `evolver` becomes the saved one, and `generations` counts the saved ones.

    Raises `ScoreError`, which names the genome, if `score` fails. Raises `ValueError` if the
    checkpoint is damaged or is that of another kind of run, and leaves the file alone.
    """
    check_type("evolver", evolver, Evolver, "evolver_for(senses, actions)")
    check_range("save_every", save_every, 1, np.inf)
    check_range("generations", generations or 0, 0, np.inf)
    if not hasattr(jobs, "submit"):
        check_range("jobs", jobs, 1, 1 if batch else 4_096)
    run, path = EvolutionRun(evolver), None if checkpoint is None else Path(checkpoint)
    if path and path.exists():
        _resume(run, path)
    elif path:
        _save(run, path)  # so that a bad path fails now, and not after hours
    try:
        with workers_for(jobs) as executor, _progress_bar(run, generations, progress) as show:
            finished = run.history and until and until(run)
            while not finished and (generations is None or len(run.history) < generations):
                genomes = evolver.ask()
                seed = int(evolver.rng.integers(2**63))
                if batch:
                    evolver.tell(score(genomes, np.random.default_rng(seed)))
                else:
                    evolver.tell(score_each(genomes, score, seed, executor))
                run.species.append(_species_sizes(evolver))
                run.history.append(_row_for(evolver, len(run.history) + 1))
                if path and not len(run.history) % save_every:
                    _save(run, path)
                show()
                if callback:
                    callback(run)
                finished = until and until(run)
    except KeyboardInterrupt:
        run.interrupted = True
    if path and not run.interrupted and len(run.history) % save_every:
        _save(run, path)
    return run


def _save(run: EvolutionRun, path: Path) -> None:
    record = [
        GenerationRecord([*row], [*row.values()], [*species.items()])
        for row, species in zip(run.history, run.species, strict=True)
    ]
    replace_file(path, checkpoint_of(run.evolver, record))


def _resume(run: EvolutionRun, path: Path) -> None:
    """Make the run's own evolver the saved one, so that the caller's name for it stays good."""
    sorter = run.evolver.sorter
    saved, record = load_with(
        path, MAX_CHECKPOINT_BYTES, lambda d: (resume(d, sorter), record_in(d))
    )
    ours, theirs = _set_up_of(run.evolver), _set_up_of(saved)
    for part in ours:
        if ours[part] != theirs.get(part):
            raise ValueError(f"{path}: this run has another {part}. Give another checkpoint")
    run.evolver.rng.bit_generator.state, saved.rng = saved.rng.bit_generator.state, run.evolver.rng
    vars(run.evolver).update(vars(saved))
    for each in record:
        values = (np.inf if value is None else value for value in each.values)
        run.history.append(dict(zip(each.names, values, strict=True)))
        run.species.append(dict(each.species))


def _set_up_of(evolver: object) -> dict[str, object]:
    if not isinstance(evolver, Evolver):
        return {}
    genomes = evolver.genomes or evolver.ask()
    return {
        "algorithm": type(evolver),
        "population size": evolver.size,
        "setting": (evolver.settings, evolver.reevaluate),
        "sense or action": (set(genomes[0].senses), set(genomes[0].actions)),
        "activation": (genomes[0].activation, genomes[0].output_activation),
    }


def _row_for(evolver: Evolver, generation: int) -> HistoryRow:
    row: HistoryRow = {"generation": generation, "evaluations": evolver.evaluations}
    objectives, best = evolver.objectives, evolver.best
    margins = evolver.margins[0] if evolver.reevaluate else np.zeros(objectives.shape[1])
    columns = {"best": objectives[0], "margin": margins, "median": np.median(objectives, axis=0)}
    for name, values in columns.items():
        for number, value in enumerate(values.tolist(), 1):
            row[f"{name}_{number}" if len(values) > 1 else name] = value
    return row | {
        "hidden": int(np.count_nonzero(best.neurons["action"] == HIDDEN)),
        "links": int(np.count_nonzero(best.links["enabled"])),
        "front": len(evolver.front()),
        "species": len(_species_sizes(evolver)),
    }


def _species_sizes(evolver: Evolver) -> dict[int, int]:
    if not isinstance(evolver, Speciated):
        return {0: evolver.size}
    return {niche.number: len(niche.members) for niche in evolver.niches}


@contextlib.contextmanager
def _progress_bar(
    run: EvolutionRun, total: int | None, wanted: bool
) -> Iterator[Callable[[], None]]:
    """Yield a function that brings the bar up to date. There is no bar in a log or a pipe."""
    from rich import console, progress

    screen = console.Console(stderr=True)
    columns = *progress.Progress.get_default_columns(), progress.MofNCompleteColumn()
    hidden = not (wanted and (screen.is_terminal or screen.is_jupyter))
    with progress.Progress(*columns, console=screen, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task("Evolving", total=total, completed=len(run.history))

        def show() -> None:
            best = ", ".join(f"{each:.4g}" for each in run.evolver.objectives[0])
            bar.update(task, completed=len(run.history), description=f"Best: {best}")

        yield show
