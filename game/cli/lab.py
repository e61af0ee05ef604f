"""`drillyard lab`: one subcommand for each experiment."""

from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Annotated

import typer

from game.cli import arguments
from game.cli.arguments import Jobs, Json, Out
from game.cli.output import INTERRUPTED, progress_bar, say, show
from game.errors import check_choice
from game.jobs.pool import local_pool
from game.lab.experiment import Experiment
from game.lab.fight_or_flight import FightOrFlight
from game.lab.learning import Learning
from game.lab.live_bouts import LiveBouts
from game.lab.study import Study
from game.scenarios.ladder import METHODS
from game.scenarios.warmup import warm_up
from game.storage.decoding import reading
from game.storage.places import home

app = typer.Typer(
    help="Run an experiment on all cores. Run it again to resume it.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Runs = Annotated[int, typer.Option(min=1, max=100_000, help="Seeded runs of each condition.")]
FirstSeed = Annotated[int, typer.Option(min=0, help="The first run's seed; the rest count up.")]


@app.command()
def learning(
    seconds: Annotated[int, typer.Option(min=5, help="Game time to train for.")] = 120,
    runs: Runs = 10,
    seed: FirstSeed = 0,
    jobs: Jobs = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """How fast squads learn the flag and enemy drills, and whether the skill travels."""
    _conduct(Learning(seconds), range(seed, seed + runs), jobs, out, as_json)


@app.command("fight-or-flight")
def fight_or_flight(
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(METHODS)}; may be repeated."),
    ] = None,
    generations: Annotated[int, typer.Option(min=1, help="When to give a run up.")] = 300,
    runs: Runs = 10,
    seed: FirstSeed = 0,
    jobs: Jobs = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Which methods beat the bot at full speed. By default 1mode, mode-mutation and best."""
    methods = tuple(dict.fromkeys(method or ["1mode", "mode-mutation", "best"]))
    with reading("--method"):
        for name in methods:
            check_choice("method", name, METHODS)
    _conduct(FightOrFlight(methods, generations), range(seed, seed + runs), jobs, out, as_json)


@app.command("live-bouts")
def live_bouts(
    runs: Runs = 10, seed: FirstSeed = 0, jobs: Jobs = None, out: Out = None, as_json: Json = False
) -> None:
    """How soon rtNEAT meets the damage goals of Fight and Flight, with the bot at 40% speed."""
    _conduct(LiveBouts(), range(seed, seed + runs), jobs, out, as_json)


def _conduct(
    experiment: Experiment, seeds: range, jobs: int | None, out: Path | None, as_json: bool
) -> None:
    arguments.require_extra("lab", "matplotlib")
    folder = out or home() / "lab" / experiment.name
    arguments.check_outputs([folder / "runs.csv"], [])
    study = Study(experiment, seeds, folder)
    if study.finished:
        say(f"Resuming: {study.finished} of {len(study.jobs)} runs are already in {folder}")
    try:
        with progress_bar(experiment.name, len(study.jobs), study.finished) as advance:
            list(warm_up())  # compile once, not once in each worker
            with local_pool(jobs) as pool:
                study.complete(pool, advance)
    except (KeyboardInterrupt, BrokenExecutor) as error:
        stopped = isinstance(error, KeyboardInterrupt)
        say(
            f"{'Stopped' if stopped else 'A worker died'}. {study.finished} of {len(study.jobs)} "
            f"runs are saved in {folder}; the same command resumes."
        )
        raise typer.Exit(INTERRUPTED if stopped else 1) from None
    findings = study.report()
    figures = {"runs": len(study.jobs), **findings.figures, "out": str(folder)}
    show(as_json, figures, [f"Results are in {folder}"], findings.table)
