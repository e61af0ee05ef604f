"""Rating one team, by a battle against each built-in team on each built-in map."""

import time
from collections import Counter, deque
from collections.abc import Sequence
from functools import cache

import numpy as np

from game.modes.match import Match
from game.modes.spec import MatchSpec, Side, draw_seed
from game.storage.catalogue import MAPS, TACTICS_TEAMS
from game.storage.levels import built_in_map
from game.storage.library import built_in_team
from game.training.ratings import Rating
from game.training.scheduled_jobs import ScheduledJob
from game.training.team import Team

BATTLES = len(MAPS) * len(TACTICS_TEAMS)
"""The number of battles in one rating."""

_MAPS_PER_JOB = 4
_JOBS_AHEAD = 12  # enough to keep every worker busy, and few enough to send in one frame

_team, _map = cache(built_in_team), cache(built_in_map)


class RatingRun:
    """Rates a team in scheduled jobs. Creating one raises `InputError` if the team cannot fight."""

    def __init__(self, team: Team, rng: np.random.Generator) -> None:
        self._team, self._rng = team, rng
        self._sides = {name: team.side(_map(name).usual_side, on=_map(name)) for name in MAPS}
        self._waiting = deque(
            (rival, MAPS[start : start + _MAPS_PER_JOB])
            for rival in TACTICS_TEAMS
            for start in range(0, len(MAPS), _MAPS_PER_JOB)
        )
        self._jobs = deque[tuple[str, ScheduledJob[int]]]()
        self._wins = Counter[str]()

    @property
    def jobs_left(self) -> int:
        """The number of jobs that have yet to be collected."""
        return len(self._waiting) + len(self._jobs)

    def advance(self, wait: bool = False) -> Rating | None:
        """Collect the next job if it is done, or `wait` for it. At the end, return the rating."""
        while self._waiting and len(self._jobs) < _JOBS_AHEAD:
            rival, maps = self._waiting.popleft()
            battles = [(name, self._sides[name], draw_seed(self._rng)) for name in maps]
            self._jobs.append((rival, ScheduledJob(_wins_against, rival, battles)))
        if self._jobs and (wait or not self._jobs[0][1].away):
            rival, job = self._jobs.popleft()
            self._wins[rival] += job.result()
        if self.jobs_left:
            return None
        against = {name: self._wins[name] / len(MAPS) for name in TACTICS_TEAMS}
        return Rating(against, len(MAPS) * len(against), self._team.ticks, int(time.time()))


def _wins_against(rival: str, battles: Sequence[tuple[str, Side, int]]) -> int:
    """Fight on some maps, from each spawn in turn, and return the number of wins."""
    wins = 0
    for number, (name, ours, seed) in enumerate(battles):
        level, spawn = _map(name), number % 2
        sides = ours, _team(rival).side(level.usual_side)
        wins += (
            Match(MatchSpec(level, (sides[spawn], sides[1 - spawn]), seed)).finish().winner == spawn
        )
    return wins
