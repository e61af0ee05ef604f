"""A session's exams: those that run off screen during training, and those that are watched."""

import math
from collections.abc import Callable
from dataclasses import replace

from game.modes.spec import MatchSpec
from game.play.moments import rematch
from game.training.attempts import MissionAttempt
from game.training.drills.drill import Drill
from game.training.drills.melee import CurriculumDrill
from game.training.drills.sides import SideDrill
from game.training.evaluation import Exam, full_test
from game.training.exam_results import ExamResult, ExamRound
from game.training.forecast import Forecast, forecast_text
from game.training.line_ups import trial_battle
from game.training.missions import Mission, Star
from game.training.progress import ChartReading
from game.training.report_card import ReportCard
from game.training.rolling_exams import ExamRegistry, RollingExam
from game.worlds.levels import Level, MeleeLevel, ScrimmageLevel

_FORECAST_STRIDE = 120  # the fewest ticks between a forecast's jobs, to leave the workers time


class SessionExaminer:
    """Keeps the squad's exam score up to date on whichever drill the callback `drill` returns."""

    def __init__(self, drill: Callable[[], Drill]) -> None:
        self._drill = drill
        self._exams = ExamRegistry(lambda: drill().team())
        self.report_card = ReportCard(self._exams)
        self._level = drill().as_tested()
        self._test = self._exams.exam_for(self._level)
        self._found: ExamResult | None = None
        self._shown: ExamResult | None = None
        self.aim: Forecast | None = None
        """The forecast of a particular battle that the squad is training for, if there is one."""
        self._at_first = drill().team()
        self._line_up_forecast = Forecast(lambda: trial_battle(drill().team(), self._at_first))
        self._forecast_in = 0  # ticks

    @property
    def forecast(self) -> Forecast | None:
        """The forecast to show: the `aim`, or else the line-up's while sides are judged."""
        sides = isinstance(self._drill(), SideDrill)
        return self.aim or (self._line_up_forecast if sides else None)

    @property
    def score(self) -> ExamResult | None:
        """The latest exam result on the drill as it stands, or None if there is none yet."""
        if isinstance(drill := self._drill(), SideDrill):
            lives = drill.latest_lives()
            return ExamResult(drill.level, (ExamRound(lives),)) if lives else None
        found, shown = self._present_test().score, self._shown
        if found is not self._found or (shown and shown.level is not self._level):
            # The sliders make no difference to an exam, but they say which readings matter.
            self._found, self._shown = found, found and replace(found, level=self._level)
        return self._shown

    def readings(self) -> list[ChartReading]:
        """Return the figures that show how the squad is doing."""
        if isinstance(drill := self._drill(), CurriculumDrill):
            return drill.readings()
        return self.readings_of(self.score)

    def readings_of(self, score: ExamResult | None) -> list[ChartReading]:
        """Return the figures to show for an exam's `score`, headed by any forecast.

        The first figure of a practice says that it is one, lest it be taken for a test or a battle.
        """
        readings = score.readings if score else []
        if self.forecast:
            record = self.forecast.record
            first = ChartReading(
                "forecast", record.share if record else math.nan, forecast_text(record)
            )
            return [first, *(each for each in readings if each.name != "win")]
        if score and readings and self.practising and not isinstance(score.level, MeleeLevel):
            text = f"In {score.level.lifetime:g} s of practice, {readings[0].text}"
            return [readings[0]._replace(text=text), *readings[1:]]
        return readings

    @property
    def practising(self) -> bool:
        """Whether the drill on screen is only practice for something else, such as a battle."""
        return isinstance(self._drill().level, ScrimmageLevel)

    def forecast_rematch(self, spec: MatchSpec, side: int) -> None:
        """Start to forecast the battle `spec`, with the squad in the place of one `side`.

        That side keeps the plan that it fought by, until the squad is given another.
        """
        first_plan = self._drill().squad.plans.get(spec.level.name)

        def battle() -> MatchSpec:
            team = self._drill().team()
            plan = team.plans.get(spec.level.name)
            planned = spec if plan == first_plan else spec.with_side(side, plan=plan)
            return rematch(planned, side, team)

        self.aim = Forecast(battle, side)

    def goal_note(self) -> str:
        """Return a caption for the score, such as the goal that it must reach."""
        level, score = self._drill().level, self.score
        if self.aim:
            return "In battle and in practice"
        if self.forecast:
            return f"Against {next(iter(level.teams), 'its former self')}"
        if isinstance(level, MeleeLevel):
            return "Squad's mean per trial"
        if level.goal is None or not level.goal_applies:
            return ""
        goal = f"Goal {level.goal.share:.0%}"
        return f"✓ {goal} met" if score and score.met else goal

    def work(self, ticks: int) -> None:
        """Advance the off-screen exams by `ticks` ticks."""
        self._forecast_in -= ticks  # so that the forecast keeps up with training at any speed
        for test in dict.fromkeys(self._tests()):
            test.work(ticks)

    def waiting(self, ticks: int) -> bool:
        """Return whether `work(ticks)` would have to wait for a worker."""
        return any(test.waiting(ticks) for test in self._tests())

    def hurry(self, ticks: int, milestones: bool = False) -> None:
        """Advance the exams and any forecast by up to `ticks` ticks, without waiting for a worker.

        With `milestones`, the report card's exams advance too.
        """
        for test in dict.fromkeys(self._tests()):
            test.hurry(ticks)
        self._forecast_in -= ticks
        if self.forecast and self._forecast_in <= 0:
            self._forecast_in = _FORECAST_STRIDE
            self.forecast.advance()
        if milestones:
            self.report_card.hurry(self._drill().squad.milestones, ticks)
        self.work(0)

    def start_exam(self, level: Level | None = None) -> Exam:
        """Return a full exam of the squad, to be watched. Pass it to `end_exam` afterwards."""
        level, rng = level or self._level_to_examine(), self._exams.rng.spawn(1)[0]
        return Exam(self._drill().team(), level, rng, full_test(level))

    def end_exam(self, exam: Exam) -> None:
        """Make a finished exam's result the squad's score on that level."""
        self._present_test()
        self._exams.exam_for(exam.level).adopt(exam)
        self.work(0)

    def _present_test(self) -> RollingExam:
        if (level := self._drill().as_tested()) != self._level:
            self._level, self._test = level, self._exams.exam_for(level)
        return self._test

    def _tests(self) -> list[RollingExam]:
        drill = self._drill()
        return [] if drill.run or isinstance(drill, SideDrill) else [self._present_test()]

    def _level_to_examine(self) -> Level:
        return self._drill().as_tested()


