"""Are the plain words true? Each sentence is put to the test by blanking the senses it names."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from evolution.kernels import Floats
from game.control.brains import ArenaBrains, Soldier
from game.control.controller import Controller
from game.control.cues import CUES, Cue
from game.control.reflexes import PROBED_ACTIONS, reflexes
from game.lab.experiment import Experiment, Figure, Findings, Run, Runs, run_for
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
    "changed": "Blanking changed it",
    "as_told": "In the way told",
    "untold": "Pairs not told",
    "untold_changed": "Blanking changed those",
}


class _Observer(Controller[ArenaWorld]):
    """Seated last, it notes what is there to be sensed, and what the brains have ordered."""

    senses = tuple(name for name in SENSE_LABELS if not name.startswith("nero"))

    def __init__(self) -> None:
        self.seen: list[Floats] = []
        self.done: list[Floats] = []

    def decide(self, seen: Observation) -> None:
        standing = seen.units["health"][self.units] > 0
        self.seen.append(seen.senses[self.units][standing])
        self.done.append(np.column_stack([self.orders[a] for a in PROBED_ACTIONS])[standing])


def conduct(
    soldier: Soldier, drill: Drill, cue: Cue, blind: Collection[str], seed: int
) -> Floats | None:
    """(actions,): what copies of a soldier do in a life while a cue is there, if it comes up.

    For a sided cue, that is towards its side.
    """
    assert isinstance(drill.level, ArenaLevel)
    level, squad, rng = drill.level.under(True), drill.squad, np.random.default_rng(seed)
    rivals = {SELF_PLAY: squad.soldiers} | squad.rivals
    grouping = grouping_for(level, squad.settings, _COPIES)
    field = field_kind(level)(level, [soldier] * _COPIES, rivals, rng, grouping)
    field.brains = ArenaBrains([soldier.genome] * _COPIES, blind=blind)
    field.reseat()
    observer = _Observer()
    field.seat({each: each.units for each in field.controllers} | {observer: slice(0, _COPIES)})
    while not field.over:
        field.tick()
    channels = field.world.perception.channels
    pattern = np.array([cue.readings.get(n, 0.0) * (n in soldier.genome.senses) for n in channels])
    strength = np.vstack(observer.seen) @ pattern / max(pattern @ pattern, 1e-9)
    strength = strength.clip(-1 if cue.sided else 0, 1) ** 3  # mostly where it is plainly there
    moments = np.abs(strength).sum()
    return strength @ np.vstack(observer.done) / moments if moments >= _FEWEST_MOMENTS else None


@dataclass(frozen=True)
class WordsStudy(Experiment):
    """The best soldier of a trained squad lives on its drill, with and without each cue's senses.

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
        tally = dict.fromkeys(_TALLIES, 0) | {"told": len(told)}
        for cue in (cue for cue in CUES if cue.senses.intersection(soldier.genome.senses)):
            whole, blind = (conduct(soldier, drill, cue, gone, seed) for gone in ((), cue.senses))
            if whole is None:
                continue
            changes = whole - (whole if blind is None else blind)
            for action, change in zip(PROBED_ACTIONS, changes.tolist(), strict=True):
                changed = blind is None or abs(change) >= _CHANGE  # or it never gets there at all
                if reflex := told.get((cue.words, action)):
                    tally["met"] += 1
                    tally["changed"] += changed
                    tally["as_told"] += changed and change * reflex.effect > 0
                elif action in soldier.genome.actions:
                    tally["untold"] += 1
                    tally["untold_changed"] += changed
        return tally | {"words": [each.text for each in told.values()]}

    def summarise(self, runs: dict[str, Runs]) -> Findings:
        groups = {**runs, "all": Runs(run for group in runs.values() for run in group)}
        figures: dict[str, Any] = {
            name: {key: sum(group.column(key)) for key in _TALLIES}
            for name, group in groups.items()
        }
        rows = [[name, *map(str, counts.values())] for name, counts in figures.items()]
        return Findings(figures, [["Drill", *_TALLIES.values()], *rows])

    def plot(self, runs: dict[str, Runs], figure: Figure) -> None:
        axes, places = figure.subplots(), np.arange(len(runs))
        bars = (-0.2, "changed", "met", "Told"), (0.2, "untold_changed", "untold", "Not told")
        for offset, part, whole, label in bars:
            shares = [100 * each.mean(part) / max(each.mean(whole), 1e-9) for each in runs.values()]
            axes.bar(places + offset, shares, 0.4, label=label)
        axes.set_xticks(places, list(runs))
        axes.set(ylabel="% that blanking changed")
        axes.legend()
