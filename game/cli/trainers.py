"""Builds the trainer that the options of `drillyard train` ask for."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from evolution.bounds import check_range
from game.cli.arguments import choices, warn
from game.cli.request import Request, Start
from game.cli.settings import with_settings
from game.control.brains import fill_slots
from game.errors import InputError, check_choice
from game.modes.duel import warm_up_duel
from game.storage.decoding import folded, reading
from game.storage.moves import load_moves
from game.training import coach
from game.training.curriculum import METHODS, CurriculumRun
from game.training.drills.drill import Drill
from game.training.team import Team, TrainingSettings
from game.training.trainers import trade_offs
from game.training.trainers.curriculum import CurriculumTrainer
from game.training.trainers.duel.kinds import DUEL_TRAINERS, trainer_of
from game.training.trainers.duel.trainer import DuelTrainer, FighterPopulation
from game.training.trainers.live import LiveTrainer
from game.training.trainers.pack import PackSettings, PackTrainer
from game.training.trainers.trade_offs import EVOLVERS, TradeOffTrainer
from game.training.trainers.trainer import Trainer
from game.worlds.levels import (
    MeleeLevel,
)
from game.worlds.melee.state import Task
from game.worlds.world import TICKS_PER_SECOND

_SECONDS = 240
_GENERATIONS = {"curriculum": 300, "pack": 200, "trade-offs": 150}


def _live(request: Request, start: Start) -> LiveTrainer:
    if request.generations is not None:
        raise InputError("--generations: rtNEAT has none. Give --seconds, or another --trainer")
    seconds = _SECONDS if request.seconds is None else request.seconds
    with reading("--seconds"):
        check_range("the time", seconds, 0, 10**9)
    drill, ticks = request.drill(start), round(seconds * TICKS_PER_SECOND)
    if request.milestone and not drill.ready_for_milestone(ticks):
        life = drill.level.life_ticks / TICKS_PER_SECOND
        raise InputError(f"--milestone: train with a reward for at least one life, {life:.3g} s")
    if ticks and not drill.learning:
        warn("no reward applies on this level, so nothing will be learned. See --reward.")
    if ticks:
        _coach(drill)
    return LiveTrainer(drill, ticks, request.milestone, request.rehearsal)


def _coach(drill: Drill) -> None:
    """Log the warnings that the window would show: ineffective rewards, and the coach's advice."""
    sentences = [
        *coach.idle_rewards(drill).values(),
        coach.level_fault(drill.level, drill.features),
    ]
    for sentence in dict.fromkeys([*sentences, coach.advice(drill) if drill.rewards else None]):
        warn(sentence)


def _trade_offs(request: Request, start: Start) -> TradeOffTrainer:
    """Build a multi-objective trainer. Each reward is an objective, so only its sign counts."""
    if request.seconds is not None or request.milestone:
        raise InputError(f"--trainer {request.trainer} takes no --seconds or --milestone")
    of_drill = "population", "lifetime", "group", "bot_speed"
    settings, _ = request.settings(trade_offs.SETTINGS, *of_drill)
    changes = [text for text in request.changes if folded(text.split("=")[0]) in of_drill]
    drill = request._replace(changes=changes).drill(start)
    with reading("--reward"):
        task = replace(drill.team(), proven=None), drill.level, drill.rewards
        trainer = TradeOffTrainer(*task, drill.squad.rng, request.trainer, settings)
    _coach(drill)
    trainer.budget = request.budget(_GENERATIONS["trade-offs"])
    return trainer


