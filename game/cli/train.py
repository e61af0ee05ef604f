"""`drillyard train`."""

import contextlib
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from game.cli import arguments
from game.cli.arguments import Json, LevelName, Seed, Shuffle, Without
from game.cli.checkpoints import Checkpoints
from game.cli.console import show
from game.cli.outputs import check_outputs, file_option
from game.cli.request import Request, Start
from game.cli.trainers import SQUAD_TRAINERS, duel_trainer, squad_trainer, work_left
from game.cli.training_run import TrainingRun
from game.errors import printable
from game.storage.entries import load_rivals, rival_files
from game.storage.fighters import find_fighter
from game.storage.files import free_path, identity, is_device
from game.storage.levels import find_level, load_any_level
from game.storage.library import find_team
from game.storage.moves import moves_path
from game.training.report_card import ReportCard
from game.training.rolling_exams import ExamRegistry
from game.training.team import Team, free_rival_name
from game.training.trainers.duel.kinds import DUEL_TRAINERS
from game.training.trainers.duel.trainer import FighterPopulation
from game.training.trainers.live import LiveTrainer
from game.training.trainers.trainer import Trainer
from game.worlds.arena.kits import RIFLE, kits
from game.worlds.arena.rules import RULE_SETS, TACTICS
from game.worlds.levels import DuelLevel

_NAMES = ", ".join([*SQUAD_TRAINERS, *DUEL_TRAINERS])


def train(
    context: typer.Context,
    level_name: LevelName,
    out: Annotated[Path, file_option("TEAM", "The file to save the team in.")],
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
    learner: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="rtNEAT's set-up: mirrored, as new squads have, or paper."
        ),
    ] = "",
    kit: Annotated[
        str,
        typer.Option(
            "--kit", metavar="KIT", help=f"One of {', '.join(kits())}; a new squad's is {RIFLE}."
        ),
    ] = "",
    rules: Annotated[
        str,
        typer.Option(
            "--rules",
            metavar="RULES",
            help=f"On a drill, one of {', '.join(RULE_SETS)}; usually {TACTICS}.",
        ),
    ] = "",
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="TEAM", help="On a battle map, scrimmage against this team too."),
    ] = None,
    judge: Annotated[
        str,
        typer.Option(
            metavar="WHAT",
            help="On a battle map: soldier, side, or auto for one and then the other.",
        ),
    ] = "",
    plan: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="On a battle map, keep this plan and scrimmage under it."
        ),
    ] = None,
    drop_line_up: Annotated[
        bool, typer.Option("--drop-line-up", help="Give up the team's proven line-up first.")
    ] = False,
    shuffle: Shuffle = None,
    without: Without = None,
    given: Annotated[
        list[str] | None, typer.Option("--with", metavar="SENSES", help="Give a group of senses.")
    ] = None,
    log: Annotated[Path | None, file_option("FILE.csv", "A row a second, or a generation.")] = None,
    name: Annotated[str | None, typer.Option(help="The team's name; else the file's.")] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Train a squad on a level without the window. It saves as it goes, and on Ctrl-C."""
    level = load_any_level(level_path := find_level(level_name))
    find = find_fighter if isinstance(level, DuelLevel) else find_team
    source_path = find(source) if source else None
    read = (
        [moves_path()] if isinstance(level, DuelLevel) else rival_files(level, level_path).values()
    )
    opposed = {team: find_team(team) for team in against or ()}
    in_place = source_path is not None and identity(source_path) == identity(out)
    check_outputs([out, log], [level_path])
    check_outputs([log] if in_place else [out, log], [source_path, plan, *read, *opposed.values()])
    request = Request(
        trainer=trainer,
        plan=plan,
        name=printable(out.stem if name is None else name),
        seconds=seconds,
        generations=generations,
        rewards=reward or [],
        changes=changes or [],
        learner=learner,
        kit=kit,
        rules=rules,
        against=list(opposed),
        judge=judge,
        drop_line_up=drop_line_up,
        shuffle=shuffle,
        without=without or [],
        given=given or [],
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
        if name is None and team and in_place:
            request = request._replace(name=team.name)
        rivals, named = load_rivals(level, level_path), []
        for opponent in map(arguments.open_team, opposed.values()):
            named.append(free_rival_name(opponent.name, rivals))
            rivals[named[-1]] = opponent.fighters
        chosen = squad_trainer(request._replace(against=named), Start(level, rivals, team))

    checkpoints = Checkpoints(out, log, chosen.log_columns)
    if not in_place:
        checkpoints.report_unfinished_run()
    going_on = {"source": out, "log": _next_log(log)}
    run = TrainingRun(
        chosen,
        checkpoints,
        lambda: going_on | work_left(chosen, milestone),
        partial(arguments.command_line, context),
    )
    run.go(f"Training on {level.name}")
    figures, headline, details = chosen.summary()
    figures = {"seed": request.seed, **figures, "team": str(checkpoints.out)}
    if isinstance(result := run.progress.result, Team):
        grades = []
        exams = chosen.exams if isinstance(chosen, LiveTrainer) else ExamRegistry(lambda: result)
        with contextlib.suppress(KeyboardInterrupt):
            grades = [] if run.status else ReportCard(exams).complete()
        card = [{"level": each.level.name, **grade._asdict()} for each, grade in grades]
        marks = (f"Milestone {n}, {row['level']}: {row['text']}" for n, row in enumerate(card, 1))
        figures["report_card"], details = card, [*details, *marks]
    lines = [f"{headline}, seed {figures['seed']}.", *details, f"Saved to {checkpoints.out}"]
    show(as_json, figures, lines)
    raise typer.Exit(run.status)


def _next_log(log: Path | None) -> Path | None:
    """Return the log for a run that goes on from this one, which must leave this one's alone."""
    if log is None or is_device(log):
        return log
    return free_path(log.parent, f"continued {log.stem}", log.suffix)
