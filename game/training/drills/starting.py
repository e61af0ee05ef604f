"""Picks the drill that a level asks for."""

import math
from functools import partial

import numpy as np

from game.training.curriculum import CurriculumRun
from game.training.drills.arena import ArenaDrill
from game.training.drills.drill import Drill
from game.training.drills.melee import CurriculumDrill, MeleeDrill
from game.training.drills.rehearsal import Rehearsals
from game.training.learners import senses_to_learn
from game.training.squad import Squad
from game.training.team import Rivals, TrainingSettings
from game.worlds.arena.rules import RULE_SETS, SOLDIER
from game.worlds.levels import BattleMap, DrillLevel, Level, MeleeLevel
from game.worlds.melee.senses import STARTING_SENSES
from game.worlds.pieces import SELF_PLAY, Enemy, EnemyKind, Flag
from game.worlds.world import TICKS_PER_SECOND

_RIVALS = 25
_CROSSING = 1_100  # units: a life lasts long enough to walk this far


def as_drill(level: Level) -> Level:
    """A battle map as a place to train: the second side is the squad's own past champions.

    Points become flags.
    """
    if not isinstance(level, BattleMap):
        return level
    ours, theirs = level.spawn
    rivals = Enemy(theirs.at, theirs.scatter, kind=EnemyKind.TEAM, team=SELF_PLAY, count=_RIVALS)
    speed = RULE_SETS[level.rules].bodies[SOLDIER.body].speed
    lifetime = min(level.lifetime, _CROSSING / speed / TICKS_PER_SECOND)
    return level.as_kind(
        DrillLevel,
        spawn=(ours,),
        flag=level.flag + tuple(Flag(point.at) for point in level.point),
        point=(),
        enemy=(rivals,),
        lifetime=math.ceil(lifetime),
    )


def start_drill(
    squad: Squad,
    level: Level,
    evolving: bool = True,
    rehearsing: bool = True,
    run: CurriculumRun | None = None,
) -> Drill:
    """Put a squad on a level. If `run` is for that level's tasks, the drill only shows it."""
    squad.rehearse(())
    if run and isinstance(level, MeleeLevel) and run.tasks == level.tasks:
        return CurriculumDrill(squad, level, evolving, run)
    drill = _drill(squad, as_drill(level), evolving)
    if rehearsing:
        drill.rehearse = Rehearsals(drill, partial(_drill, evolving=False)).tick
    return drill


def _drill(squad: Squad, level: Level, evolving: bool) -> Drill:
    if isinstance(level, MeleeLevel):
        return MeleeDrill(squad, level, evolving)
    return ArenaDrill(squad, level, evolving)


def drill_recruits(
    name: str,
    level: Level,
    settings: TrainingSettings,
    rng: np.random.Generator,
    rivals: Rivals | None = None,
) -> Drill:
    """Put a new squad of random brains on a level."""
    level = as_drill(level)
    senses = STARTING_SENSES if isinstance(level, MeleeLevel) else senses_to_learn(level, settings)
    squad = Squad.recruit(name, senses, settings, rng)
    squad.rivals |= rivals or {}
    return start_drill(squad, level)
