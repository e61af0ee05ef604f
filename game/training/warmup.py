"""Compiles every kernel, or loads it from the cache, so that play never stalls on one."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evolution import Activation, Genome, crossover
from game.control.brains import Soldier
from game.control.person import Intent
from game.control.stand_in import Habits
from game.modes.battle import Battle
from game.modes.melee import MeleeMatch
from game.modes.trials import run_trials
from game.modes.waves import WAVE_KINDS
from game.training.drills.arena import ArenaDrill
from game.training.drills.starting import drill_recruits
from game.training.learners import MIRRORED
from game.worlds.arena.opennero import channels
from game.worlds.levels import STAND_IN_SHAPE, BattleMap, DrillLevel
from game.worlds.melee.senses import CHANNELS
from game.worlds.melee.state import Task
from game.worlds.pieces import Enemy, EnemyKind, Flag, Spawn, Wall

STEPS = 6


def warm_up() -> Iterator[str]:
    """Run a tiny drill that uses everything, naming each of the `STEPS` before it starts."""
    rng = np.random.default_rng(0)
    rover = Enemy((60.0, 60.0), kind=EnemyKind.ROVER)
    level = DrillLevel(
        name="Warm-up",
        lifetime=0.1,
        rewards={"move": 1.0, "take_cover": 1.0},
        given=("friends",),
        spawn=(Spawn((20.0, 20.0)),),
        flag=(Flag((90.0, 20.0)),),
        enemy=(rover, rover),
        wall=(Wall((50.0, 0.0), (50.0, 40.0)),),
    )
    yield "Building brains"
    closing = level.changed(closing=True)
    squad = drill_recruits("", closing, replace(MIRRORED, population=4), rng).squad
    drill = ArenaDrill(squad, closing)
    yield "Wiring senses"
    drill.arena.observe()
    yield "Drilling movement"
    drill.set_playing(True)
    assert drill.person is not None
    drill.person.intent = Intent(move=(1.0, 0.0))
    drill.play()
    yield "Breeding recruits"
    for _ in range(3 * level.life_ticks):
        drill.tick()
    squad.evolve(1)
    squad.converge(0)
    crossover(squad.genomes[0], squad.genomes[1], rng)
    yield "Handing out bats"
    run_trials([squad.genomes[0].with_senses(CHANNELS, rng)], [Task.FLIGHT], 1, 1.0, rng)
    match = MeleeMatch(squad.genomes[0], Task.FIGHT, rng)
    match.person.intent = Intent(attack=True)
    match.tick()
    yield "Reading up on 2011"
    old = drill_recruits("", level, replace(MIRRORED, population=4), rng, kit=None)
    old.tick()
    veterans = [
        Genome.dense(list(channels(year)), ["turn"], rng, Activation.OPENNERO)
        for year in (2011, 2014)
    ]
    for rules in ("battle", "nero-2011"):
        arena = level.as_kind(BattleMap, rules=rules, spawn=2 * level.spawn)
        modern = veterans[0].with_senses(["friends.in_line", "friends.near", "quarry.aim"], rng)
        Battle.between(arena, list(map(Soldier, veterans)), [Soldier(modern)], rng).finish()


def warm_up_nemesis() -> Iterator[str]:
    """The stand-in's kernels, which the rest of the game does not wait for."""
    yield "Studying your habits"
    rng, idler = np.random.default_rng(0), Genome.from_genes([], ["fire"], [], [])
    for wave in WAVE_KINDS.values():
        wave([idler], rng, Habits.of([0.0] * math.prod(STAND_IN_SHAPE))).tick(Intent())


def ready_for_nemesis() -> None:
    """For a worker process, so that the first pause loses no time."""
    list(warm_up_nemesis())
