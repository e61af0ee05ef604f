"""A test of a team: one life each, with evolution off."""

from collections.abc import Callable, Generator
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np

from evolution import Brains
from evolution.kernels import Table
from game.training.drills.arena import ArenaDrill
from game.training.drills.melee import life_of
from game.training.squad import Squad
from game.training.team import Team
from game.worlds.levels import Level
from game.worlds.measures import Life
from game.worlds.melee.senses import CHANNELS
from game.worlds.melee.state import NPCS, RULES, Trial
from game.worlds.melee.world import ACTIONS, MeleeWorld

T = TypeVar("T")

Watch = Callable[[int, Table, Table], None]
"""Called after each tick with its number, and the numbers and rows of the soldiers in play."""


def bot_speed(level: Level) -> float:
    """A test is at the top of the ladder, unless the level sets a speed."""
    return 1.0 if level.bot_speed is None else level.bot_speed


def run_to_end(steps: Generator[None, None, T]) -> T:
    """Run a generator to its end, and return its result."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return cast(T, end.value)


def evaluate(
    team: Team, level: Level, rng: np.random.Generator, watch: Watch = lambda *_: None
) -> list[Life]:
    """The life of each of the team's genomes, in order."""
    return run_to_end(evaluation_steps(team, level, rng, watch))


def evaluation_steps(
    team: Team, level: Level, rng: np.random.Generator, watch: Watch = lambda *_: None
) -> Generator[None, None, list[Life]]:
    """`evaluate`, a tick at a time."""
    size = len(team.genomes)
    if level.tasks:
        return (yield from _bout_lives(team, level, rng, watch))
    everyone = replace(team, settings=replace(team.settings, population=size))
    drill, numbers = ArenaDrill(Squad(everyone, rng), level, evolving=False), np.arange(size)
    for _ in range(level.life_ticks):
        yield
        drill.play()
        watch(drill.arena.tick, numbers, drill.arena.units[:size])
    return [drill.arena.life(slot) for slot in range(size)]


def _bout_lives(
    team: Team, level: Level, rng: np.random.Generator, watch: Watch
) -> Generator[None, None, list[Life]]:
    """One trial of each task in turn. Genome `n` plays as soldiers `4n` to `4n + 3`."""
    slots = range(len(team.genomes))
    melee = MeleeWorld(len(slots), Brains(team.genomes, CHANNELS, ACTIONS), level.habits)
    numbers, trials = np.arange(len(slots) * NPCS).reshape(-1, NPCS), []
    copied = bool(level.stand_in)
    for earlier, task in enumerate(level.tasks):
        for slot in slots:
            trial = Trial(slot, task, bot_speed(level), int(rng.integers(2**31)))
            melee.begin(slot, trial._replace(human=copied, stand_in=copied))
        tick = earlier * RULES.time_limit
        while (live := melee.trials["live"].copy()).any():
            yield
            melee.think()
            melee.step()
            watch(tick := tick + 1, numbers[live].ravel(), melee.fighters[live, :NPCS].ravel())
        trials.append([melee.trial(slot) for slot in slots])
    return [life_of(trials) for trials in zip(*trials, strict=True)]
