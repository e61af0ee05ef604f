"""`drillyard train` with one of the generational methods for Fight or Flight."""

import threading
from dataclasses import replace

import numpy as np

from evolution.bounds import check_range
from game.cli import arguments
from game.cli.output import progress_bar
from game.cli.request import Request, Trained
from game.control.brains import fill_slots
from game.errors import InputError
from game.modes.trials import objectives_of
from game.storage.decoding import reading
from game.storage.tables import writing_csv
from game.training.curriculum import METHODS, CurriculumRun
from game.training.squad import Squad
from game.training.team import Team, TrainingSettings

_GENERATIONS = 300


def run(request: Request, interrupted: threading.Event) -> Trained:
    """Train for the generations asked, until the ladder is won, or until interrupted."""
    if not request.level.tasks:
        raise InputError(
            f"--trainer {request.trainer} is only for fight, flight and fight-or-flight"
        )
    if request.seconds is not None or request.rewards:
        raise InputError(
            f"--trainer {request.trainer} takes --generations, not --seconds or --reward"
        )
    climb, settings = _climb(request)
    start, objectives = climb, objectives_of(climb.tasks)
    generations = _GENERATIONS if request.generations is None else request.generations
    columns = ["generation", "bot_speed", "modes", *(objective.name for objective in objectives)]

    with (
        writing_csv(request.log, columns) as add_row,
        progress_bar(f"Training on {request.level.name}", max(generations, 1)) as advance,
    ):
        while climb.generation < start.generation + generations:
            if climb.won or interrupted.is_set():
                break
            climb = climb.next_generation()
            advance(1, f"bot at {climb.bot_speed:.0%}, {sum(climb.goals.met)} goals met")
            averages = zip(objectives, climb.goals.averages, strict=True)
            scores = (round(objective.score(average), 2) for objective, average in averages)
            add_row([climb.generation, climb.bot_speed, len(climb.parents[0].modes), *scores])
        advance(0, "choosing the champion")
        genomes = climb.parents if interrupted.is_set() else climb.contest()[0]

    team = request.team or Team(name="", genomes=genomes)
    squad = Squad(replace(team, name=request.name, settings=settings), np.random.default_rng(0))
    squad.adopt(start, start.parents)
    squad.adopt(climb, genomes)
    level = request.level.changed(bot_speed=climb.fixed_speed)
    if request.milestone and not interrupted.is_set():
        squad.set_milestone(level)
    done = climb.generation - start.generation
    figures = {
        "ticks": climb.steps - start.steps,
        "births": done * len(genomes),
        "generations": done,
        "bot_speed": climb.bot_speed,
        "won": climb.won,
        "seed": climb.seed,
    }
    standing = "The goals are met" if climb.won else "Still working"
    lines = [f"Trained for {done} generations, {climb.generation} in all, seed {climb.seed}."]
    lines.append(f"{standing} with the bot at {climb.bot_speed:.0%} speed.")
    lines += map(lambda each, average: each.describe(average), objectives, climb.goals.averages)
    return Trained(squad.team(level), figures, lines)


def _climb(request: Request) -> tuple[CurriculumRun, TrainingSettings]:
    """The team's own run if this trainer was on it; else a new one, from any team given."""
    team, tasks = request.team, request.level.tasks
    own = team.climb if team and team.climbing else None
    if own and (own.trainer, own.tasks) != (request.trainer, tasks):
        own = None
    method = own.method if own else METHODS[request.trainer]
    names = ["bot_speed", *([] if own else ["population"]), *arguments.setting_names(method)]
    values = arguments.assignments("--set", request.changes, names)
    with reading("--set"):
        method = arguments.with_settings(method, values)
        population = {name: values[name] for name in values if name == "population"}
        settings = arguments.with_settings(
            team.settings if team else TrainingSettings(), population
        )
        speed = values.get("bot_speed", own.fixed_speed if own else request.level.bot_speed)
        check_range("bot_speed", speed or 0, 0, 1)
    if own:
        seed = own.seed if request.seed is None else request.seed
        return replace(own, method=method, seed=seed).at_speed(speed), settings
    size = settings.population
    parents = fill_slots(size, team.genomes) if team else size
    seed = arguments.chosen_seed(request.seed)
    return CurriculumRun.start(request.trainer, method, tasks, seed, parents).at_speed(
        speed
    ), settings