class MissionExaminer(SessionExaminer):
    """An examiner that also runs the exams for a mission's stars, whichever drill is on screen."""

    def __init__(self, drill: Callable[[], Drill], mission: Mission) -> None:
        super().__init__(drill)
        self.attempt = MissionAttempt(mission, self._exams, lambda: drill().squad.ticks)

    @property
    def practising(self) -> bool:
        """Whether the drill on screen differs from every exam for the next star."""
        tests = self.attempt.tests
        return self._present_test() not in (tests[self.attempt.next_star] or tests[Star.GOAL])

    def shows(self, level: Level) -> bool:
        """Return whether the drill on screen has the same exam as `level`."""
        return self._present_test() is self._exams.exam_for(level)

    def readings_of(self, score: ExamResult | None) -> list[ChartReading]:
        """Leave out Fight or Flight's usual goals, in brackets, as a mission has its own."""
        readings = super().readings_of(score)
        if score and isinstance(score.level, MeleeLevel):
            return [each._replace(text=each.text.partition(" (")[0]) for each in readings]
        return readings

    def goal_note(self) -> str:
        if self.forecast:
            return super().goal_note()
        return "Practice only" if self.practising else "Counts for stars"

    def work(self, ticks: int) -> None:
        super().work(ticks)
        self.attempt.review()

    def _tests(self) -> list[RollingExam]:
        attempt = self.attempt
        for_stars = [test for star in attempt.wanted for test in attempt.tests[star]]
        return super()._tests() + for_stars

    def _level_to_examine(self) -> Level:
        """Return the next star's exam level that has the drill's name, or else the drill's own."""
        present, attempt = super()._level_to_examine(), self.attempt
        tested = attempt.mission.tested(attempt.star_goals[attempt.next_star])
        return next((level for level in tested if level.name == present.name), present)
