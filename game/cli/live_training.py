"""`drillyard train` with rtNEAT."""

import threading
from dataclasses import replace

import numpy as np

from evolution.bounds import check_range
from game.cli import arguments
from game.cli.output import progress_bar, say
from game.cli.request import Request, Trained
from game.errors import InputError
from game.storage.decoding import reading
from game.storage.tables import writing_csv
from game.training.drills.drill import Drill
from game.training.drills.starting import as_drill, drill_recruits, start_drill
from game.training.progress import mean_rates, skill_shares
from game.training.squad import Squad
from game.training.team import TrainingSettings
from game.worlds.arena.rules import TICKS_PER_SECOND
from game.worlds.measures import REWARDS, SKILLS

_SECONDS = 240
_LOG_COLUMNS = ("seconds", "births", "species", "mean_links", *SKILLS, *REWARDS)


def run(request: Request, interrupted: threading.Event) -> Trained:
    """Train for the time asked, or until interrupted."""
    if request.generations is not None:
        raise InputError("--generations: rtNEAT has none. Give --seconds, or another --trainer")
    seconds = _SECONDS if request.seconds is None else request.seconds
    with reading("--seconds"):
        check_range("the time", seconds, 0, 10**9)
    seed = arguments.chosen_seed(request.seed)
    drill = drill_of(request, np.random.default_rng(seed))
    squad, ticks = drill.squad, round(seconds * TICKS_PER_SECOND)
    if request.milestone and (ticks < drill.level.life_ticks or not drill.learning):
        life = drill.level.life_ticks / TICKS_PER_SECOND
        raise InputError(f"--milestone: train with a reward for at least one life, {life:.3g} s")
    if ticks and not drill.learning:
        say("Warning: no reward applies on this level, so nothing will be learned. See --reward.")

    done, earlier_births = 0, squad.population.births
    with (
        writing_csv(request.log, _LOG_COLUMNS) as add_row,
        progress_bar(f"Training on {drill.level.name}", max(ticks, 1)) as advance,
    ):
        while done < ticks and not interrupted.is_set():
            stretch = min(TICKS_PER_SECOND, ticks - done)
            for _ in range(stretch):
                drill.tick()
            done += stretch
            advance(stretch, next((each.text for each in drill.readings()), ""))
            if request.log:
                add_row(_log_row(drill, done, earlier_births))
    if request.milestone and not interrupted.is_set():
        if not squad.judged:  # a milestone's long lives are still being rehearsed
            squad.rehearse(())
        squad.set_milestone(drill.as_played())

    births = squad.population.births - earlier_births
    skills = skill_shares(drill.latest_lives(), drill.features)
    lines = [f"Trained for {done / TICKS_PER_SECOND:g} s: {births:,} births, seed {seed}."]
    figures = {"ticks": done, "births": births, "seed": seed, "skills": skills}
    return Trained(drill.team(), figures, lines + [each.text for each in drill.readings()])


def drill_of(request: Request, rng: np.random.Generator) -> Drill:
    """The drill that the options describe. A level without sliders takes the team's."""
    level, team = as_drill(request.level), request.team
    sliders = level.rewards or (team.level.rewards if team and team.level else {})
    moved = arguments.assignments("--reward", request.rewards, REWARDS)
    with reading("--reward"):
        level = level.changed(rewards=sliders | moved)
    settings = team.settings if team else TrainingSettings()
    of_level = "bot_speed" if level.tasks else "lifetime"
    names = [of_level, *arguments.setting_names(settings)]
    values = arguments.assignments("--set", request.changes, names)
    with reading("--set"):
        settings = arguments.with_settings(settings, values)
        level = level.changed(**{of_level: values.get(of_level, getattr(level, of_level))})
    if team is None:
        return drill_recruits(request.name, level, settings, rng, request.rivals)
    team = replace(
        team,
        name=request.name,
        settings=settings,
        climbing=False,
        rivals=team.rivals | request.rivals,
    )
    return start_drill(Squad(team, rng), level, rehearsing=request.rehearsal)


def _log_row(drill: Drill, ticks: int, earlier_births: int) -> list[object]:
    lives, population = drill.latest_lives(), drill.squad.population
    shares = [*skill_shares(lives, drill.features).values()]
    shares += mean_rates(lives).values() if lives else [None] * len(REWARDS)
    return [
        f"{ticks / TICKS_PER_SECOND:.10g}",
        population.births - earlier_births,
        len(population.species),
        round(float(np.mean([len(genome.links) for genome in population.genomes])), 2),
        *(share and round(share, 4) for share in shares),
    ]
