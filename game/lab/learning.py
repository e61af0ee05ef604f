"""A study of how fast squads learn each drill.

It also measures whether the skill carries over to unseen layouts, and whether the score in the
drill screen's panel agrees with a full exam.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, share_passing
from game.lab.hand_wired import CHARGER, FLAG_RUNNER, UNDER_FIRE
from game.lab.unseen import moved_target, random_maze
from game.play.session import TrainingSession
from game.storage.levels import built_in_arena
from game.training.drills.starting import drill_recruits
from game.training.evaluation import FULL_TEST, Exam
from game.training.exam_results import ExamResult
from game.training.learners import LEARNERS
from game.training.team import Team
from game.worlds.levels import ArenaLevel, Goal
from game.worlds.world import TICKS_PER_SECOND

_LEARNED, _POOR = 0.9, 0.7  # shares of the squad that pass the drill's goal
_NEW_PLACES, _NEW_MAZES = 20, 40  # how many unseen layouts of each kind a squad is tested on


class TrainingPlan(NamedTuple):
    """How long to train on a drill, and how often to test the squad, both in game seconds."""

    seconds: int
    test_every: int


TRAINING_PLANS = {
    **dict.fromkeys(("flag", "enemy"), TrainingPlan(120, 5)),
    "range": TrainingPlan(120, 20),
    **dict.fromkeys(("wall", "hold", "yardstick"), TrainingPlan(240, 40)),
    **dict.fromkeys(("maze", "gauntlet", "sentry", "crossfire"), TrainingPlan(480, 60)),
    **dict.fromkeys(("turret", "two-turrets"), TrainingPlan(480, 60)),
    "rovers": TrainingPlan(1_950, 325),
    "shuffle": TrainingPlan(960, 240),  # the maze, with Shuffle on
}


@dataclass(frozen=True)
class LearningStudy(Experiment):
    """Trains a new squad as the window does, and tests all of its soldiers, newborns included."""

    name = "learning"
    drills: tuple[str, ...]
    learner: str
    seconds: int | None  # if given, it replaces each drill's training time in `TRAINING_PLANS`

    @property
    def conditions(self) -> Sequence[str]:
        return self.drills

    def options_of(self, condition: str) -> object:
        return self.learner, self.seconds

    def run(self, condition: str, seed: int) -> Run:
        training, rng = np.random.default_rng(seed).spawn(2)
        level, (seconds, every) = _level(condition), self._plan(condition)
        session = TrainingSession(drill_recruits("", level, LEARNERS[self.learner], training))
        teams = [session.drill.team()]
        for _ in range(seconds // every):
            for _ in range(every * TICKS_PER_SECOND):
                session.tick()
            teams.append(session.drill.team())

        def test(team: Team, lives: int = FULL_TEST, size: int | None = None) -> ExamResult:
            return Exam(team, level, rng, lives, size).finish()

        trained, panel = test(teams[-1]), session.scores.score
        curve = [test(team, 2).share or 0.0 for team in teams]
        learned = (number * every for number, share in enumerate(curve) if share >= _LEARNED)
        wired = (FLAG_RUNNER,) if level.flag else UNDER_FIRE if level.armed else (CHARGER,)
        # The wired brains are fielded as the trained squad is, such as in pairs.
        wired_teams = (
            replace(teams[0], genomes=(brain,) * len(teams[0].genomes)) for brain in wired
        )
        by_hand = max(map(test, wired_teams), key=lambda result: result.share or 0.0)
        run = {
            "seconds_to_90": next(learned, None),
            "half_way": test(teams[len(teams) // 2]).share,
            "trained": trained.share,
            "panel_gap": abs((panel.share or 0.0) - (trained.share or 0.0)) if panel else None,
            "pairs_gap": abs((test(teams[-1], size=2).share or 0.0) - (trained.share or 0.0)),
            "hand_wired": by_hand.share,
            "curve": curve,
        }
        if condition == "range":
            run |= {
                "hits": _mean_hits(trained),
                "hits_of_hand_wired": _mean_hits(trained) / _mean_hits(by_hand),
            }
        if elsewhere := _unseen_levels(condition, level, rng):
            run["trained_elsewhere"] = share_passing(teams[-1], elsewhere, rng)
            run["untrained_elsewhere"] = share_passing(teams[0], elsewhere, rng)
        return run

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        shares = {"half_way": "Half way", "trained": "At the end", "hand_wired": "Hand-wired"}
        shares |= {"trained_elsewhere": "Elsewhere"}
        table = [["Median", "Trained for", "Time to 90%", *shares.values(), "Under 70%"]]
        table[0] += ["Panel's gap", "Gap in pairs"]
        figures: dict[str, Any] = {}
        for name, group in runs.items():
            keys = [key for key in group[0] if key not in ("condition", "seed", "curve")]
            row: dict[str, Any] = {key: group.median(key) for key in keys}
            row["seeds_below_70"] = sum(share < _POOR for share in group.column("trained"))
            time, cells = row["seconds_to_90"], [name, f"{self._plan(name).seconds} s"]
            cells += ["" if time is None else f"{time:g} s"]
            cells += [f"{row[key]:.1%}" if key in row else "" for key in shares]
            cells += [str(row["seeds_below_70"])]
            for gap in ("panel_gap", "pairs_gap"):
                row[f"worst_{gap}"] = worst = max(value or 0.0 for value in group.column(gap))
                cells += ["" if row[gap] is None else f"{100 * row[gap]:.1f} ({100 * worst:.0f})"]
            figures[name] = row
            table.append(cells)
        notes = ["A gap is in points from the full test, with the worst seed's in brackets."]
        if row := figures.get("range", {}):
            share = f"{row['hits_of_hand_wired']:.0%} of the two-link brain's"
            notes.append(f"On the range a life has {row['hits']:.1f} hits, {share}.")
        return Findings(figures, table, notes)

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        rows = 1 + (len(runs) > 4)
        for number, (name, group) in enumerate(runs.items(), 1):
            axes = figure.add_subplot(rows, -(-len(runs) // rows), number)
            curves = 100 * np.array(group.column("curve"))
            seconds = self._plan(name).test_every * np.arange(curves.shape[1])
            axes.plot(seconds, curves.T, color="0.8")
            axes.plot(seconds, np.median(curves, axis=0), linewidth=2.5)
            axes.set(title=name, ylim=(0, 100))
        figure.supxlabel("Game seconds")
        figure.supylabel("% that pass")

    def _plan(self, drill: str) -> TrainingPlan:
        """Return the drill's plan, with its length rounded down to a whole number of tests."""
        seconds, every = (
            self.seconds or TRAINING_PLANS[drill].seconds,
            TRAINING_PLANS[drill].test_every,
        )
        every = min(every, seconds)
        return TrainingPlan(seconds - seconds % every, every)


def _level(drill: str) -> ArenaLevel:
    """Return the level of a training plan. If it has no goal, reaching the flag is used."""
    if drill == "shuffle":
        return built_in_arena("maze").changed(shuffle=True)
    level = built_in_arena(drill)
    return level if level.goal else level.changed(goal=Goal(("reach_flag",)))


def _unseen_levels(drill: str, level: ArenaLevel, rng: np.random.Generator) -> list[ArenaLevel]:
    """Return unseen variants of `level` to test on. The list is empty for most drills."""
    if drill in ("maze", "shuffle"):
        return [random_maze(level, rng) for _ in range(_NEW_MAZES)]
    return [moved_target(level, rng) for _ in range(_NEW_PLACES * (drill in ("flag", "enemy")))]


def _mean_hits(result: ExamResult) -> float:
    return float(np.mean([life.hits for life in result.lives]))