def _curriculum(request: Request, start: Start) -> CurriculumTrainer:
    """Build a curriculum trainer for Fight or Flight.

    It resumes the team's run if that has the same trainer and tasks. Otherwise it starts a new run,
    from the team's genomes if there is a team.
    """
    level, team, name = start.level, start.team, request.trainer
    if not isinstance(level, MeleeLevel):
        raise InputError(f"--trainer {name} is only for fight, flight and fight-or-flight")
    if request.seconds is not None or request.rewards:
        raise InputError(f"--trainer {name} takes --generations, not --seconds or --reward")
    request.refuse_drill_options(f"--trainer {name}")
    run = team.run if team else None
    run = run if run and (run.trainer, run.tasks) == (name, level.tasks) else None
    defaults = run.method if run else METHODS[name]
    method, values = request.settings(defaults, "bot_speed", "population")
    speed = values.get("bot_speed", run.fixed_speed if run else level.bot_speed)
    with reading("--set"):
        population = {key: value for key, value in values.items() if key == "population"}
        settings = with_settings(team.settings if team else TrainingSettings(), population)
        check_range("bot_speed", speed or 0, 0, 1)
    if run:
        run = replace(run, method=method, seed=request.seed if request.seed_given else run.seed)
        run = run.resized(settings.population) if population else run
    else:
        parents = fill_slots(settings.population, team.genomes) if team else settings.population
        run = CurriculumRun.start(name, method, level.tasks, request.seed, parents)
    team = replace(team or Team(name="", genomes=run.parents), name=request.name, settings=settings)
    trainer = CurriculumTrainer(run.at_speed(speed), level, team, request.milestone)
    trainer.budget = request.budget(_GENERATIONS["curriculum"])
    return trainer


def _pack(request: Request, start: Start) -> PackTrainer:
    if not isinstance(start.level, MeleeLevel) or len(start.level.tasks) < len(Task):
        raise InputError("--trainer pack is only for fight-or-flight")
    if request.seconds is not None or request.rewards or request.milestone:
        raise InputError("--trainer pack takes no --seconds, --reward or --milestone")
    request.refuse_drill_options("--trainer pack")
    (settings, _), rng = request.settings(PackSettings()), np.random.default_rng(request.seed)
    trainer = PackTrainer(settings, rng, request.name, start.team)
    trainer.budget = request.budget(_GENERATIONS["pack"])
    return trainer


SQUAD_TRAINERS: dict[str, Callable[[Request, Start], Trainer[Team]]] = {
    "rtneat": _live,
    **dict.fromkeys(EVOLVERS, _trade_offs),
    **dict.fromkeys(METHODS, _curriculum),
    "pack": _pack,
}


def squad_trainer(request: Request, start: Start) -> Trainer[Team]:
    """Return the trainer that `--trainer` names.

    With no name it is rtNEAT, unless `--generations` is given and the team has a run to resume.
    """
    run = start.team.run if start.team and request.generations is not None else None
    name = request.trainer.lower() or (run.trainer if run else "rtneat")
    with reading("--trainer"):
        check_choice("trainer", name, SQUAD_TRAINERS)
    return SQUAD_TRAINERS[name](request._replace(trainer=name), start)


def work_left(trainer: Trainer[Any], milestone: bool) -> dict[str, int]:
    """Return the `seconds` or `generations` that a new run needs to finish the trainer's work."""
    steps = int(trainer.budget - trainer.steps)
    if isinstance(trainer, LiveTrainer):  # a milestone can be set only after a whole life
        life = math.ceil(trainer.drill.level.life_ticks / TICKS_PER_SECOND)
        return {"seconds": max(steps, life if milestone else 0)}
    return {"generations": steps}


def duel_trainer(request: Request, start: FighterPopulation | None) -> DuelTrainer:
    """Return the duel trainer that `--trainer` names.

    With no name it is the one whose networks have the same controls as `start`, or else ANNBot.
    """
    if request.seconds is not None or request.rewards or request.milestone:
        raise InputError("the duel takes --generations, not --seconds, --reward or --milestone")
    request.refuse_drill_options("the duel")
    usual = trainer_of(start) if start else "annbot"
    [kind] = map(
        DUEL_TRAINERS.__getitem__, choices("trainer", [request.trainer or usual], DUEL_TRAINERS)
    )
    settings, _ = request.settings(kind.defaults)
    with reading("--from"):
        trainer = kind(load_moves(), request.seed, settings, start)
    trainer.name, trainer.budget = request.name, request.budget(kind.budget)
    list(warm_up_duel(load_moves()))  # compile once, not once in each worker
    return trainer
