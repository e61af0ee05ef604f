"""Lessons: the scrimmage that teaches what a review has found to be missing."""

import statistics
from typing import NamedTuple

from game.control.brains import Soldier
from game.modes.plans import Plan
from game.training.drills.starting import drill_against
from game.training.review import OPENING, WhatIf
from game.training.skills import BATTLE_SKILLS, sliders_for
from game.training.team import Team
from game.worlds.arena.kits import kits
from game.worlds.levels import ArenaLevel


class BattleLesson(NamedTuple):
    """A scrimmage against the reviewed battle's enemy, whom its `level` calls by their `name`."""

    level: ArenaLevel
    name: str
    foes: tuple[Soldier, ...]
    kit: str | None  # the kit to change to, if that is the lesson
    plan: Plan | None  # the plan to train under, if that is the lesson


def lesson_for(what_if: WhatIf, side: int) -> BattleLesson:
    """Return the lesson that would make a what-if come true for one side. It lends nothing."""
    ours, theirs = what_if.spec.sides[side], what_if.spec.sides[1 - side]
    kit, foes = (
        statistics.mode(each.kit for each in ours.soldiers),
        Team.of(theirs.name, theirs.soldiers),
    )
    level = drill_against(what_if.spec.level, foes, ours.size)
    return BattleLesson(
        level.changed(rewards=sliders_for(kit, BATTLE_SKILLS.get(what_if.change))),
        foes.name,
        theirs.soldiers,
        kit if what_if.change in kits() else None,
        ours.plan if what_if.change == OPENING else None,
    )
