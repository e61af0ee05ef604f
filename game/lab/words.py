"""Are the plain words true? Each sentence is put to the test by blanking the senses it names."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from evolution import Brains
from evolution.kernels import Flags, Floats
from game.control.brains import ArenaBrains, Soldier
from game.control.controller import Controller
from game.control.cues import CUES, Cue
from game.control.reflexes import PROBED_ACTIONS, reflexes
from game.lab.experiment import (
    ConditionRuns,
    Experiment,
    Figure,
    Findings,
    Run,
    plot_pairs,
    run_for,
)
from game.storage.levels import built_in_level
from game.training.drills.drill import Drill
from game.training.drills.field import grouping_for
from game.training.drills.scrimmage import field_kind
from game.training.drills.starting import drill_recruits
from game.training.learners import MIRRORED
from game.worlds.arena.senses import SENSE_LABELS
from game.worlds.arena.world import ArenaWorld
from game.worlds.levels import ArenaLevel
from game.worlds.pieces import SELF_PLAY
from game.worlds.world import Observation

_COPIES = 20
_CHANGE = 0.1  # in an action, which runs from -1 to 1
_FEWEST_MOMENTS = 30  # ticks of a cue at full strength
_TALLIES = {
    "told": "Sentences",
    "met": "Whose cue came up",
    "moments": "True at those moments",
    "lives": "True over a blanked life",
    "untold": "Pairs not told",
    "untold_moments": "Changed at those moments",
}


class _Observer(Controller[ArenaWorld]):
    """It gives no orders, and notes what there is to sense."""

    senses = tuple(name for name in SENSE_LABELS if not name.startswith("nero"))

    def __init__(self) -> None:
        self.seen: list[Floats] = []
        self.standing: list[Flags] = []

    def decide(self, seen: Observation) -> None:
        self.seen.append(seen.senses[self.units].copy())
        self.standing.append(seen.units["health"][self.units] > 0)


class BlindedLife:
    """A life on a drill for some copies of a soldier, to whom the senses in `blind` read 0."""

    def __init__(self, soldier: Soldier, drill: Drill, blind: Collection[str], seed: int) -> None:
        assert isinstance(drill.level, ArenaLevel)
        level, squad, rng = drill.level, drill.squad, np.random.default_rng(seed)
        rivals = {SELF_PLAY: squad.soldiers} | squad.rivals
        grouping = grouping_for(level, squad.settings, _COPIES)
        field = field_kind(level)(level, [soldier] * _COPIES, rivals, rng, grouping)
        field.brains = ArenaBrains([soldier.genome] * _COPIES, blind=blind)
        field.reseat()
        observer = _Observer()
        field.seat({each: each.units for each in field.controllers} | {observer: slice(0, _COPIES)})
        while not field.over:
            field.tick()
        self._genome, self._channels = soldier.genome, field.world.perception.channels
        self._seen, self._standing = np.array(observer.seen), np.array(observer.standing)

    def conduct(self, cue: Cue, blind: Collection[str] = ()) -> Floats | None:
        """(actions,): the mean of what it does while a cue is there, if that ever comes up.

        For a sided cue, that is towards its side. It goes through the same moments again, `blind`.
        """
        known = [name in self._genome.senses for name in self._channels]
        pattern = np.array([cue.readings.get(name, 0.0) for name in self._channels]) * known
        strength = self._seen @ pattern / max(pattern @ pattern, 1e-9)
        strength = self._standing * strength.clip(-1 if cue.sided else 0, 1) ** 3
        if (moments := np.abs(strength).sum()) < _FEWEST_MOMENTS:
            return None
        brains = Brains([self._genome] * _COPIES, self._channels, PROBED_ACTIONS, quiet=True)
        sensed = self._seen * [name not in blind for name in self._channels]
        actions = np.array([brains.think(tick) for tick in sensed])
        return np.asarray(np.tensordot(strength, actions) / moments)


@dataclass(frozen=True)
class WordsStudy(Experiment):
    """The best soldier of a trained squad lives on its drill, and each cue's senses are blanked.

    First that is done in the very moments that it lived through, and then for a whole new life.
    The control is every pair of a cue and an action that its words leave out.
    """

    name = "words"
    conditions = ("wall", "maze", "sentry", "depot")
    seconds: int

    def run(self, condition: str, seed: int) -> Run:
        drill = drill_recruits("", built_in_level(condition), MIRRORED, np.random.default_rng(seed))
        run_for(drill, self.seconds)
        soldier = drill.team().soldiers[0]
        told = {(each.cue.words, each.action): each for each in reflexes(soldier.genome)}
        life, tally = BlindedLife(soldier, drill, (), seed), Counter(told=len(told))
        for cue in CUES:
            whole, blanked = life.conduct(cue), life.conduct(cue, cue.senses)
            if whole is None or blanked is None:
                continue
            for index, action in enumerate(PROBED_ACTIONS):
                change = float(whole[index] - blanked[index])
                if reflex := told.get((cue.words, action)):
                    way = math.copysign(1, reflex.effect)
                    other = BlindedLife(soldier, drill, cue.senses, seed).conduct(cue, cue.senses)
                    lasting = other is not None and way * (whole - other)[index] >= _CHANGE
                    tally.update(met=1, moments=way * change >= _CHANGE, lives=bool(lasting))
                elif action in soldier.genome.actions:
                    tally.update(untold=1, untold_moments=abs(change) >= _CHANGE)
        words = [each.text for each in told.values()]
        return {key: int(tally[key]) for key in _TALLIES} | {"words": words}

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        groups = {**runs, "all": ConditionRuns(run for group in runs.values() for run in group)}
        figures: dict[str, Any] = {
            name: {key: sum(group.column(key)) for key in _TALLIES}
            for name, group in groups.items()
        }
        rows = [[name, *map(str, counts.values())] for name, counts in figures.items()]
        return Findings(figures, [["Drill", *_TALLIES.values()], *rows])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        bars = {"Told": ("moments", "met"), "Not told": ("untold_moments", "untold")}
        shares = {
            label: [each.mean(part) / max(each.mean(whole), 1e-9) for each in runs.values()]
            for label, (part, whole) in bars.items()
        }
        plot_pairs(figure, runs, shares, "that blanking changed")
