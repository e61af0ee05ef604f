"""Measures a real server on loopback, with a club that is filled in advance.

The entries are twelve soldiers drawn from a built-in team. The results between them are random
letters, since playing those would take hours; every battle that is timed is really played.
"""

import contextlib
import gc
import http.client
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import Max

from game.club import server
from game.club.folder import open_club
from game.net.club_client import ClubClient
from game.net.club_messages import LOST, WON, EntryStatus
from game.storage.catalogue import LADDER_TEAMS
from game.storage.library import built_in_team
from game.storage.uploads import encode_line_up
from game.training.team import Team
from game.worlds.arena.rules import TACTICAL_SIDE


class BenchmarkRow(NamedTuple):
    """How one figure is shown."""

    label: str
    form: str
    target: str


ROWS = {
    "first_rank_seconds": BenchmarkRow("A new entry among 200: its first rank, s", "{:.1f}", "5"),
    "first_map_seconds": BenchmarkRow("... all its battles on one map, s", "{:.1f}", "20"),
    "standings_ms": BenchmarkRow("The standings for 50 readers, slowest 5%, ms", "{:.0f}", "200"),
    "entries_accepted": BenchmarkRow("Of 30 entries sent at once, accepted", "{:.0f}", "30"),
    "film_kb": BenchmarkRow("A replay for a browser, median, kB", "{:.0f}", "50"),
    "replay_kb": BenchmarkRow("... for the game", "{:.0f}", "50"),
    "standings_slowdown": BenchmarkRow("2,000 entries beside 200: standings", "{:.1f}", "3"),
    "team_slowdown": BenchmarkRow("... a team's page", "{:.1f}", "3"),
    "grid_slowdown": BenchmarkRow("... the head-to-head grid", "{:.1f}", "3"),
}
STEPS = 6
_READERS, _WAVES, _CLASS, _REPLAYS, _VISITS = 50, 40, 30, 41, 200
_COMMAND = sys.executable, "-c", "from game.start import main; main()", "club", "serve", "--port=0"


