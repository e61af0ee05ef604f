"""`drillyard train`."""

import threading
from pathlib import Path
from typing import Annotated, Any

import typer

from game.cli import arguments
from game.cli.arguments import Json, LevelName, Seed
from game.cli.output import INTERRUPTED, deferred_interrupt, progress_bar, say, show
from game.cli.trainers import SQUAD_TRAINERS, Request, Start, duel_trainer, squad_trainer
from game.errors import printable
from game.jobs.pool import WorkerPool
from game.storage.entries import load_rivals
from game.storage.fighters import find_fighter, save_fighter
from game.storage.levels import find_level, load_any_level
from game.storage.library import find_team
from game.storage.tables import writing_csv
from game.storage.teams import save_team
from game.training.report_card import ReportCard
from game.training.team import Team
from game.training.trainers.duel import DUEL_TRAINERS, FighterPopulation
from game.training.trainers.trainer import Trainer
from game.worlds.levels import DuelLevel

_NAMES = ", ".join([*SQUAD_TRAINERS, *DUEL_TRAINERS])


def train(
    level_name: LevelName,
    out: Annotated[Path, typer.Option(metavar="TEAM", help="The file to save the team in.")],
    source: Annotated[
        str | None, typer.Option("--from", metavar="TEAM", help="Train this team further.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(help="Game time for rtNEAT; 240.")] = None,
    reward: Annotated[
        list[str] | None, typer.Option(metavar="NAME=W", help="Move a slider, from -1 to 1.")
    ] = None,
    milestone: Annotated[bool, typer.Option("--milestone", help="End with a milestone.")] = False,
    no_rehearsal: Annotated[
        bool, typer.Option("--no-rehearsal", help="Use milestones only as the paper does.")
    ] = False,
    trainer: Annotated[str, typer.Option(metavar="NAME", help=f"One of {_NAMES}.")] = "",
    generations: Annotated[
        int | None, typer.Option(min=0, help="The most for the other trainers.")
    ] = None,
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting.")
    ] = None,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="A row a second, or a generation.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The team's name; else the file's.")] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Train a squad on a level without the window. Ctrl-C saves the progress so far."""
    level = load_any_level(level_path := find_level(level_name))
    find = find_fighter if isinstance(level, DuelLevel) else find_team
    source_path = find(source) if source else None
    arguments.check_outputs([out, log], [level_path])
    arguments.check_outputs([log], [source_path])
    request = Request(
        trainer=trainer,
        name=printable(out.stem) if name is None else name,
        seconds=seconds,
        generations=generations,
        rewards=reward or [],
        changes=changes or [],
        milestone=milestone,
        rehearsal=not no_rehearsal,
        seed=arguments.chosen_seed(seed),
        seed_given=seed is not None,
    )
    chosen: Trainer[Team] | Trainer[FighterPopulation]
    if isinstance(level, DuelLevel):
        chosen = duel_trainer(request, arguments.open_fighter(source_path) if source_path else None)
    else:
        team = arguments.open_team(source_path) if source_path else None
        if name is None and team and source_path and source_path.resolve() == out.resolve():
            request = request._replace(name=team.name)
        chosen = squad_trainer(request, Start(level, load_rivals(level, level_path), team))

    with deferred_interrupt() as interrupted:
        _drive(chosen, f"Training on {level.name}", log, interrupted)
        result = chosen.result()
        save_team(result, out) if isinstance(result, Team) else save_fighter(result, out)

    figures, headline, details = chosen.summary()
    figures = {"seed": request.seed, **figures, "team": str(out)}
    if isinstance(result, Team):
        grades = [] if interrupted.is_set() else ReportCard(lambda: result).complete()
        card = [{"level": each.level.name, **grade._asdict()} for each, grade in grades]
        marks = (f"Milestone {n}, {row['level']}: {row['text']}" for n, row in enumerate(card, 1))
        figures["report_card"], details = card, [*details, *marks]
    show(as_json, figures, [f"{headline}, seed {figures['seed']}.", *details, f"Saved to {out}"])
    if interrupted.is_set():
        say(f"Stopped early. The progress so far is saved in {out}")
        raise typer.Exit(INTERRUPTED)


def _drive(trainer: Trainer[Any], label: str, log: Path | None, stop: threading.Event) -> None:
    """The one loop for every trainer: step it until it has finished, or until `stop` is set."""
    with (
        WorkerPool() as pool,
        writing_csv(log, trainer.log_columns) as add_row,
        progress_bar(label, max(trainer.budget, 1)) as advance,
    ):
        while not (trainer.finished or stop.is_set()):
            trainer.step(pool.map_in_chunks)
            advance(1, trainer.status())
            if log and (row := trainer.log_row()):
                add_row(row)
        if not stop.is_set():
            trainer.finish(pool.map_in_chunks)
