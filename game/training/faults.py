"""Finds in a squad's exam results what it is doing wrong in a mission, to make the hints."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from game.control.reflexes import plain_words
from game.training.attempts import GoalVerdict, damage_in
from game.training.drills.drill import Drill
from game.training.exam_results import ExamResult, percent
from game.training.missions import StarGoal
from game.training.progress import mean_rates
from game.training.remedies import Remedy, punish, reward
from game.worlds.levels import ArenaLevel, MeleeLevel
from game.worlds.measures import REWARDS, SKILLS, Needs

_TO_THE_FLAG = Remedy(
    "Reward “Approach the flag”, and let no other slider outweigh it.",
    at_least={"approach_flag": 1.0},
)
REMEDIES: dict[str, tuple[Remedy, ...]] = {
    "unrewarded": (
        Remedy("Drag a slider: to the right for what you want, and to the left for what not."),
    ),
    "unearned": (Remedy("Reward something that leads up to it as well."),),
    "hurried": (Remedy("Under Set-up, give them a longer Lifetime."),),
    "overfit": (Remedy("Press Test to watch the test, and see what is different there."),),
    "elsewhere": (Remedy("Press the drill's name at the top left, and train there too."),),
    "unkept": (Remedy("Once they pass here, press Milestone, and go back."),),
    "forgotten": (Remedy("Go back to that drill until they pass, and set a new milestone."),),
    "reach_flag": (_TO_THE_FLAG,),
    "hold_flag": (_TO_THE_FLAG,),
    "reach_enemy": (reward("approach_enemy"),),
    "hit_enemy": (reward("hit_target"),),
    "hold_fire": (punish("fire_rapidly"),),
    "survive": (punish("get_hit"),),
    "timid": (reward("hit_target"), Remedy("Punish “Get hit” less.", at_least={"get_hit": -0.6})),
    "reckless": (punish("get_hit"),),
    "friendly": (punish("hit_friends"),),
    "outranged": (Remedy("Try another kit, at the top left."),),
    "sitting": (Remedy("Punish “Get hit”, so that they learn to step aside.", punish="get_hit"),),
    "losing": (reward("hit_target"),),
    "ready": (Remedy("Press To battle."),),
}
"""The usual remedies for each kind of fault. A mission's own `hints` override these."""

_UNEARNED = 0.01  # a reward whose mean measure is below this is hardly being earned
_EASY_TO_HIT = 0.4  # a squad is easy to hit if more than this share of the enemy's attacks land


class TrainingFault(NamedTuple):
    """One thing that a squad does wrong. `kind` is a key of `REMEDIES`; `seen` is the evidence."""

    kind: str
    seen: str


def faults(
    drill: Drill,
    practice: ExamResult | None,
    star_goal: StarGoal,
    tests: Sequence[ExamResult],
    outlook: GoalVerdict | None,
) -> list[TrainingFault]:
    """Return the squad's faults, the most pressing first.

    `practice` is the exam result on the drill as it stands, if there is one yet. `tests` are the
    results of the exams for `star_goal`, and are empty in a battle mission, which has the `outlook`
    of its forecast instead.
    """
    if outlook and outlook.met:
        return [TrainingFault("ready", f"{outlook.text}.")]
    if not (drill.rewarded or drill.run):
        return [TrainingFault("unrewarded", "Nothing is rewarded, so nobody is being replaced.")]
    if practice is None:
        return [TrainingFault("losing", f"{outlook.text}.")] if outlook else []
    found = [] if all(test.met for test in tests) and tests else list(_unearned(drill, practice))
    if not tests:
        return found + list(_in_battle(practice, outlook))
    if isinstance(tests[0].level, MeleeLevel):
        return found + list(_in_melee(tests[0], star_goal))
    return found + list(_in_drills(drill, practice, tests))


def _unearned(drill: Drill, practice: ExamResult) -> Iterator[TrainingFault]:
    wanted, earned = [n for n, w in drill.rewards.items() if w > 0], mean_rates(practice.lives)
    if wanted and all(earned[name] < _UNEARNED for name in wanted):
        yield TrainingFault(
            "unearned",
            f"Hardly anyone earns anything from “{REWARDS[wanted[0]].label}” here, "
            "so the better soldiers cannot be told from the worse.",
        )


def _in_drills(
    drill: Drill, practice: ExamResult, tests: Sequence[ExamResult]
) -> Iterator[TrainingFault]:
    test, *others = tests
    passing, lifetime = percent(test.share or 0.0), drill.level.life_ticks
    if not test.met and drill.level.name == test.level.name:
        if lifetime < test.level.life_ticks and not practice.met:
            assert isinstance(drill.level, ArenaLevel) and isinstance(test.level, ArenaLevel)
            here, there = drill.level.lifetime, test.level.lifetime
            yield TrainingFault(
                "hurried", f"A life here ends after {here:g} s. The test lasts {there:g} s."
            )
        if practice.met:
            words = plain_words(drill.squad.genomes[drill.squad.ranking()[0]])
            seen = f"{percent(practice.share or 0.0)} pass here, but only {passing} in the test."
            yield TrainingFault(
                "overfit", f"{seen} Your best soldier {words[0].lower()}{words[1:]}"
            )
    skills = test.level.goal.skills if test.level.goal and not test.met else ()
    for skill in sorted(skills, key=lambda name: test.skills[name] or 0.0):
        if (share := test.skills[skill] or 0.0) < 1:
            few = f"only {percent(share)}" if share else "none of them"
            yield TrainingFault(skill, f"In the test, {few} {SKILLS[skill].phrase}.")
    for other in (each for each in others if not each.met):
        kept = any(each.level.name == other.level.name for each in drill.squad.milestones)
        seen = f"On {other.level.name}, only {percent(other.share or 0.0)} pass"
        there = drill.level.name == other.level.name
        kind = "unkept" if there else "forgotten" if kept else "elsewhere"
        yield TrainingFault(kind, seen + ("." if kept else ", and no milestone keeps that skill."))


def _in_melee(test: ExamResult, star_goal: StarGoal) -> Iterator[TrainingFault]:
    dealt, taken = damage_in(test)
    if dealt < star_goal.dealt:
        yield TrainingFault(
            "timid", f"They deal only {dealt:.0f} of the {star_goal.dealt:g} that it takes."
        )
    if star_goal.taken is not None and taken > star_goal.taken:
        yield TrainingFault(
            "reckless", f"They take {taken:.0f} damage, and may take {star_goal.taken:g}."
        )


def _in_battle(practice: ExamResult, outlook: GoalVerdict | None) -> Iterator[TrainingFault]:
    shots, hits, friendly, attacked, struck = (
        sum(getattr(life, name) for life in practice.lives)
        for name in ("shots", "hits", "friendly_hits", "attacked", "struck")
    )
    if Needs.FRIENDLY_FIRE in practice.level.features and friendly > hits / 8:
        yield TrainingFault(
            "friendly", f"{percent(friendly / max(shots, 1))} of their shots hit a friend."
        )
    if hits < struck / 2:
        yield TrainingFault(
            "outranged", f"They land {hits / struck:.1f} hits for each that they take."
        )
    if struck > _EASY_TO_HIT * attacked > 0:
        yield TrainingFault(
            "sitting", f"{percent(min(struck / attacked, 1))} of the enemy's attacks land."
        )
    if outlook:
        yield TrainingFault("losing", f"{outlook.text}.")
    else:
        yield TrainingFault("losing", f"They land {hits:,} hits, and take {struck:,}.")
