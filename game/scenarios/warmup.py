"""Compiles every kernel, or loads it from the cache, so that play never stalls on one."""

from collections.abc import Iterator

import numpy as np

from evolution import crossover
from game.arena.level import Enemy, EnemyKind, Flag, Level, Spawn, Wall
from game.arena.pilot import Intent
from game.scenarios.drill import Drill
from game.scenarios.team import TrainingSettings

STEPS = 4


def warm_up() -> Iterator[str]:
    """Run a tiny drill that uses everything, naming each of the `STEPS` before it starts."""
    rng = np.random.default_rng(0)
    rover = Enemy((60.0, 60.0), kind=EnemyKind.ROVER)
    level = Level(
        name="Warm-up",
        lifetime=0.1,
        rewards={"move": 1.0},
        spawn=(Spawn((20.0, 20.0)),),
        flag=(Flag((90.0, 20.0)),),
        enemy=(rover, rover),
        wall=(Wall((50.0, 0.0), (50.0, 40.0)),),
    )
    yield "Building brains"
    drill = Drill.with_recruits("", level, TrainingSettings(population=4), rng)
    yield "Wiring senses"
    drill.perception.read()
    yield "Drilling movement"
    drill.take_seat()
    drill.intent = Intent(move=(1.0, 0.0))
    drill.play()
    yield "Breeding recruits"
    for _ in range(2 * level.life_ticks):
        drill.tick()
    drill.squad.converge(0)
    crossover(drill.squad.genomes[0], drill.squad.genomes[1], rng)
