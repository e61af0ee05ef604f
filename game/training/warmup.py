"""Compiles every kernel, or loads it from the cache, so that play never stalls on one."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from evolution import Activation, Genome, crossover
from game.control.brains import ArenaBrains, Soldier
from game.control.controller import Simulation
from game.control.person import PlayerIntent
from game.control.reflexes import plain_words
from game.control.stand_in import PlayerModel
from game.modes.commands import Commander
from game.modes.match import Match
from game.modes.pack_match import PackRound
from game.modes.spec import MatchSpec, Side
from game.modes.trials import run_trials
from game.modes.waves import WAVE_KINDS
from game.training.drills.soldiers import SoldierDrill
from game.training.drills.starting import drill_recruits
from game.training.learners import MIRRORED, senses_to_learn
from game.training.squad import Squad
from game.worlds.arena.kits import RIFLE
from game.worlds.arena.opennero import channels
from game.worlds.arena.rules import DRILL
from game.worlds.arena.senses import senses_offered
from game.worlds.arena.world import ArenaWorld
from game.worlds.levels import STAND_IN_SHAPE, BattleMap, DrillLevel
from game.worlds.measures import Life
from game.worlds.melee.senses import CHANNELS
from game.worlds.melee.state import Task
from game.worlds.pieces import Armoury, Crate, Enemy, EnemyKind, Flag, Pit, Spawn, Wall
from game.worlds.world import Observation

_FEW = replace(MIRRORED, population=4)
_ROVER = Enemy((60.0, 60.0), kind=EnemyKind.ROVER)
_PIT = Pit((300.0, 300.0), (350.0, 350.0))
_BARE = DrillLevel(
    name="Warm-up",
    size=(400.0, 400.0),
    lifetime=0.1,
    spawn=(Spawn((20.0, 20.0)),),
    enemy=(Enemy((60.0, 60.0), kind=EnemyKind.DUMMY),),
)
_FULL = _BARE.changed(
    rewards={"move": 1.0, "take_cover": 1.0},
    given=("friends",),
    flag=(Flag((90.0, 20.0)),),
    enemy=(_ROVER, _ROVER),
    wall=(Wall((50.0, 0.0), (50.0, 40.0)),),
)
_BATTLE = _BARE.as_kind(BattleMap, spawn=2 * _BARE.spawn, enemy=(), group=2, wall=_FULL.wall)


def _generator() -> np.random.Generator:
    return np.random.default_rng(0)


def _bare_arena() -> ArenaWorld:
    return ArenaWorld(_BARE, _BARE.sides([RIFLE] * 2), _generator())


@cache
def _move() -> None:
    arena = _bare_arena()
    arena.step(arena.blank_orders())


@cache
def _sense() -> None:
    arena = _bare_arena()
    arena.request_senses(senses_to_learn(arena.level, _FEW), 2)
    arena.observe()
    arena.tables.plan.sightlines.touches_wall((0.0, 0.0), 0.0)  # as the coach does


@cache
def _think() -> None:
    arena = _bare_arena()
    genome = Genome.dense(["wall.front", "foe.aim"], ["turn"], _generator())
    brains = ArenaBrains([genome] * 2)
    Simulation(arena, {brains: slice(2)})
    brains.decide(Observation(arena.units, arena.perception.values))
    plain_words(genome)


@cache
def _breed() -> None:
    squad = Squad.recruit("", ["foe.aim"], _FEW, _generator())
    squad.record(dict.fromkeys(range(len(squad)), Life()))
    squad.evolve(1)
    squad.converge(0)
    crossover(squad.genomes[0], squad.genomes[1], _generator())


@cache
def _fight() -> None:
    level = _FULL.changed(closing=True, crate=(Crate((200.0, 200.0)),), pit=(_PIT,))
    level = level.changed(armoury=(Armoury((100.0, 300.0)),))
    drill = SoldierDrill(drill_recruits("", level, _FEW, _generator()).squad, level)
    drill.set_playing(True)
    assert drill.person is not None
    drill.person.intent = PlayerIntent(move=(1.0, 0.0), attack=True)
    for _ in range(3 * level.life_ticks):
        drill.tick()
    warm_up_battle()
    drill_recruits("", _BATTLE.changed(given=("mates",)), _FEW, _generator()).tick_for(2)


@cache
def warm_up_battle() -> None:
    """Compile the kernels that a battle under the `tactics` rules needs."""
    genome = Genome.dense(senses_offered(_BATTLE.features, True), ["turn"], _generator())
    side = Side("", (Soldier(genome),) * 2, commander=Commander.CAPTAIN)
    Match(MatchSpec(_BATTLE, (side, side), 0)).finish()


@cache
def _swing() -> None:
    rng = _generator()
    genome = Genome.dense(CHANNELS, ["turn"], rng)
    run_trials([genome], [Task.FLIGHT], 1, 1.0, rng)
    match = PackRound(genome, Task.FIGHT, rng)
    match.person.intent = PlayerIntent(attack=True)
    match.tick()


@cache
def _play_by_the_papers_rules() -> None:
    rng = _generator()
    drill_recruits("", _FULL, _FEW, rng, rules=DRILL).tick()
    veterans = [
        Genome.dense(list(channels(year)), ["turn"], rng, Activation.OPENNERO)
        for year in (2011, 2014)
    ]
    for rules in (DRILL, "nero-2011"):
        arena = _FULL.as_kind(
            BattleMap, rules=rules, friendly_fire=True, spawn=2 * _FULL.spawn, enemy=()
        )
        modern = veterans[0].with_senses(["friends.in_line", "friends.near", "quarry.aim"], rng)
        sides = Side("", tuple(map(Soldier, veterans))), Side("", (Soldier(modern),))
        Match(MatchSpec(arena, sides, 0)).finish()


FIRST_LESSON: dict[str, Callable[[], None]] = {
    "Drilling movement": _move,
    "Wiring senses": _sense,
    "Building brains": _think,
    "Breeding recruits": _breed,
}
"""The parts of the warm-up that the first lesson needs, keyed by the text shown while each runs.

They share few kernels, so that several processes can compile them side by side.
"""

MOST_MODES = FIRST_LESSON | {
    "Issuing kits": _fight,
    "Handing out bats": _swing,
    "Reading up on 2011": _play_by_the_papers_rules,
}
"""The parts of the warm-up for every mode except the duel and Nemesis."""


def warm_up() -> Iterator[str]:
    """Run the parts in `MOST_MODES`, yielding the name of each before it starts."""
    for name, part in MOST_MODES.items():
        yield name
        part()


def warm_up_nemesis() -> Iterator[str]:
    """Yield a name, and then compile the kernels of the stand-in, Nemesis's model of the player.

    The rest of the game does not wait for these kernels.
    """
    yield "Studying your habits"
    rng, idler = np.random.default_rng(0), Genome.from_genes([], ["fire"], [], [])
    for wave in WAVE_KINDS.values():
        wave([idler], rng, PlayerModel.of([0.0] * math.prod(STAND_IN_SHAPE))).tick(PlayerIntent())


def ready_for_nemesis() -> None:
    """Run `warm_up_nemesis` in a worker, so that training between waves can start at once."""
    list(warm_up_nemesis())
