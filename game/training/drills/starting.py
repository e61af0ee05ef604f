"""Starts the right kind of drill for a level, and turns battle maps into drill levels."""

import math
from typing import cast

import numpy as np

from game.modes.spec import battle_map, check_brains
from game.training.curriculum import CurriculumRun
from game.training.drills.drill import Drill
from game.training.drills.field import as_fielded
from game.training.drills.melee import CurriculumDrill, MeleeDrill
from game.training.drills.sides import SideDrill, judges_sides
from game.training.drills.soldiers import SoldierDrill
from game.training.learners import senses_to_learn
from game.training.squad import Squad
from game.training.team import Rivals, Team, TrainingSettings
from game.worlds.arena.kits import RIFLE, SOLDIER, outfit
from game.worlds.arena.rules import TACTICS
from game.worlds.levels import ArenaLevel, BattleMap, Level, MeleeLevel, ScrimmageLevel
from game.worlds.measures import WIN
from game.worlds.melee.senses import STARTING_SENSES
from game.worlds.pieces import SELF_PLAY, Enemy, EnemyKind, Flag
from game.worlds.world import TICKS_PER_SECOND

_SCRIMMAGE_SIDE, _SCRIMMAGE_SECONDS = 10, 25
_CROSSING = 1_100  # world units; under the papers' rules, a life is long enough to walk this far


def as_drill(level: Level) -> Level:
    """Return a level as a squad trains on it. A battle map becomes a scrimmage.

    The second side becomes the squad's own past champions, and control points become flags. A
    scrimmage rewards winning, unless its level gives that reward a weight of its own.
    """
    if isinstance(level, ScrimmageLevel) and WIN not in level.rewards:
        return level.changed(rewards={WIN: 1.0} | level.rewards)
    if not isinstance(level, BattleMap):
        return level
    (ours, theirs), rules = battle_map(level).spawn, level.rule_set
    count = level.group or _SCRIMMAGE_SIDE
    rivals = Enemy(theirs.at, theirs.scatter, kind=EnemyKind.TEAM, team=SELF_PLAY, count=count)
    crossing = _CROSSING / outfit(rules, SOLDIER)[0].speed / TICKS_PER_SECOND
    lifetime = min(level.lifetime, _SCRIMMAGE_SECONDS if rules.tactical else crossing)
    return level.as_kind(
        ScrimmageLevel,
        rewards={WIN: 1.0} | level.rewards,
        time_limit=level.lifetime,
        territory=bool(level.point),
        closing=False if rules.tactical and not level.closes else level.closing,
        spawn=(ours,),
        flag=level.flag + tuple(Flag(point.at) for point in level.point),
        point=(),
        enemy=(rivals,),
        lifetime=math.ceil(lifetime),
    )


def drill_against(level: BattleMap, foes: Team, side: int) -> ArenaLevel:
    """Return a drill that repeats one battle: groups of `side` soldiers against all of `foes`."""
    drill = cast(ArenaLevel, as_drill(level))
    [own], count = drill.enemy, len(foes.genomes)
    enemy = Enemy(own.at, own.scatter, kind=EnemyKind.TEAM, team=foes.name, count=count)
    return drill.changed(enemy=(enemy,), group=side)


def start_drill(
    squad: Squad,
    level: Level,
    evolving: bool = True,
    rehearsing: bool = True,
    run: CurriculumRun | None = None,
) -> Drill:
    """Return a drill of `squad` on `level`.

    If `run` is a generational run on that level's tasks, the drill only displays the run.
    """
    squad.rehearse(())
    if run and isinstance(level, MeleeLevel) and run.tasks == level.tasks:
        return CurriculumDrill(squad, level, evolving, run)
    level = as_drill(level)
    for name in level.teams:
        check_brains(name, squad.rivals[name])
    if isinstance(level, ScrimmageLevel):  # its whole battles come later, and must not fail then
        check_brains(squad.name, squad.soldiers)
    drill: Drill
    if isinstance(level, MeleeLevel):
        drill = MeleeDrill(squad, level, evolving)
    elif isinstance(level, ScrimmageLevel) and judges_sides(squad, level):
        drill = SideDrill(squad, level, evolving)
    else:
        drill = SoldierDrill(squad, level, evolving)
    drill.rehearsals.wanted = rehearsing
    return drill


def rightly_judged(drill: Drill) -> Drill:
    """Return `drill`, or a new drill in its place if its squad is due to be judged another way.

    While the player plays the enemy, the squad is judged as soldiers.
    """
    level = drill.level
    sides = isinstance(level, ScrimmageLevel) and judges_sides(drill.squad, level)
    if drill.person or sides == isinstance(drill, SideDrill):
        return drill
    return start_drill(drill.squad, level, drill.evolving, drill.rehearsals.wanted)


def with_a_seat(drill: Drill) -> Drill:
    """Return `drill`, or if it judges sides, a drill of soldiers that the player can join."""
    if not isinstance(drill, SideDrill):
        return drill
    joinable = SoldierDrill(drill.squad, drill.level, drill.evolving)
    joinable.rehearsals.wanted = drill.rehearsals.wanted
    return joinable


def drill_recruits(
    name: str,
    level: Level,
    settings: TrainingSettings,
    rng: np.random.Generator,
    rivals: Rivals | None = None,
    kit: str = RIFLE,
    rules: str = TACTICS,
) -> Drill:
    """Return a drill of a new squad of random brains, which plays plain drills by `rules`."""
    level, senses = as_drill(level), STARTING_SENSES
    if isinstance(level, ArenaLevel):
        senses = tuple(senses_to_learn(as_fielded(level, rules), settings))
    squad = Squad.recruit(name, senses, settings, rng, kit, rules)
    squad.rivals |= rivals or {}
    return start_drill(squad, level)
