"""The trainer that runs rtNEAT on any drill."""

import math
from typing import Any

import numpy as np

from game.training.drills.drill import Drill
from game.training.drills.sides import SideDrill
from game.training.drills.starting import rightly_judged, start_drill
from game.training.exam_results import PASSED, ExamResult
from game.training.forecast import Forecast, WinRecord
from game.training.line_ups import trial_battle
from game.training.progress import mean_rates
from game.training.rolling_exams import ExamRegistry
from game.training.squad import Squad
from game.training.team import Judge, Team
from game.training.trainers.trainer import Map, Trainer, TrainingSummary
from game.worlds.levels import ScrimmageLevel
from game.worlds.measures import REWARDS, SKILLS
from game.worlds.world import TICKS_PER_SECOND

# The ticks of exam to play for each game second of training. The first is enough for a progress
# bar, and the second keeps a log only about one life behind the training.
_STATUS_TICKS, _LOG_TICKS = 1, 2 * TICKS_PER_SECOND
_LAST = "win", "hold_fire", "hit_and_live"  # so that a log's other columns keep their places
_SHARES = (*(name for name in (*SKILLS, *REWARDS) if name not in _LAST), PASSED, *_LAST)


class LiveTrainer(Trainer[Team]):
    """Runs a drill for `ticks` ticks. With `milestone`, `finish` then sets a milestone.

    A physics space cannot be pickled, so in a worker the drill restarts from the squad, as it does
    when a team is loaded.
    """

    log_columns = ("seconds", "births", "species", "mean_links", *_SHARES)
    steps_per_job = 120

    def __init__(
        self, drill: Drill, ticks: int, milestone: bool = False, rehearsing: bool = True
    ) -> None:
        self.drill, self.ticks = drill, 0
        self.budget = math.ceil(ticks / TICKS_PER_SECOND)
        self._all_ticks, self._milestone, self._rehearsing = ticks, milestone, rehearsing
        self._earlier_births = drill.squad.population.births
        self._final: ExamResult | None = None
        self._record: WinRecord | None = None
        self._at_first = drill.team()
        self._start_testing()

    def __getstate__(self) -> dict[str, Any]:
        drill = self.drill
        return vars(self) | {
            "drill": (drill.team(), drill.squad.rng),
            "exams": None,
            "_test": None,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        team, rng = state["drill"]
        drill = start_drill(Squad(team, rng), team.level, rehearsing=state["_rehearsing"])
        vars(self).update(state, drill=drill)
        self._start_testing()

    @property
    def births(self) -> int:
        """The number of births since this trainer was made."""
        return self.drill.squad.population.births - self._earlier_births

    def finish(self, map_: Map = map) -> None:
        squad = self.drill.squad
        if self.births:
            self.drill.contest.settle()
            self._record = Forecast(lambda: trial_battle(self.result(), self._at_first)).complete()
        self._final_score()
        if self._milestone:
            if not squad.judged:  # an earlier milestone's long lives are still being rehearsed
                squad.rehearse(())
            squad.set_milestone(self.drill.as_played())

    def status(self) -> str:
        score = self._test.score
        return next((reading.text for reading in (score.readings if score else ())), "")

    def log_row(self) -> list[object]:
        """Return a row whose shares come from a rolling exam, or for the last row a full exam."""
        self._test.work(_LOG_TICKS)
        score = self._final_score() if self.finished else self._test.score
        found = mean_rates(score.lives) | score.skills | {PASSED: score.share} if score else {}
        shares = map(found.get, _SHARES)
        population = self.drill.squad.population
        links = round(float(np.mean([len(genome.links) for genome in population.genomes])), 2)
        seconds = (
            self.steps if self.ticks % TICKS_PER_SECOND == 0 else self.ticks / TICKS_PER_SECOND
        )
        counts = seconds, self.births, len(population.species), links
        return [*counts, *(share and round(share, 4) for share in shares)]

    def summary(self) -> TrainingSummary:
        score = self._final or self._test.score or ExamResult(self.drill.level, ())
        figures, lines = self._about_the_line_up()
        return TrainingSummary(
            {"ticks": self.ticks, "births": self.births, **score.figures(), **figures},
            f"Trained for {self.ticks / TICKS_PER_SECOND:g} s: {self.births:,} births",
            [*(score.lines() if score.rounds else ()), *lines],
        )

    def result(self) -> Team:
        return self.drill.team()

    def _about_the_line_up(self) -> tuple[dict[str, Any], list[str]]:
        """Return figures and sentences on how the squad was judged, and on what battles field."""
        drill, squad = self.drill, self.drill.squad
        if not isinstance(drill.level, ScrimmageLevel):
            kept = (
                "Battles still field its proven line-up. Train on a battle map to challenge that."
            )
            return {}, [kept] * bool(squad.proven)
        judge = Judge.SIDE if isinstance(drill, SideDrill) else Judge.SOLDIER
        figures: dict[str, Any] = {"judge": judge.value, "stalled": bool(drill.contest.stalls)}
        lines = [f"At the end it was judged as {judge}s."]
        if squad.proven:
            held = (squad.battle_ticks - squad.proven.since) // TICKS_PER_SECOND
            stalled = " It has stopped improving: try other opponents or another map."
            age = f"Its line-up has held for {held:,} s." if held else "Its line-up is new."
            lines.append(age + stalled * bool(drill.contest.stalls))
        if self._record and (spec := trial_battle(self.result(), self._at_first)):
            figures["line_up_wins"] = self._record.share
            lines += [f"The line-up wins {self._record} battles against {spec.names[1]}."]
        return figures, lines

    def _final_score(self) -> ExamResult:
        """Return the result of a new full exam, so that it is the same with or without a log."""
        if self._final is None:
            self._start_testing()
            self._final = self._test.complete()
        return self._final

    def _start_testing(self) -> None:
        self.exams = ExamRegistry(self.result)
        self._test = self.exams.exam_for(self.drill.level)

    def _work(self, map_: Map) -> None:
        self.drill.tick_for(ticks := min(TICKS_PER_SECOND, self._all_ticks - self.ticks))
        self.drill = rightly_judged(self.drill)
        self.ticks += ticks
        self._test.work(_STATUS_TICKS)
