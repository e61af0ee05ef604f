"""The rival of an arms race, as it looks for an answer to the army that has beaten it."""

import statistics
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from game.control.reflexes import reflexes
from game.modes.match import Match
from game.modes.spec import MatchSpec, Side, draw_seed
from game.training.armies import Army
from game.training.drills.starting import drill_against, start_drill
from game.training.squad import Squad
from game.training.team import Team
from game.training.trainers.trainer import Map, Trainer
from game.worlds.arena.kits import USUAL_SLIDERS, in_numbers, kit_noun
from game.worlds.levels import BattleMap
from game.worlds.world import TICKS_PER_SECOND

_MOST_LESSONS = 15
_TRIALS, _PROOFS, _ENOUGH = 3, 10, 9  # battles to compare armies; to prove one; and to win of those
_FATIGUE = 0.08  # of a lead, for each lesson that a kit has had, so that others get their turn


class RivalUpdate(NamedTuple):
    """The rival as it has become, and what it changed, in sentences."""

    force: Army
    changes: tuple[str, ...]


class RivalTrainer(Trainer[RivalUpdate]):
    """A step is one lesson for one kit. Each kit has one, and then the likeliest have more.

    It uses the sliders and the scrimmage that a player has, and stops once it is sure to win.
    """

    budget, lesson = _MOST_LESSONS, 200  # game seconds each
    steps_per_job = 3  # the first trip is made while the player watches the battle

    def __init__(
        self, force: Army, foes: Team, level: BattleMap, side: int, rng: np.random.Generator
    ) -> None:
        self._before = self._force = self._best = force
        self._foes, self._level, self._side, self._rng = foes, level, side, rng
        self._leads: dict[str, float] = {}
        self._lessons = Counter[str]()
        self._won_before = self._won = 0
        self._best_lead = -np.inf

    @property
    def finished(self) -> bool:
        return super().finished or self._won >= _ENOUGH

    @property
    def ticks(self) -> int:
        """Of training so far."""
        return self.steps * self.lesson * TICKS_PER_SECOND

    def status(self) -> str:
        return f"It is training its {kit_noun(self._next_kit())}s against your army."

    def result(self) -> RivalUpdate:
        before, after, minutes = self._before, self._best, self.steps * self.lesson / 60
        changes = [
            f"It trained against your army for {minutes:.0f} minutes. In {_PROOFS} trial battles "
            f"here, its wins went from {self._won_before} to {self._won}."
        ]
        if after.counts != before.counts:
            changes.append(
                f"It swapped {in_numbers(before.counts)} for {in_numbers(after.counts)}."
            )
        for kit in after.counts:
            old, new = (
                [each.text for each in reflexes(force.squads[kit].genomes[0])]
                for force in (before, after)
            )
            if learned := [text for text in new if text not in old][:2]:
                changes.append(f"Its best {kit_noun(kit)} now {' and '.join(learned)}.")
        return RivalUpdate(
            replace(after, squads=self._force.squads | _fielded(after)), tuple(changes)
        )

    def _work(self, map_: Map) -> None:
        if not self.steps:
            self._won_before = self._wins(self._leads_of(self._before, _PROOFS))
        self._teach(self._next_kit())
        if len(self._leads) < len(self._force.squads):
            return
        armies = self._armies()
        army = max(armies, key=lambda each: np.mean(self._leads_of(each, _TRIALS)))
        leads = self._leads_of(army, _PROOFS)
        if (record := (self._wins(leads), statistics.fmean(leads))) > (self._won, self._best_lead):
            self._best, (self._won, self._best_lead) = army, record

    def _next_kit(self) -> str:
        return max(
            self._force.squads,
            key=lambda kit: self._leads.get(kit, np.inf) - _FATIGUE * self._lessons[kit],
        )

    def _teach(self, kit: str) -> None:
        foes, team = self._foes, self._force.squads[kit]
        level = drill_against(self._level, foes, self._side).changed(rewards=USUAL_SLIDERS[kit])
        drill = start_drill(
            Squad(replace(team, rivals={foes.name: foes.soldiers}), self._rng), level
        )
        drill.tick_for(self.lesson * TICKS_PER_SECOND)
        self._force = self._force.with_squad(kit, replace(drill.team(), level=None, rivals={}))
        self._lessons[kit] += 1
        alone = self._force.fielding({kit: self._side})
        self._leads[kit] = float(np.mean(self._leads_of(alone, _TRIALS)))

    def _armies(self) -> list[Army]:
        """Its best kit, with a third of the places for each other in turn; or alone."""
        best, *others = sorted(self._leads, key=lambda kit: -self._leads[kit])
        third = self._side // 3
        mixes = [{best: self._side - third, other: third} for other in others]
        return [self._force.fielding(counts) for counts in (*mixes, {best: self._side})]

    def _leads_of(self, force: Army, battles: int) -> list[float]:
        """In each battle, the share of its health that it keeps, less that which the foes keep."""
        sides = Side("", force.army.soldiers), Side("", self._foes.soldiers)
        leads = []
        for _ in range(battles):
            battle = Match(MatchSpec(self._level, sides, draw_seed(self._rng)))
            winner, units = battle.finish().winner, battle.world.units
            ours, theirs = np.split(units["health"] / units["full_health"], [battle.world.split])
            lead = abs(float(ours.mean() - theirs.mean()))
            leads.append(lead if winner == 0 else -lead)
        return leads

    @staticmethod
    def _wins(leads: list[float]) -> int:
        return sum(lead > 0 for lead in leads)


def _fielded(force: Army) -> dict[str, Team]:
    return {kit: force.squads[kit] for kit in force.counts}
