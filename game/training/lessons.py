"""Lessons: the scrimmage that teaches what a review has found to be missing."""

import statistics
from typing import NamedTuple

from game.control.brains import Soldier
from game.modes.plans import Plan
from game.training.drills.starting import drill_against
from game.training.review import OPENING, WhatIf
from game.training.skills import BATTLE_SKILLS, sliders_for
from game.training.team import Team
from game.worlds.arena.kits import kit_noun, kits
from game.worlds.levels import ArenaLevel


class BattleLesson(NamedTuple):
    """A scrimmage against the reviewed battle's enemy, whom its `level` calls by their `name`."""

    level: ArenaLevel
    name: str
    foes: tuple[Soldier, ...]
    kit: str | None  # the kit to change to, if that is the lesson
    plan: Plan | None  # the plan to train under, if that is the lesson
    about: str  # a sentence on what has been set up


def lesson_for(what_if: WhatIf, side: int) -> BattleLesson:
    """Return the lesson that would make a what-if come true for one side. It lends nothing."""
    ours, theirs = what_if.spec.sides[side], what_if.spec.sides[1 - side]
    kit, foes = (
        statistics.mode(each.kit for each in ours.soldiers),
        Team.of(theirs.name, theirs.soldiers),
    )
    level = drill_against(what_if.spec.level, foes, ours.size)
    skill = BATTLE_SKILLS.get(what_if.change)
    stress = "under the new plan" if what_if.change == OPENING else f"with {kit_noun(kit)}s"
    stress = f"with the sliders set for {skill.noun}" if skill else stress
    return BattleLesson(
        level.changed(rewards=sliders_for(kit, skill)),
        foes.name,
        theirs.soldiers,
        kit if what_if.change in kits() else None,
        ours.plan if what_if.change == OPENING else None,
        f"They now train against {foes.name}, {stress}. Ctrl+Z undoes it.",
    )
