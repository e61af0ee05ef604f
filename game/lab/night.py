"""A study of training all night, to see whether brains or memory grow, or the game slows down."""

import itertools
import time
from dataclasses import dataclass

import numpy as np

from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, panels
from game.storage.levels import built_in_level
from game.training.drills.drill import Drill
from game.training.drills.starting import drill_recruits, start_drill
from game.training.learners import PAPER
from game.worlds.arena.rules import DRILL
from game.worlds.levels import ArenaLevel
from game.worlds.pieces import Wall
from game.worlds.world import TICKS_PER_SECOND

_DRILLS = ("enemy", "wall", "range", "fight", "turret", "field", "flight", "maze", "hold", "flag")
_MINUTE = 60 * TICKS_PER_SECOND  # ticks
_MINUTES_PER_DRILL = 12
_CURVES = {"rate": "Ticks a second", "links": "Mean links", "memory": "Memory, MB"}


@dataclass(frozen=True)
class NightStudy(Experiment):
    """Cycles one squad through ten drills, with a wall redrawn every minute.

    The squad sets a milestone on each drill, and keeps its latest four. Rehearsing a milestone
    costs as much as another drill. The first and last minutes are therefore both on the flag with
    no rehearsals, so that they can be compared.
    """

    name = "night"
    conditions = ("night",)
    runs = 1
    minutes: int

    def run(self, condition: str, seed: int) -> Run:
        import psutil  # needs the `lab` extra

        self.warm_up()
        rng, flag = np.random.default_rng(seed), built_in_level("flag")
        drill = drill_recruits("", flag, PAPER, rng.spawn(1)[0], rules=DRILL)
        squad, drills, samples = drill.squad, itertools.cycle(_DRILLS), []
        for minute in range(self.minutes):
            if minute == self.minutes - 1:
                drill = start_drill(squad, flag, rehearsing=False)
            elif minute % _MINUTES_PER_DRILL == _MINUTES_PER_DRILL - 1:
                squad.set_milestone(drill.as_played())
                squad.milestones = squad.milestones[-4:]
                drill = start_drill(squad, built_in_level(next(drills)))
            elif minute and isinstance(drill.level, ArenaLevel):
                x, y = rng.uniform(50, 600, 2).tolist()
                kept = drill.level.wall[:-1] if minute % _MINUTES_PER_DRILL else drill.level.wall
                drill.edit(drill.level.changed(wall=(*kept, Wall((x, y), (x + 60, y + 20)))))
            rate = _timed_minute(drill)
            links = float(np.mean([len(genome.links) for genome in squad.genomes]))
            samples.append((rate, links, psutil.Process().memory_info().rss / 2**20))
        curves = dict(zip(_CURVES, np.transpose(samples).tolist(), strict=True))
        return {"births": squad.population.births, "links_at_end": samples[-1][1], "curves": curves}

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        moments = {"first": 0, "a_fifth_in": self.minutes // 5, "half_way": self.minutes // 2}
        moments["last"] = -1
        table, figures = [["Minute", "The first", "A fifth in", "Half way", "The last"]], {}
        for key, title in _CURVES.items():
            curve = np.median([run["curves"][key] for run in runs["night"]], axis=0)
            figures[key] = {name: float(curve[minute]) for name, minute in moments.items()}
            table.append([title, *(f"{value:,.0f}" for value in figures[key].values())])
        return Findings(figures, table, ["The two in the middle have four rehearsals running."])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        for axes, (key, title) in panels(figure, _CURVES.items()):
            for run in runs["night"]:
                axes.plot(np.arange(self.minutes) / 60, run["curves"][key])
            axes.set(xlabel="Game hours", title=title)
            axes.set_ylim(bottom=0)


def _timed_minute(drill: Drill) -> float:
    """Run the drill for a game minute, and return its ticks per second of processor time."""
    start = time.thread_time()
    for _ in range(_MINUTE):
        drill.tick()
    return _MINUTE / (time.thread_time() - start)
