"""`drillyard train`."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from evolution.bounds import check_range
from game.arena.level import Level
from game.arena.measures import REWARDS, SKILLS
from game.arena.rules import TICKS_PER_SECOND
from game.cli import arguments
from game.cli.arguments import Json, LevelName, Seed
from game.cli.output import INTERRUPTED, deferred_interrupt, progress_bar, say, show
from game.errors import InputError, printable
from game.scenarios.drill import Drill
from game.scenarios.progress import mean_rates, readings, skill_shares
from game.scenarios.squad import Squad
from game.scenarios.team import Team, TrainingSettings
from game.storage.decoding import reading
from game.storage.levels import find_level, load_level
from game.storage.library import find_team
from game.storage.tables import AddRow, writing_csv
from game.storage.teams import save_team

_LOG_COLUMNS = ("seconds", "births", "species", "mean_links", *SKILLS, *REWARDS)


def train(
    level_name: LevelName,
    out: Annotated[Path, typer.Option(metavar="TEAM", help="Where to save the team.")],
    source: Annotated[
        str | None, typer.Option("--from", metavar="TEAM", help="Train this team further.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="Game time to train for.")] = 240,
    reward: Annotated[
        list[str] | None, typer.Option(metavar="NAME=W", help="Move a slider, from -1 to 1.")
    ] = None,
    milestone: Annotated[bool, typer.Option("--milestone", help="End with a milestone.")] = False,
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting.")
    ] = None,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write a row every game second.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The team's name; else the file's.")] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Train a squad on a level without the window. Ctrl-C saves the progress so far."""
    level_path, team_path = find_level(level_name), find_team(source) if source else None
    level, team = load_level(level_path), arguments.open_team(team_path) if team_path else None
    arguments.check_outputs([out, log], [level_path])
    arguments.check_outputs([log], [team_path])
    with reading("--seconds"):
        check_range("the time", seconds, 0, 10**9)
    if name is None:
        in_place = team and team_path and team_path.resolve() == out.resolve()
        name = team.name if team and in_place else printable(out.stem)
    seed = arguments.chosen_seed(seed)
    drill = _drill(level, team, name, reward or [], changes or [], np.random.default_rng(seed))
    ticks, births = round(seconds * TICKS_PER_SECOND), drill.squad.population.births
    if milestone and ticks < drill.level.life_ticks:
        raise InputError(f"--milestone: train for at least one life, {drill.level.lifetime:g} s")
    if ticks and not drill.learning:
        say("Warning: no reward applies on this level, so nothing will be learned. See --reward.")

    with deferred_interrupt() as interrupted, writing_csv(log, _LOG_COLUMNS) as add_row:
        _run(drill, ticks, interrupted, add_row if log else None, births)
        if milestone and not interrupted.is_set():
            drill.squad.set_milestone(drill.as_played())
        save_team(drill.team(), out)

    lives, births = drill.latest_lives(), drill.squad.population.births - births
    figures = {
        "ticks": drill.arena.tick,
        "births": births,
        "seed": seed,
        "team": str(out),
        "skills": skill_shares(lives, drill.features),
    }
    trained = (
        f"Trained for {drill.arena.tick / TICKS_PER_SECOND:g} s: {births:,} births, seed {seed}."
    )
    progress = [f"{each.text}." for each in readings(lives, drill.level, drill.features)]
    show(as_json, figures, [trained, *progress, f"Saved to {out}"])
    if interrupted.is_set():
        say(f"Stopped early. The progress so far is saved in {out}")
        raise typer.Exit(INTERRUPTED)


def _drill(
    level: Level,
    team: Team | None,
    name: str,
    rewards: list[str],
    changes: list[str],
    rng: np.random.Generator,
) -> Drill:
    """The drill that the options describe. A level without sliders takes the team's."""
    sliders = level.rewards or (team.level.rewards if team and team.level else {})
    moved = arguments.assignments("--reward", rewards, REWARDS)
    with reading("--reward"):
        level = level.changed(rewards=sliders | moved)
    settings = team.settings if team else TrainingSettings()
    values = arguments.assignments(
        "--set", changes, ["lifetime", *arguments.setting_names(settings)]
    )
    with reading("--set"):
        settings = arguments.with_settings(settings, values)
        level = level.changed(lifetime=values.get("lifetime", level.lifetime))
    if team is None:
        return Drill.with_recruits(name, level, settings, rng)
    return Drill(Squad(replace(team, name=name, settings=settings), rng), level)


def _run(
    drill: Drill, ticks: int, interrupted: threading.Event, add_row: AddRow | None, births: int
) -> None:
    with progress_bar(f"Training on {drill.level.name}", max(ticks, 1)) as advance:
        while drill.arena.tick < ticks and not interrupted.is_set():
            stretch = min(TICKS_PER_SECOND, ticks - drill.arena.tick)
            for _ in range(stretch):
                drill.tick()
            latest = readings(drill.latest_lives(), drill.level, drill.features)
            advance(stretch, latest[0].text if latest else "")
            if add_row:
                add_row(_log_row(drill, births))


def _log_row(drill: Drill, earlier_births: int) -> list[object]:
    lives, population = drill.latest_lives(), drill.squad.population
    shares = [*skill_shares(lives, drill.features).values()]
    shares += mean_rates(lives).values() if lives else [None] * len(REWARDS)
    return [
        f"{drill.arena.tick / TICKS_PER_SECOND:.10g}",
        population.births - earlier_births,
        len(population.species),
        round(float(np.mean([len(genome.links) for genome in population.genomes])), 2),
        *(share and round(share, 4) for share in shares),
    ]
