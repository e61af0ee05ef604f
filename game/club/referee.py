"""The referee, which hands the club's work to the workers, and stores what comes back.

It keeps nothing that the database lacks. If it is killed, the next one finds the same work undone.
"""

import itertools
import logging
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from game.club import seasons, standings
from game.club.jobs import BattleRecording, ClubJob, EntryCheck, PairOfBattles, run_in_time
from game.club.models import Entry, Replay, Season
from game.jobs.attempts import AttemptQueue, Failure
from game.jobs.processes import Workers
from game.net.club_messages import VOID, EntryStatus

_log = logging.getLogger(__name__)

_REST = 0.1  # seconds between looks for work, while there is none
_MOST_FAILURES = 2  # each is two tries, so a worker that is killed by chance costs nothing
_SHORTEST_REFIT_GAP, _REFIT_GAP_FACTOR = 0.5, 5  # a refit takes at most a sixth of the time


class Referee:
    """Call `step` for as long as the club runs."""

    def __init__(self, workers: Workers) -> None:
        self._queue = AttemptQueue(workers, run_in_time)
        self._workers, self._failures = workers, Counter[ClubJob]()
        self._seasons: list[Season] = []  # those that are not finished, newest first
        self._fitted: dict[int, standings.SeasonVersion] = {}  # as each refit left its season
        self._scored: set[int] = set()  # the seeds of the seasons with results since their refit
        self._refit_at = self._look_at = 0.0

    def step(self) -> bool:
        """Start what work there is room for, and store what has finished. Returns False if idle."""
        if time.monotonic() >= self._look_at:
            self._seasons = list(
                Season.objects.filter(finished=False).defer("ratings").order_by("-pk")
            )
            self._look_at = time.monotonic() + _REST
        for job in itertools.islice(self._work_due(), self._queue.room):
            self._queue.add(job)
        busy = bool(self._queue.unfinished)
        if busy:
            for job, outcome in self._queue.outcomes():
                self._store(job, outcome)
        else:
            time.sleep(_REST)
        if time.monotonic() >= self._refit_at:
            self._refit()
        return busy or bool(self._scored)

    def _work_due(self) -> Iterator[ClubJob]:
        """Yield the jobs that are not under way, starting with those that somebody waits for."""
        wanted = Replay.objects.filter(result="").exclude(pk__in=self._under_way(BattleRecording))
        for replay in wanted.select_related("pairing__season", "pairing__newer", "pairing__older")[
            :8
        ]:
            pairing, (map_number, colour) = replay.pairing, divmod(replay.battle, 2)
            line_ups = bytes(pairing.newer.line_up), bytes(pairing.older.line_up)
            pair = _pair_of_battles(pairing.season, pairing.pk, *line_ups, map_number)
            yield BattleRecording(replay.pk, pair.seed, pair, colour)
        for season in self._seasons:
            yield from self._checks_due(season)
        for season in self._seasons:
            due = seasons.counted_in(season).filter(maps_played__lt=len(season.maps_in_play))
            due = due.exclude(pk__in=self._under_way(PairOfBattles)).order_by("maps_played", "turn")
            rows = due.values_list("pk", "newer__line_up", "older__line_up", "maps_played")
            for number, newer, older, map_number in rows[: self._queue.room]:
                yield _pair_of_battles(season, number, bytes(newer), bytes(older), map_number)

    def _checks_due(self, season: Season) -> Iterator[EntryCheck]:
        waiting = Entry.objects.filter(season=season, status=EntryStatus.WAITING).order_by("pk")
        rows = waiting.values_list("pk", "upload", "built_in")
        for number, upload, built_in in rows.exclude(pk__in=self._under_way(EntryCheck))[:8]:
            seconds = 0 if built_in else season.recipe_seconds
            if seconds and len(self._under_way(EntryCheck)) >= max(self._workers.capacity - 1, 1):
                return  # training takes minutes, so one worker is kept for battles and replays
            maps = tuple(map(msgspec.json.encode, (*season.maps, *season.hidden_maps)))
            kits = tuple(season.kits)
            yield EntryCheck(number, season.seed, bytes(upload), built_in, seconds, kits, maps)

    def _under_way(self, kind: type[ClubJob]) -> list[int]:
        return [job.row for job in self._queue.unfinished if isinstance(job, kind)]

    def _store(self, job: ClubJob, outcome: Any) -> None:
        failed = isinstance(outcome, Failure)
        if failed:
            _log.warning("The job %s for row %d %s", type(job).__name__, job.row, outcome.cause)
            self._failures[job] += 1
            if self._failures[job] < _MOST_FAILURES:
                return
            del self._failures[job]
        if isinstance(job, EntryCheck):
            reason = "it took too long to check, or made the check fail"
            seasons.settle_entry(job.row, reason if failed else outcome)
        elif isinstance(job, PairOfBattles):
            seasons.record(job.row, job.map_number, 2 * VOID if failed else outcome)
            self._scored.add(job.seed)
        else:
            fields = {"result": VOID} if failed else outcome._asdict()
            Replay.objects.filter(pk=job.row, result="").update(**fields)

    def _refit(self) -> None:
        started = time.monotonic()
        for season in Season.objects.filter(finished=False).defer("ratings"):
            version = standings.version_of(season)
            if season.seed in self._scored or version != self._fitted.get(season.pk):
                standings.refit(season)
                self._fitted[season.pk] = version._replace(revision=version.revision + 1)
        self._scored.clear()
        gap = _REFIT_GAP_FACTOR * (time.monotonic() - started)
        self._refit_at = time.monotonic() + max(gap, _SHORTEST_REFIT_GAP)


def _pair_of_battles(
    season: Season, pairing: int, newer: bytes, older: bytes, map_number: int
) -> PairOfBattles:
    level = msgspec.json.encode([*season.maps, *season.hidden_maps][map_number])
    return PairOfBattles(pairing, season.seed, newer, older, map_number, level)
