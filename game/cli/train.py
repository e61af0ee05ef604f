"""`drillyard train`."""

from pathlib import Path
from typing import Annotated

import typer

from game.cli import (
    arguments,
    duel,
    generational_training,
    league_training,
    live_training,
    trade_off_training,
)
from game.cli.arguments import Json, LevelName, Seed
from game.cli.output import INTERRUPTED, deferred_interrupt, say, show
from game.cli.request import Request
from game.errors import check_choice, printable
from game.storage.decoding import reading
from game.storage.entries import load_rivals
from game.storage.levels import find_level, load_level
from game.storage.library import find_team
from game.storage.teams import save_team
from game.training.curriculum import METHODS
from game.training.report_card import ReportCard
from game.training.trainers.duel import DUEL_TRAINERS
from game.training.trainers.trade_offs import EVOLVERS

_TRAINERS = {"rtneat": live_training.run, "league": league_training.run}
_TRAINERS |= dict.fromkeys(EVOLVERS, trade_off_training.run)
_TRAINERS |= dict.fromkeys(METHODS, generational_training.run)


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
    trainer: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join([*_TRAINERS, *DUEL_TRAINERS])}."),
    ] = None,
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
    level = load_level(level_path := find_level(level_name), duel=True)
    arguments.check_outputs([out, log], [level_path])
    request = Request(
        trainer=trainer or "",
        level=level,
        rivals=load_rivals(level, level_path),
        team=None,
        name=printable(out.stem) if name is None else name,
        seconds=seconds,
        generations=generations,
        rewards=reward or [],
        changes=changes or [],
        milestone=milestone,
        rehearsal=not no_rehearsal,
        log=log,
        seed=seed,
    )
    if level.scenario == "duel":
        duel.train(request, source, out, as_json)
        return
    team_path = find_team(source) if source else None
    team = arguments.open_team(team_path) if team_path else None
    arguments.check_outputs([log], [team_path])
    if name is None and team and team_path and team_path.resolve() == out.resolve():
        request = request._replace(name=team.name)
    if trainer is None:  # --generations alone resumes the team's run
        resumed = team.climb if team and team.climbing and generations is not None else None
        trainer = resumed.trainer if resumed else "rtneat"
    with reading("--trainer"):
        check_choice("trainer", trainer := trainer.lower(), _TRAINERS)

    request = request._replace(trainer=trainer, team=team)
    with deferred_interrupt() as interrupted:
        trained = _TRAINERS[trainer](request, interrupted)
        save_team(trained.team, out)
    grades = [] if interrupted.is_set() else ReportCard(lambda: trained.team).complete()
    card = [{"level": milestone.level.name, **grade._asdict()} for milestone, grade in grades]
    lines = [f"Milestone {n}, {row['level']}: {row['text']}" for n, row in enumerate(card, 1)]
    figures = trained.figures | {"report_card": card, "team": str(out)}
    show(as_json, figures, [*trained.lines, *lines, f"Saved to {out}"])
    if interrupted.is_set():
        say(f"Stopped early. The progress so far is saved in {out}")
        raise typer.Exit(INTERRUPTED)
