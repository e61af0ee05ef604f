"""A study of whether the plain-words descriptions of a brain are true.

Each sentence says that a *cue* (something that a soldier can notice) changes an action. It is
tested by *blanking* the cue's senses, which makes them read 0.
"""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from evolution import Brains
from evolution.kernels import Flags, Floats
from evolution.mutation import remove_senses
from game.control.brains import Soldier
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
_CHANGE = 0.1  # the smallest change in an action that counts; an action runs from -1 to 1
_FEWEST_MOMENTS = 30  # a cue must add up to this many ticks at full strength to be tested
_TALLIES = {
    "told": "Sentences",
    "met": "Whose cue came up",
    "moments": "True at those moments",
    "lives": "True over a blanked life",
    "untold": "Pairs not told",
    "untold_moments": "Changed at those moments",
}


class _Observer(Controller[ArenaWorld]):
    """A controller that gives no orders, but records its units' senses and which are standing."""

    senses = tuple(name for name in SENSE_LABELS if not name.startswith("nero"))

    def __init__(self) -> None:
        self.seen: list[Floats] = []
        self.standing: list[Flags] = []

    def decide(self, seen: Observation) -> None:
        self.seen.append(seen.senses[self.units].copy())
        self.standing.append(seen.units["health"][self.units] > 0)


class BlindedLife:
    """A recording of several copies of a soldier, each playing one life on a drill's level.

    Their brains read 0 for the senses in `blind`, but the recording has the true readings.
    """

    def __init__(self, soldier: Soldier, drill: Drill, blind: Collection[str], seed: int) -> None:
        assert isinstance(drill.level, ArenaLevel)
        level, squad, rng = drill.level, drill.squad, np.random.default_rng(seed)
        rivals = {SELF_PLAY: squad.soldiers} | squad.rivals
        grouping = grouping_for(level, squad.settings, _COPIES)
        field = field_kind(level)(level, [soldier] * _COPIES, rivals, rng, grouping)
        field.enlist([remove_senses(soldier.genome, blind)] * _COPIES)
        observer = _Observer()
        field.seat({each: each.units for each in field.controllers} | {observer: slice(0, _COPIES)})
        while not field.over:
            field.tick()
        self._genome, self._channels = soldier.genome, field.world.perception.channels
        self._seen, self._standing = np.array(observer.seen), np.array(observer.standing)

    def conduct(self, cue: Cue, blind: Collection[str] = ()) -> Floats | None:
        """Return the soldier's mean actions while `cue` is present, with shape (actions,).

        The recorded senses are fed to the brain again, with those in `blind` set to 0. For a cue
        that can be on either side, a positive action is towards that side. Return None if the cue
        came up too seldom.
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
    """Records a trained squad's best soldier on its drill, and blanks each cue's senses in turn.

    The senses are blanked first in a replay of the recorded moments, and then for a whole new life.
    The control is every pair of a cue and an action that the description leaves out.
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
            normal, blanked = life.conduct(cue), life.conduct(cue, cue.senses)
            if normal is None or blanked is None:
                continue
            for index, action in enumerate(PROBED_ACTIONS):
                change = float(normal[index] - blanked[index])
                if reflex := told.get((cue.words, action)):
                    sign = math.copysign(1, reflex.effect)
                    anew = BlindedLife(soldier, drill, cue.senses, seed).conduct(cue, cue.senses)
                    lasting = anew is not None and sign * (normal - anew)[index] >= _CHANGE
                    tally.update(met=1, moments=sign * change >= _CHANGE, lives=bool(lasting))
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
