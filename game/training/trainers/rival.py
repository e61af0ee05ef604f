"""Trains a rival in Arms race to beat the army, and the plan, that have just won."""

import statistics
from collections import Counter
from dataclasses import replace

import msgspec
import numpy as np

from game.modes.match import trial_lead
from game.modes.openings import openings_for
from game.modes.scouting import best_opening
from game.modes.spec import MatchSpec, Side, draw_seed
from game.training.armies import Army
from game.training.drills.starting import drill_against, start_drill
from game.training.rival_styles import RivalStyle
from game.training.skills import sliders_for
from game.training.squad import Squad
from game.training.team import Team
from game.training.trainers.trainer import Map, Trainer
from game.worlds.levels import BattleMap
from game.worlds.world import TICKS_PER_SECOND

_MOST_LESSONS = 15
_TRIALS = 3  # battles that each candidate army or opening fights, to compare the candidates
_PROOFS = 10  # battles that the best candidate then fights, to measure it
_ENOUGH_WINS = 9  # training stops once an army wins this many of those battles
# This much is taken off a kit's lead for each lesson that it has had, so that others get a turn.
_FATIGUE = 0.15


class RivalTrainer(Trainer[Army]):
    """Trains the rival's squads against `foes`, and picks an army of `side` soldiers and its plan.

    A step is one lesson, which is a spell of training for one kit's squad. Every kit has one
    lesson, and then the most promising kits have more. The trainer uses the same sliders and
    scrimmage as a player, and stops once its army nearly always wins.
    """

    budget, lesson = _MOST_LESSONS, 200  # `lesson` is in game seconds

    def __init__(
        self,
        army: Army,
        style: RivalStyle,
        foes: Side,
        level: BattleMap,
        side: int,
        rng: np.random.Generator,
    ) -> None:
        self._army = self._best = army
        self._style, self._foes, self._level, self._side, self._rng = style, foes, level, side, rng
        self._leads: dict[str, float] = {}
        self._lessons = Counter[str]()
        self._record = 0, -np.inf  # the best army's wins, and its mean lead

    @property
    def finished(self) -> bool:
        return super().finished or self._record[0] >= _ENOUGH_WINS

    @property
    def ticks(self) -> int:
        """The ticks of training so far."""
        return self.steps * self.lesson * TICKS_PER_SECOND

    def status(self) -> str:
        return f"{self.steps} of at most {self.budget} lessons done"

    def result(self) -> Army:
        fielded = {kit: self._best.squads[kit] for kit in self._best.counts}
        return replace(self._best, squads=self._army.squads | fielded)

    def _work(self, map_: Map) -> None:
        self._teach(max(self._army.squads, key=self._promise))
        if len(self._leads) < len(self._army.squads):
            return
        army = self._with_opening(max(self._armies(), key=self._mean_lead))
        leads = self._leads_of(army, _PROOFS)
        if (record := (sum(lead > 0 for lead in leads), statistics.fmean(leads))) > self._record:
            self._best, self._record = army, record

    def _promise(self, kit: str) -> float:
        return self._leads.get(kit, np.inf) - _FATIGUE * self._lessons[kit]

    def _teach(self, kit: str) -> None:
        foes, team = Team.of(self._foes.name, self._foes.soldiers), self._army.squads[kit]
        level = drill_against(self._level, foes, self._side)
        drill = start_drill(
            Squad(replace(team, rivals={foes.name: foes.soldiers}), self._rng),
            level.changed(rewards={**sliders_for(kit), **self._style.sliders}),
        )
        drill.tick_for(self.lesson * TICKS_PER_SECOND)
        self._army = self._army.with_squad(kit, replace(drill.team(), level=None, rivals={}))
        self._lessons[kit] += 1
        self._leads[kit] = self._mean_lead(self._army.fielding({kit: self._side}))

    def _armies(self) -> list[Army]:
        """Return the candidate armies, each two thirds of one kit and a third of any kit."""
        best, favourite = max(self._leads, key=self._leads.__getitem__), self._style.kit
        pairs = [(best, other) for other in self._leads]
        if favourite and favourite != best:
            pairs = [(best, favourite), (favourite, best), (favourite, favourite)]
        third = self._side // 3
        mixes = (Counter([most] * (self._side - third) + [rest] * third) for most, rest in pairs)
        return list(map(self._army.fielding, mixes))

    def _with_opening(self, army: Army) -> Army:
        names = [name for name in openings_for(self._level) if name in self._style.openings]
        if not names:
            return army
        sides, seeds = (self._side_of(army), self._foes), self._seeds(_TRIALS)
        _, planned = best_opening(self._level, sides, names, seeds, trial_lead)
        return replace(army, plan=planned.plan)

    def _side_of(self, army: Army) -> Side:
        side = army.side(self._level)
        return msgspec.structs.replace(side, commander=self._style.commander) if army.plan else side

    def _mean_lead(self, army: Army) -> float:
        return statistics.fmean(self._leads_of(army, _TRIALS))

    def _leads_of(self, army: Army, battles: int) -> list[float]:
        sides = self._side_of(army), self._foes
        return [trial_lead(MatchSpec(self._level, sides, seed)) for seed in self._seeds(battles)]

    def _seeds(self, count: int) -> list[int]:
        return [draw_seed(self._rng) for _ in range(count)]
