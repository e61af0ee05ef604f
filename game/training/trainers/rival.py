"""Trains the rival in Arms race to beat the army that has just beaten it."""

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
from game.worlds.arena.kits import USUAL_SLIDERS, describe_counts, kit_noun
from game.worlds.levels import BattleMap
from game.worlds.world import TICKS_PER_SECOND

_MOST_LESSONS = 15
_TRIALS = 3  # battles that each candidate army fights, to compare the candidates
_PROOFS = 10  # battles that the best candidate then fights, to measure it
_ENOUGH_WINS = 9  # training stops once an army wins this many of those battles
# This much is taken off a kit's lead for each lesson that it has had, so that others get a turn.
_FATIGUE = 0.08


class RivalUpdate(NamedTuple):
    """The rival's army after training, and sentences that tell the player what changed."""

    force: Army
    changes: tuple[str, ...]


class RivalTrainer(Trainer[RivalUpdate]):
    """Trains the rival's squads against `foes`, and picks an army of `side` soldiers from them.

    A step is one lesson, which is a spell of training for one kit's squad. Every kit has one
    lesson, and then the most promising kits have more. The trainer uses the same sliders and
    scrimmage as a player, and stops once its army nearly always wins.
    """

    budget, lesson = _MOST_LESSONS, 200  # `lesson` is in game seconds
    steps_per_job = 3  # the first job runs while the player watches the battle

    def __init__(
        self, army: Army, foes: Team, level: BattleMap, side: int, rng: np.random.Generator
    ) -> None:
        self._before = self._army = self._best = army
        self._foes, self._level, self._side, self._rng = foes, level, side, rng
        self._leads: dict[str, float] = {}
        self._lessons = Counter[str]()
        self._won_before = self._won = 0
        self._best_lead = -np.inf

    @property
    def finished(self) -> bool:
        return super().finished or self._won >= _ENOUGH_WINS

    @property
    def ticks(self) -> int:
        """The ticks of training so far."""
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
                f"It swapped {describe_counts(before.counts)} for {describe_counts(after.counts)}."
            )
        for kit in after.counts:
            old, new = (
                [each.text for each in reflexes(army.squads[kit].genomes[0])]
                for army in (before, after)
            )
            if learned := [text for text in new if text not in old][:2]:
                changes.append(f"Its best {kit_noun(kit)} now {' and '.join(learned)}.")
        return RivalUpdate(
            replace(after, squads=self._army.squads | _fielded(after)), tuple(changes)
        )

    def _work(self, map_: Map) -> None:
        if not self.steps:
            self._won_before = self._wins(self._leads_of(self._before, _PROOFS))
        self._teach(self._next_kit())
        if len(self._leads) < len(self._army.squads):
            return
        armies = self._armies()
        army = max(armies, key=lambda each: np.mean(self._leads_of(each, _TRIALS)))
        leads = self._leads_of(army, _PROOFS)
        if (record := (self._wins(leads), statistics.fmean(leads))) > (self._won, self._best_lead):
            self._best, (self._won, self._best_lead) = army, record

    def _next_kit(self) -> str:
        return max(
            self._army.squads,
            key=lambda kit: self._leads.get(kit, np.inf) - _FATIGUE * self._lessons[kit],
        )

    def _teach(self, kit: str) -> None:
        foes, team = self._foes, self._army.squads[kit]
        level = drill_against(self._level, foes, self._side).changed(rewards=USUAL_SLIDERS[kit])
        drill = start_drill(
            Squad(replace(team, rivals={foes.name: foes.soldiers}), self._rng), level
        )
        drill.tick_for(self.lesson * TICKS_PER_SECOND)
        self._army = self._army.with_squad(kit, replace(drill.team(), level=None, rivals={}))
        self._lessons[kit] += 1
        alone = self._army.fielding({kit: self._side})
        self._leads[kit] = float(np.mean(self._leads_of(alone, _TRIALS)))

    def _armies(self) -> list[Army]:
        """Return the candidate armies: the best kit alone, and with a third of each other kit."""
        best, *others = sorted(self._leads, key=lambda kit: -self._leads[kit])
        third = self._side // 3
        mixes = [{best: self._side - third, other: third} for other in others]
        return [self._army.fielding(counts) for counts in (*mixes, {best: self._side})]

    def _leads_of(self, army: Army, battles: int) -> list[float]:
        """Fight `battles` battles against the foes, and return the lead of `army` in each.

        A lead is the gap between the two sides' shares of health left. It is positive for a win,
        and otherwise negative.
        """
        sides = Side("", army.army.soldiers), Side("", self._foes.soldiers)
        leads = []
        for _ in range(battles):
            battle = Match(MatchSpec(self._level, sides, draw_seed(self._rng)))
            won = battle.finish().winner == 0
            leads.append(abs(battle.lead) if won else -abs(battle.lead))
        return leads

    @staticmethod
    def _wins(leads: list[float]) -> int:
        return sum(lead > 0 for lead in leads)


def _fielded(army: Army) -> dict[str, Team]:
    return {kit: army.squads[kit] for kit in army.counts}
