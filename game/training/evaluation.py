"""A test of a team: one life each, with evolution off."""

from collections.abc import Callable, Generator
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np

from evolution.kernels import Table
from game.modes.melee import Melee, bot_of, life_of
from game.training.drills.arena import ArenaDrill
from game.training.squad import Squad
from game.training.team import Team
from game.worlds.levels import Level, MeleeLevel
from game.worlds.measures import Life
from game.worlds.melee.state import NPCS, RULES, Trial

T = TypeVar("T")

Watch = Callable[[int, Table, Table], None]
"""Called after each tick with its number, and the numbers and rows of the soldiers in play."""


def bot_speed(level: MeleeLevel) -> float:
    """The bot's speed in a test: its full speed, unless the level sets another."""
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
    if isinstance(level, MeleeLevel):
        return (yield from _melee_lives(team, level, rng, watch))
    everyone = replace(team, settings=replace(team.settings, population=size))
    drill, numbers = ArenaDrill(Squad(everyone, rng), level, evolving=False), np.arange(size)
    for _ in range(level.life_ticks):
        yield
        drill.play()
        watch(drill.arena.tick, numbers, drill.arena.units[:size])
    return [drill.arena.life(slot) for slot in range(size)]


def _melee_lives(
    team: Team, level: MeleeLevel, rng: np.random.Generator, watch: Watch
) -> Generator[None, None, list[Life]]:
    """One trial of each task in turn. Genome `n` plays as soldiers `4n` to `4n + 3`."""
    slots = range(len(team.genomes))
    melee = Melee(team.genomes, len(slots), bot_of(level))
    numbers, by_task = np.arange(len(slots) * NPCS).reshape(-1, NPCS), []
    for earlier, task in enumerate(level.tasks):
        for slot in slots:
            melee.begin(slot, Trial(slot, task, bot_speed(level), int(rng.integers(2**31))))
        tick = earlier * RULES.time_limit
        while (live := melee.world.trials["live"].copy()).any():
            yield
            melee.tick()
            watch(tick := tick + 1, numbers[live].ravel(), melee.world.units[live, :NPCS].ravel())
        by_task.append([melee.world.trial(slot) for slot in slots])
    return [life_of(trials) for trials in zip(*by_task, strict=True)]
