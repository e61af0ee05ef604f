"""The session for playing a mission, and the rules for which missions are open."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.errors import InputError
from game.modes.commands import Commander
from game.modes.match import BattleResult, Match
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec, draw_seed
from game.play.boss_series import BossSeries
from game.play.examiner import MissionExaminer
from game.play.lesson import FIRST_LESSON
from game.play.timed import TimedSession
from game.storage import campaign
from game.training.attempts import GoalVerdict, MissionAttempt, lacking_kit, mark_forecast
from game.training.drills.sides import SideDrill
from game.training.drills.starting import drill_recruits, start_drill
from game.training.faults import REMEDIES, faults
from game.training.forecast import Forecast, forecast_text
from game.training.learners import MIRRORED
from game.training.missions import Mission, Star
from game.training.remedies import KEEP_TRAINING, Preparation, still_to_do
from game.training.review import Review
from game.training.squad import Squad
from game.training.team import Team, mix
from game.worlds.levels import BattleMap

_MOST_FAULTS = 2  # in one hint


def lock_on(mission: Mission, stars: campaign.Stars) -> str | None:
    """Return a sentence on what would unlock `mission`, or None if it is open.

    A mission is always open if it, or any later mission, has been won.
    """
    missions = campaign.missions()
    place = missions.index(mission)
    if any(stars.get(each.key) for each in missions[place:]):
        return None
    bosses = [each for each in missions[:place] if each.spec.boss]
    if bosses and not stars.get(bosses[-1].key):
        return f"Beat “{bosses[-1].level.name}” to open it."
    if (lacking := mission.spec.opens_at - sum(map(len, stars.values()))) > 0:
        return f"Earn {lacking} more star{'s' * (lacking > 1)} to open it."
    return None


def next_mission(stars: campaign.Stars, after: Mission | None = None) -> Mission | None:
    """Return the first open mission that is not yet won, searching from the one after `after`."""
    missions = campaign.missions()
    start = missions.index(after) + 1 if after else 0
    unwon = (each for each in missions[start:] + missions[:start] if not stars.get(each.key))
    return next((each for each in unwon if not lock_on(each, stars)), None)


def check_own(team: Team, mission: Mission) -> None:
    """Raise `InputError` unless the player may bring this team to a mission."""
    if mission.issued:
        raise InputError(f"This mission is for {mission.spec.squad}, and no other squad.")
    if team.borrowed:
        raise InputError(
            f"“{team.name}” comes from a built-in or imported team. "
            "Only squads that you have trained from recruits can earn stars."
        )


class Hint(NamedTuple):
    """What a squad is doing wrong, and the things that the player has yet to try about it."""

    faults: list[str]
    remedies: list[str]


class MissionSession(TimedSession):
    """A squad that takes a mission's exams as it trains. It is `team`, or else a new squad.

    A new squad is the one that the mission issues, or else recruits. With `resumed`, `team` is the
    mission's own saved squad, and continues on the level that it left.
    """

    def __init__(
        self, mission: Mission, team: Team | None, rng: np.random.Generator, resumed: bool = False
    ) -> None:
        rng, name = rng.spawn(1)[0], mission.spec.squad
        if team and not (resumed and mission.issued):
            check_own(team, mission)
        if (team := team or mission.issued) is None:
            super().__init__(drill_recruits(name, mission.drill, MIRRORED, rng, mission.rivals))
        else:
            squad = Squad(replace(team, rivals=team.rivals | mission.rivals), rng)
            super().__init__(start_drill(squad, (resumed and team.level) or mission.drill))
        if team and resumed:
            self._backups.own(campaign.squad_path(mission), team.births)
        self.mission: Mission = mission
        self.scores: MissionExaminer = MissionExaminer(lambda: self.drill, mission)
        self.attempt: MissionAttempt = self.scores.attempt
        self.lesson = list(FIRST_LESSON if mission.spec.lesson else ())
        """The instructions that are still to be followed."""
        self.awarded: set[Star] = set()
        """The stars that `award` has given so far."""
        self.allies: list[Team] = []
        """The veterans who have been called up to fight beside the squad."""
        self.counts = [mission.spec.side]
        """How many soldiers the squad sends to battle, and then how many each of the `allies`."""
        self.series: BossSeries | None = None
        """The latest try at the mission's boss, if it has one."""
        self._winners: Team | None = None  # the army that last won the mission's battle
        if mission.opponent:
            self.scores.aim = Forecast(lambda: self._battle_of(self.army(), seed=0))
        if mission.opponent and self.squad.ticks <= mission.par_ticks:
            self.stop_at = mission.par_ticks  # so that the battle can be fought within par

    def credit(self, stars: Collection[Star]) -> None:
        """Set the stars that the player has already earned in this mission."""
        self.awarded, self.attempt.stars = set(stars), set(stars)

    def tick(self) -> None:
        super().tick()
        if self.drill.person:
            self.attempt.record_play(self.drill.player_kills)

    def status(self) -> str:
        """Return a line that says how near the player is to the next star."""
        star = self.attempt.next_star
        if self.scores.aim:
            return outlook.text if (outlook := self._outlook()) else forecast_text(None)
        mark = self.attempt.marks.get(star)
        return mark.text if mark else "Testing…" * bool(self.attempt.tests[star])

    def _outlook(self) -> GoalVerdict | None:
        """Return the forecast's verdict on the next star, if there is one."""
        forecast, star_goal = self.scores.aim, self.attempt.star_goals[self.attempt.next_star]
        return mark_forecast(star_goal, forecast) if forecast else None

    def hint(self) -> Hint | None:
        """Return a hint for the next star, or None if nothing is going wrong so far."""
        mission, star, level = self.mission, self.attempt.next_star, self.drill.level
        star_goal, tests = self.attempt.star_goals[star], self.attempt.tests[star]
        scores = [test.score for test in tests if test.score]
        practice = self.scores.score if len(scores) == len(tests) else None
        army = self.army().soldiers
        if star == Star.TWIST and (verdict := lacking_kit(star_goal, army)):
            return Hint(["They do not all carry the right kit."], [f"{verdict.text}."])
        found = faults(self.drill, practice, star_goal, scores, self._outlook())[:_MOST_FAULTS]
        if any(level.name == each.name for each in mission.also):  # the remedies are not for here
            level = self.squad.other_levels.get(mission.drill.name, mission.drill)
        remedies = [each for fault in found for each in (REMEDIES | mission.spec.hints)[fault.kind]]
        if star_goal.kit:  # the star leaves no choice of kit
            remedies = [each for each in remedies if not each.kits]
        kits, sides = {soldier.kit for soldier in army}, isinstance(self.drill, SideDrill)
        squad = Preparation(kits, sides, mission.level.name in self.squad.plans)
        to_do = still_to_do(remedies, level, squad) or [KEEP_TRAINING]
        return Hint([fault.seen for fault in found], list(dict.fromkeys(to_do))) if found else None

    @property
    def other_kits(self) -> tuple[str, ...] | None:
        """The kits that a review may suggest: none if they are rationed or issued, or else all."""
        return () if self.mission.spec.of_each_kit or self.mission.issued else None

    def review(self) -> Review | None:
        """Start a review of the mission's battle as it stands, if the mission is a battle."""
        if not self.mission.opponent:
            return None
        return Review(self._battle_of(self.army(), seed=0), 0, self.other_kits)

    def set_evolving(self, evolving: bool) -> None:
        if evolving and self.out_of_time:
            self.train_on()
        else:
            super().set_evolving(evolving)

    def train_on(self) -> None:
        """Continue training beyond the mission's par time."""
        self.stop_at = None
        self.drill.set_evolving(True)

    def follow_lesson(self) -> bool:
        """Move to the lesson's next step if the present one is done, and return whether it was."""
        if done := bool(self.lesson and self.lesson[0].done(self)):
            del self.lesson[0]
        return done

    def revealed(self, part: str) -> bool:
        """Return whether a `part` of the screen is shown yet. After the lesson, every part is."""
        reached = FIRST_LESSON[: len(FIRST_LESSON) - len(self.lesson) + 1]
        return not self.lesson or any(step.reveals == part for step in reached)

    @property
    def stars_due(self) -> set[Star]:
        """The stars that are earned but not yet awarded. It is empty until any lesson has ended."""
        return set() if self.lesson else self.attempt.stars - self.awarded

    def award(self) -> str | None:
        """Mark the earned stars as awarded, then call `keep` and return its result."""
        self.awarded = set(self.attempt.stars)
        return self.keep()

    @property
    def kept_in(self) -> Path:
        return campaign.squad_path(self.mission)

    def keep(self) -> str | None:
        """Save the stars, and the squad if it has trained or has a plan.

        A first win against a boss also adds the `winners` to the saved teams. Return their name
        there, or otherwise None.
        """
        if (team := self.drill.team()).births or team.plans:
            self._backups.save(team, self.kept_in, routine=True)
        champions = replace(self.winners, name=f"{self.mission.chapter} champions")
        return campaign.award(self.mission, self.attempt.stars, champions)

    @property
    def winners(self) -> Team:
        """The army that last won the mission's battle, or the squad if no battle has been won."""
        return self._winners or self.drill.team()

    @property
    def ticks_against_par(self) -> int:
        """The training that counts against the par: that of every squad in the `army`."""
        trained = self.squad.ticks, *(ally.ticks for ally in self.allies)
        return sum(ticks for ticks, count in zip(trained, self.counts, strict=True) if count)

    def army(self) -> Team:
        """Return the squad and its `allies` as one team, in the numbers that `counts` gives."""
        teams = zip([self.drill.team(), *self.allies], self.counts, strict=True)
        parts = [(team, count) for team, count in teams if count]
        return parts[0][0] if len(parts) == 1 else mix("Your army", parts)

    def engage(self, army: Team, rng: np.random.Generator) -> Recorder:
        """Start the mission's battle, with `army` as the first side, and return its recorder.

        The result counts towards the stars as soon as it ends, or for a boss, wins the `series`.
        """
        if not self.mission.issued:
            check_own(army, self.mission)
        spec = self._battle_of(army, draw_seed(rng))
        if self.mission.spec.boss:
            if not (self.series and self.series.goes_on_with(spec)):
                self.series = BossSeries(spec)
            spec = self.series.next_battle(spec)
        series = self.series

        def judge(result: BattleResult) -> None:
            if series:
                series.results.append(result)
                if not series.over:
                    return
            for each in series.wins if series and series.won else [result]:
                self.attempt.record_battle(each, self.mission.equipped(army))
                if each.winner == 0:
                    self._winners = army

        return Recorder(Match(spec), judge)

    def _battle_of(self, army: Team, seed: int) -> MatchSpec:
        level, foes = self.mission.level, self.mission.opponent
        assert foes is not None and isinstance(level, BattleMap)
        army = self.mission.equipped(army)
        sides = army.side(len(army.genomes), on=level), foes.side(len(foes.genomes), on=level)
        return MatchSpec(level, sides, seed).with_side(0, commander=Commander.PLAYER)