def measure(seed: int, begin: Callable[[str], object]) -> dict[str, float]:
    """Return the figures in `ROWS`. `begin` is called with the name of each of the `STEPS`."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DRILLYARD_HOME"] = folder
        os.environ.pop("DATABASE_URL", None)  # it may name a real club
        open_club(Path(folder, "club"))
        server.prepare()
        teams = _teams(np.random.default_rng(seed))
        begin("filling a club")
        _fill(200, teams)
        with _server() as address:
            begin("a new entry")
            _new_entry(address, next(teams))  # this one waits for the workers to start
            figures = _new_entry(address, next(teams))
            begin("a class")
            figures["entries_accepted"] = _whole_class(address, teams)
            figures["standings_ms"], small = _crowded_standings(address), _page_times(address)
            begin("replays")
            figures |= _replay_sizes(address)
        begin("filling a larger club")
        _fill(2_000, teams)
        with _server() as address:
            begin("its pages")
            _new_entry(address, next(teams))
            _whole_class(address, teams)
            large = _page_times(address)
    return figures | {f"{page}_slowdown": large[page] / small[page] for page in small}


def _teams(rng: np.random.Generator) -> Iterator[Team]:
    pools = [built_in_team(name).soldiers for name in LADDER_TEAMS]
    for number, pool in enumerate(itertools.cycle(pools), 1):
        picks = rng.integers(len(pool), size=TACTICAL_SIDE)
        yield Team.of(f"Team {number}", [pool[pick] for pick in picks])


@transaction.atomic
def _fill(size: int, teams: Iterator[Team]) -> None:
    """Add entries until the season has `size`, with all their battles already played."""
    from game.club import models, seasons
    from game.club.jobs import CheckedEntry

    season, rng = seasons.present_season(), np.random.default_rng(size)
    season.entries.filter(status=EntryStatus.WAITING).delete()
    for team in itertools.islice(teams, size - seasons.playing_in(season).count()):
        member = models.Member.objects.create(name=f"Owner of {team.name}", plain_name=team.name)
        checked = CheckedEntry(team.name, encode_line_up(team, TACTICAL_SIDE), [("Kit", "")], [])
        seasons.settle_entry(season.entries.create(member=member).pk, checked)
    for turn in range(seasons.MOST_OPPONENTS):
        results = "".join(rng.choice([WON, LOST], 2 * len(season.maps)))
        models.Pairing.objects.filter(turn=turn, maps_played__lt=len(season.maps)).update(
            maps_played=len(season.maps), results=results
        )


@contextlib.contextmanager
def _server() -> Iterator[str]:
    paths = os.pathsep.join(sys.path)
    with subprocess.Popen(
        _COMMAND, stdout=subprocess.PIPE, text=True, env=os.environ | {"PYTHONPATH": paths}
    ) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def _member(address: str, name: str) -> ClubClient:
    from game.club import members

    return ClubClient(address, members.join(members.make_invites([""])[0], name).token)


def _new_entry(address: str, team: Team) -> dict[str, float]:
    from game.club.models import Pairing

    client, started = _member(address, team.name), time.monotonic()
    entry = client.submit(team, 0).entry
    while not any(row.entry == entry and row.games for row in client.standings().standings):
        time.sleep(0.1)
    figures = {"first_rank_seconds": time.monotonic() - started}
    while Pairing.objects.filter(newer=entry, maps_played=0).exists():
        time.sleep(0.1)
    return figures | {"first_map_seconds": time.monotonic() - started}


def _whole_class(address: str, teams: Iterator[Team]) -> int:
    """Have a class enter in the same instant, and return how many are then on the ladder."""
    pupils = [(_member(address, team.name), team) for team in itertools.islice(teams, _CLASS)]
    together = threading.Barrier(_CLASS)

    def enter(client: ClubClient, team: Team) -> int:
        together.wait()
        return client.submit(team, 0).entry

    with ThreadPoolExecutor(_CLASS) as threads:
        entered = set(threads.map(enter, *zip(*pupils, strict=True)))
    return sum(row.entry in entered for row in ClubClient(address).standings().standings)


def _fetch(address: str, path: str) -> tuple[float, int, int]:
    """Return the seconds that a request takes on a new connection, its status and its size."""
    started = time.perf_counter()
    with contextlib.closing(http.client.HTTPConnection(address.removeprefix("http://"))) as link:
        link.request("GET", path, headers={"Accept-Encoding": "gzip"})
        size = len((answer := link.getresponse()).read())
    if answer.status >= 400:
        raise RuntimeError(f"{path} gave the status {answer.status}")
    return time.perf_counter() - started, answer.status, size


def _crowded_standings(address: str) -> float:
    """Return the 95th percentile, in ms, when all the readers ask in the same instant."""
    gc.freeze()  # the readers share this process, whose own pauses are not the server's
    together = threading.Barrier(_READERS, lambda: time.sleep(0.25))

    def read(_: int) -> list[float]:
        return [_fetch(address, "/")[0] for _ in range(_WAVES) if together.wait() >= 0]

    with ThreadPoolExecutor(_READERS) as threads:
        return 1_000 * float(np.percentile(list(threads.map(read, range(_READERS))), 95))


def _page_times(address: str) -> dict[str, float]:
    """Return each page's mean time for one reader. The team is one of the oldest, and busiest."""
    entry = min(row.entry for row in ClubClient(address).standings().standings)
    paths = {"standings": "/", "team": f"/teams/{entry}/", "grid": "/seasons/1/head-to-head/"}
    visits = [[_fetch(address, path)[0] for path in paths.values()] for _ in range(_VISITS)]
    return dict(zip(paths, np.mean(visits, axis=0).tolist(), strict=True))


def _replay_sizes(address: str) -> dict[str, float]:
    from game.club.models import Pairing

    rng, sizes = np.random.default_rng(0), []
    played = Pairing.objects.aggregate(most=Max("maps_played"))["most"]
    pairings = list(Pairing.objects.filter(maps_played=played).values_list("pk", flat=True))
    for number, pairing in enumerate(rng.choice(pairings, _REPLAYS)):
        battle = f"/pairings/{pairing}/{number % (2 * played)}"
        while (answer := _fetch(address, f"/api{battle}.replay"))[1] != 200:
            time.sleep(0.1)
        sizes.append((_fetch(address, f"{battle}.js")[2] / 1_000, answer[2] / 1_000))
    film, replay = map(statistics.median, zip(*sizes, strict=True))
    return {"film_kb": film, "replay_kb": replay}
