"""Picks the scenario that a level asks for."""

import math
from functools import partial

import numpy as np

from game.training.drills.arena import ArenaDrill
from game.training.drills.drill import Drill
from game.training.drills.melee import MeleeDrill
from game.training.drills.rehearsal import Rehearsals
from game.training.squad import Squad
from game.training.team import Rivals, TrainingSettings
from game.worlds.arena.rules import RULE_SETS, TICKS_PER_SECOND
from game.worlds.arena.senses import senses_offered
from game.worlds.arena.world import features_of
from game.worlds.levels import SELF_PLAY, Enemy, EnemyKind, Flag, Level
from game.worlds.melee.senses import STARTING_SENSES

_RIVALS = 25
_CROSSING = 1_100  # units: a life lasts long enough to walk this far


def as_drill(level: Level) -> Level:
    """A battle map as a place to train: the second side is the squad's own past champions.

    Points become flags.
    """
    if not level.two_sided:
        return level
    ours, theirs = level.spawn
    rivals = Enemy(theirs.at, theirs.scatter, kind=EnemyKind.TEAM, team=SELF_PLAY, count=_RIVALS)
    lifetime = min(level.lifetime, _CROSSING / RULE_SETS[level.rules].speed / TICKS_PER_SECOND)
    return level.changed(
        scenario="drill",
        spawn=(ours,),
        flag=level.flag + tuple(Flag(point.at) for point in level.point),
        point=(),
        enemy=(rivals,),
        lifetime=math.ceil(lifetime),
    )


def start_drill(
    squad: Squad, level: Level, evolving: bool = True, rehearsing: bool = True
) -> Drill:
    """Put a squad on a level. A climb that was for other tasks is set aside."""
    level = as_drill(level)
    if squad.climb is None or squad.climb.tasks != level.tasks:
        squad.climbing = False
    squad.rehearse(())
    training = _scenario(squad, level, evolving)
    if rehearsing:
        training.rehearse = Rehearsals(training, partial(_scenario, evolving=False)).tick
    return training


def _scenario(squad: Squad, level: Level, evolving: bool) -> Drill:
    return (MeleeDrill if level.tasks else ArenaDrill)(squad, level, evolving)


def drill_recruits(
    name: str,
    level: Level,
    settings: TrainingSettings,
    rng: np.random.Generator,
    rivals: Rivals | None = None,
) -> Drill:
    """Put a new squad of random brains on a level."""
    level = as_drill(level)
    senses = STARTING_SENSES if level.tasks else senses_offered(features_of(level))
    squad = Squad.recruit(name, senses, settings, rng)
    squad.rivals |= rivals or {}
    return start_drill(squad, level)
