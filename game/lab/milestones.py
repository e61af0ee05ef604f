"""The experiment of D'Silva et al. (2005): does a milestone stop a squad forgetting a skill?"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from game.lab.experiment import (
    ConditionRuns,
    Experiment,
    Figure,
    Findings,
    Run,
    panels,
    run_for,
    share_passing,
)
from game.storage.levels import built_in_level
from game.training.drills.arena import ArenaDrill
from game.training.drills.drill import Drill
from game.training.drills.starting import drill_recruits, start_drill
from game.training.learners import PAPER
from game.training.progress import goal_share
from game.training.team import TrainingSettings
from game.worlds.arena.rules import DRILL

POOLS = (5, 10, 15, 20, 25)
CHANCES = (0.1, 0.3, 0.5, 0.7, 0.9)
_CONTROL, _REHEARSAL = "none", "rehearsal"
_PAPER_RESULTS = {_CONTROL: "30%", "m15p0.1": "80%", "m20p0.3": "80%", "m10p0.9": "82% (enemy 70%)"}
_SIGNIFICANT = 0.05
_SETTLED = 30  # the distance from the enemy is averaged over this many final seconds


@dataclass(frozen=True)
class MilestoneStudy(Experiment):
    """Trains a squad to reach the flag and then the enemy, and tests it on the flag again.

    A milestone is set between the two drills, and evolution is off for the test. Conditions have
    the NERO paper's names: `m10p0.9` is a milestone pool of 10 genomes, bred from with probability
    0.9.
    """

    name = "milestones"
    seconds: int
    pools: tuple[int, ...]
    chances: tuple[float, ...]

    @property
    def conditions(self) -> Sequence[str]:
        grid = itertools.product(self.pools, self.chances)
        return [_CONTROL, *(f"m{pool}p{chance:g}" for pool, chance in grid), _REHEARSAL]

    def options_of(self, condition: str) -> object:
        return self.seconds, _settings(condition)

    def run(self, condition: str, seed: int) -> Run:
        training, testing = np.random.default_rng(seed).spawn(2)
        flag, enemy = map(built_in_level, ("flag", "enemy"))
        drill = drill_recruits("", flag, _settings(condition), training, rules=DRILL)
        first, squad = _distances(drill, self.seconds), drill.squad
        learned = share_passing(drill.team(), [flag], testing)
        if condition != _CONTROL:
            squad.set_milestone(flag)
        drill = start_drill(squad, enemy, rehearsing=condition == _REHEARSAL)
        second = _distances(drill, self.seconds)
        hunting = share_passing(drill.team(), [enemy], testing)
        drill = start_drill(squad, flag, evolving=False)
        third = _distances(drill, self.seconds // 2)
        return {
            "flag_learned": learned,
            "enemy_reached": hunting,
            "flag_kept": goal_share(flag, drill.latest_lives()),
            "enemy_distance": float(np.mean(second[-_SETTLED:])),
            "flag_distance": float(np.mean(third)),
            "curves": [first, second, third],
        }

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        keys = ["flag_kept", "flag_distance", "enemy_reached", "enemy_distance"]
        table = [["Mean", "Still reach the flag", "The paper", "Distance", "p"]]
        table[0] += ["Reach the enemy", "Distance", "p"]
        figures = {}
        for name, group in runs.items():
            row: dict[str, Any] = {key: group.mean(key) for key in keys}
            cells = []
            for share, distance in (keys[:2], keys[2:]):
                samples = group.column(distance), runs[_CONTROL].column(distance)
                row[f"{distance}_p"] = p = None if name == _CONTROL else _t_test(*samples)
                cells += [f"{row[share]:.1%}", f"{row[distance]:.0f}", f"{p:.2g}" if p else ""]
            figures[name] = row
            table.append([name, cells[0], _PAPER_RESULTS.get(name, ""), *cells[1:]])
        best = _best(figures)
        note = f"The best without a significant loss on the enemy (t-test, p < 0.05) is {best}."
        return Findings({"conditions": figures, "best": best}, table, notes=[note] * bool(best))

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        best = self.summarise(runs).figures["best"]
        shown = dict.fromkeys(name for name in (*_PAPER_RESULTS, best, _REHEARSAL) if name in runs)
        titles = ["I: the flag", "II: the enemy", "III: the flag, with evolution off"]
        for phase, (axes, title) in enumerate(panels(figure, titles)):
            for name, style in zip(shown, itertools.cycle(["-", "--", ":"])):
                curves = [run["curves"][phase] for run in runs[name]]
                axes.plot(np.mean(curves, axis=0), style, label=name)
            axes.set(title=title, xlabel="Game seconds", ylabel="Mean distance", ylim=(0, 450))
        axes.legend()


def _settings(condition: str) -> TrainingSettings:
    if condition in (_CONTROL, _REHEARSAL):
        return PAPER
    pool, chance = condition[1:].split("p")
    return replace(PAPER, milestone_pool=int(pool), milestone_chance=float(chance))


def _distances(drill: Drill, seconds: int) -> list[float]:
    """Run the drill, and return the squad's mean distance from its target after each second."""
    assert isinstance(drill, ArenaDrill)
    [(x, y)] = (post.at for post in drill.level.flag + drill.level.enemy)
    curve = []
    for _ in range(seconds):
        run_for(drill, 1)
        squad = drill.arena.units[: drill.arena.split]
        curve.append(round(float(np.hypot(squad["x"] - x, squad["y"] - y).mean()), 1))
    return curve


def _t_test(first: list[float], second: list[float]) -> float | None:
    """Return the p-value of Student's two-sided t-test, which the paper uses.

    Return None if it is undefined, as when there are too few runs.
    """
    from scipy import stats  # needs the `lab` extra

    p = float(stats.ttest_ind(first, second).pvalue) if len(first) > 1 else math.nan
    return None if math.isnan(p) else p


def _best(figures: dict[str, dict[str, Any]]) -> str | None:
    """Return the best condition by the paper's rule, or None if no condition qualifies.

    The best stays closest to the flag, among those that are not significantly farther from the
    enemy than the control is.
    """
    control = figures[_CONTROL]["enemy_distance"]
    harmless = [
        name
        for name, row in figures.items()
        if name not in (_CONTROL, _REHEARSAL)
        and (row["enemy_distance"] <= control or (row["enemy_distance_p"] or 1.0) >= _SIGNIFICANT)
    ]
    return min(harmless, key=lambda name: figures[name]["flag_distance"], default=None)
