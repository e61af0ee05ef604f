"""A test of a team: one life each, with evolution off."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from game.arena.arena import Arena
from game.arena.level import Level
from game.arena.measures import Life
from game.scenarios.drill import Drill
from game.scenarios.squad import Squad
from game.scenarios.team import Team


def evaluate(
    team: Team,
    level: Level,
    rng: np.random.Generator,
    watch: Callable[[Arena], None] = lambda arena: None,
) -> list[Life]:
    """The life of each of the team's genomes, in order. `watch` sees the arena after every tick."""
    everyone = replace(team, settings=replace(team.settings, population=len(team.genomes)))
    drill = Drill(Squad(everyone, rng), level, evolving=False)
    for _ in range(level.life_ticks):
        drill.play()
        watch(drill.arena)
    return [drill.arena.life(slot) for slot in range(len(team.genomes))]
