"""Rehearsal: while a squad trains, its newborns also play its milestones' drills off screen.

A milestone is the best soldiers of an earlier drill, kept together with that drill's level. The
paper's milestones only breed old genes back in, and selection then wears them away again. With
rehearsal, a child that has lost an old skill is found out within its first life.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from evolution import Genome, Scorecard
from evolution.kernels import Floats
from game.training.drills.field import as_fielded, grouping_for
from game.training.evaluation import Exam
from game.training.scheduled_jobs import ScheduledJob
from game.training.squad import Squad
from game.training.team import SquadMilestone, Team
from game.worlds.levels import ArenaLevel, Level
from game.worlds.measures import REWARDS, Needs, rates
from game.worlds.world import TICKS_PER_SECOND

# A newborn gets its rehearsal scores within `_LONGEST_WAIT` ticks, unless the rehearsed life is
# more than `_MOST_SPEED_UP` times as long as that.
_LONGEST_WAIT = 10 * TICKS_PER_SECOND
_MOST_SPEED_UP = 4
# For each newborn in a batch, this many older soldiers play again, so a lucky score does not last.
_VETERANS = 0.25
# The least standard deviation that scoring assumes, which is ten times a drill's. An old skill that
# everyone has then hardly affects the ranking, so the new skill decides it. A soldier who has lost
# the old skill still falls to the bottom.
_LEAST_SPREAD = 0.1


class _Rehearsal:
    """One drill that is played off screen, in batches of soldiers.

    Each batch is a scheduled job. The next batch starts when the last one's result is due.
    """

    def __init__(self, squad: Squad, level: Level) -> None:
        self.level, self._squad, self._rng = level, squad, squad.rng.spawn(1)[0]
        self.card = Scorecard(len(squad), len(REWARDS), _LEAST_SPREAD, squad.scorecard.memory)
        self.period = self.ticks_left = 0
        """The ticks from the start of a batch until its result is due, and how many are left."""
        self._batch: dict[int, Genome] = {}
        self._job: ScheduledJob[Floats] | None = None
        self._group = 1
        if isinstance(level, ArenaLevel):
            level = as_fielded(level, squad.rules)
            if grouping := grouping_for(level, squad.settings, len(squad)):
                self._group = grouping.size
        features = level.features
        self.card.weights[:] = [
            level.rewards.get(name, 0.0) * (reward.needs in features)
            for name, reward in REWARDS.items()
        ]

    @property
    def waiting(self) -> bool:
        return self.ticks_left <= 1 and self._job is not None and self._job.away

    def next_batch(self) -> None:
        """Record the last batch's scores, and start a new batch if any soldier has no score."""
        squad, job = self._squad, self._job
        results = job.result() if job else ()
        for (slot, genome), measures in zip(self._batch.items(), results, strict=True):
            if genome is squad.genomes[slot]:
                self.card.record(slot, measures)
        self._batch, self._job, self.ticks_left = {}, None, self.period
        if newborns := int(np.count_nonzero(self.card.trials == 0)):
            size = -(-round(newborns * (1 + _VETERANS)) // self._group) * self._group
            slots = self.card.trials.argsort(kind="stable")[:size].tolist()
            self._batch = {slot: squad.genomes[slot] for slot in slots}
            self._job = ScheduledJob(
                _rehearse, self._team(slots), self.level, self._rng.spawn(1)[0]
            )

    def _team(self, slots: list[int]) -> Team:
        squad = self._squad
        soldiers = squad.soldiers
        team = Team.of("", [soldiers[slot] for slot in slots])
        team = replace(team, rules=squad.rules, settings=squad.settings, rivals=squad.rivals)
        return team.packed_for(self.level)


def _rehearse(team: Team, level: Level, rng: np.random.Generator) -> Floats:
    """Play one life for each soldier, and return the measures as a drill would record them.

    The result has shape (soldiers, rewards).
    """
    exam, in_battle = Exam(team, level, rng), Needs.BATTLE in level.features
    measures = np.array([rates(life, in_battle) for life in exam.finish().lives])
    for peers in exam.peers:
        measures[peers] -= measures[peers].mean(axis=0)
    return measures


class Rehearsals:
    """Runs a rehearsal for each of a squad's milestones that is marked `rehearsed`.

    `on_screen` returns the level that the squad is training on, which needs no rehearsal.
    """

    def __init__(self, squad: Squad, on_screen: Callable[[], Level]) -> None:
        self.wanted = False
        """Whether to run any rehearsals. Set it before the first tick."""
        self._squad, self._on_screen = squad, on_screen
        self._rehearsals: list[_Rehearsal] = []
        self._started_for: tuple[tuple[SquadMilestone, ...], Level] | None = None
        self._genomes = squad.genomes.copy()  # the genomes that the scores belong to
        self._wait = 0

    @property
    def waiting(self) -> bool:
        """Whether the next `tick` would have to wait for a worker."""
        return any(rehearsal.waiting for rehearsal in self._rehearsals)

    def ticks_left(self, level: Level) -> int:
        """Return how many ticks can pass on `level` before a rehearsal needs attention."""
        if self._started_for != (self._squad.milestones, level):
            return 1
        return min((each.ticks_left for each in self._rehearsals), default=level.life_ticks)

    def tick(self, level: Level, ticks: int = 1) -> int:
        """Advance by some `ticks`, and return the most that a newborn waits for its scores."""
        squad = self._squad
        if self._started_for != (squad.milestones, level):
            self._restart(level)
        if self._rehearsals and self._genomes != squad.genomes:
            self._forget_the_replaced()
        for rehearsal in self._rehearsals:
            rehearsal.ticks_left -= ticks
            if rehearsal.ticks_left <= 0:
                rehearsal.next_batch()
        return self._wait

    def _forget_the_replaced(self) -> None:
        for slot, genome in enumerate(self._squad.genomes):
            if genome is not self._genomes[slot]:
                self._genomes[slot] = genome
                for rehearsal in self._rehearsals:
                    rehearsal.card.clear(slot)

    def _restart(self, level: Level) -> None:
        """Choose which levels to rehearse, and how often.

        Each level is rehearsed once, however many milestones it has. The level on screen is not.
        """
        squad = self._squad
        self._started_for = squad.milestones, level
        levels = [self._on_screen()]
        for milestone in squad.milestones:
            if self.wanted and milestone.rehearsed and milestone.level not in levels:
                levels.append(milestone.level)
        rehearsals = map(self._rehearsal_of, levels[1:])
        self._rehearsals = [each for each in rehearsals if each.card.weights.any()]
        squad.rehearse([each.card for each in self._rehearsals])
        wait = min(level.life_ticks, _LONGEST_WAIT)
        for each in self._rehearsals:
            # A newborn waits up to one period for its batch to start, and one more for the result.
            each.period = max(max(wait, each.level.life_ticks // _MOST_SPEED_UP) // 2, 1)
        self._wait = max((2 * each.period for each in self._rehearsals), default=0)

    def _rehearsal_of(self, level: Level) -> _Rehearsal:
        known = (each for each in self._rehearsals if each.level == level)
        return next(known, None) or _Rehearsal(self._squad, level)
