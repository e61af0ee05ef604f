"""Compiles every kernel, or loads it from the cache, so that play never stalls on one."""

from collections.abc import Iterator

import numpy as np

from evolution import Activation, Genome, crossover
from game.arena import habits
from game.arena.bouts.senses import CHANNELS
from game.arena.bouts.state import Task
from game.arena.level import Enemy, EnemyKind, Flag, Level, Spawn, Wall
from game.arena.opennero import channels
from game.arena.pilot import Intent
from game.scenarios.battle import Battle
from game.scenarios.crew import NO_BRAIN
from game.scenarios.drill import Drill
from game.scenarios.match import Match
from game.scenarios.starting import train_recruits
from game.scenarios.team import TrainingSettings
from game.scenarios.trials import try_out
from game.scenarios.waves import WEAPONS

STEPS = 6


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
    squad = train_recruits("", level, TrainingSettings(population=4), rng).squad
    drill = Drill(squad, level)
    yield "Wiring senses"
    drill.perception.read()
    yield "Drilling movement"
    drill.take_seat()
    drill.intent = Intent(move=(1.0, 0.0))
    drill.play()
    yield "Breeding recruits"
    for _ in range(2 * level.life_ticks):
        drill.tick()
    squad.converge(0)
    crossover(squad.genomes[0], squad.genomes[1], rng)
    yield "Handing out bats"
    try_out([squad.genomes[0].with_senses(CHANNELS, rng)], [Task.FLIGHT], 1, 1.0, rng)
    Match(drill.team(), Task.FIGHT, rng).tick(Intent(attack=True))
    yield "Reading up on 2011"
    veterans = [
        Genome.dense(list(channels(year)), ["turn"], rng, Activation.OPENNERO)
        for year in (2011, 2014)
    ]
    for rules in ("battle", "nero-2011"):
        arena = level.changed(scenario="battle", rules=rules, spawn=2 * level.spawn)
        modern = veterans[0].with_senses(["friends.in_line", "quarry.aim"], rng)
        Battle(arena, veterans, [modern], rng).finish()


def warm_up_nemesis() -> Iterator[str]:
    """The stand-in's kernels, which the rest of the game does not wait for."""
    yield "Studying your habits"
    rng = np.random.default_rng(0)
    for wave in WEAPONS.values():
        wave([NO_BRAIN], rng, np.zeros((habits.BANDS, habits.TRAITS))).tick(Intent())


def ready_for_nemesis() -> None:
    """For a worker process, so that the first pause loses no time."""
    list(warm_up_nemesis())
