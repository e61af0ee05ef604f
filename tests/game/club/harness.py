"""What the club's tests do again and again."""

import contextlib
import csv
import io
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

import httpx
from django.db import connections
from django.utils import timezone

from game.jobs.processes import Workers
from game.net.club_client import ClubClient
from game.storage.levels import built_in_map, level_table
from game.worlds.arena.kits import kits
from tests.helpers import ROOT, own


class InlineWorkers(Workers):
    capacity = 1

    def submit(self, function, /, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future


def small_map(name, **changes):
    return level_table(built_in_map(name).changed(group=3, **changes))


def wait_for(condition, seconds=240):
    """The limit only keeps a fault from hanging the tests."""
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return result


@dataclass
class Club:
    folder: Path
    address: str
    password: str

    @staticmethod
    def small_season(**terms):
        from game.club.models import Season

        usual = {
            "name": "Spring",
            "maps": [small_map("parade"), small_map("depot")],
            "kits": [*kits()],
        }
        return Season(seed=1, **usual | terms)

    def open_season(self, **terms):
        from game.club import seasons

        seasons.open_season(season := self.small_season(**terms))
        return season

    def close_season(self):
        from game.club import seasons

        season = seasons.present_season()
        season.deadline = timezone.now()
        seasons.amend_season(season)

    def marks(self):
        from game.club import seasons, spreadsheets

        table = spreadsheets.standings_csv(seasons.present_season()).lstrip("\ufeff")
        return {row["member"]: row for row in csv.DictReader(io.StringIO(table)) if row["member"]}

    def invite(self):
        from game.club import members

        return members.make_invites([""])[0]

    def member(self, name):
        """A client for a new member, who is then also the one in the data folder."""
        (client := ClubClient(self.address)).join(self.invite(), name)
        return client

    def enter(self, name, team="rifles", **options):
        client = self.member(name)
        return client, client.submit(own(team, name=f"{name}'s team"), 0, **options).entry

    def referee(self):
        from game.club.referee import Referee

        return Referee(InlineWorkers())

    def settle(self):
        """Do all the work that is due."""
        referee = self.referee()
        while referee.step() or referee.step():
            pass
        return self.board()

    @contextlib.contextmanager
    def refereed(self):
        """Keep the referee at work in a thread."""

        def work():
            referee = self.referee()
            while not stop.is_set():
                referee.step()
            connections.close_all()

        stop = threading.Event()
        (thread := threading.Thread(target=work)).start()
        try:
            yield self
        finally:
            stop.set()
            thread.join()

    def board(self):
        return ClubClient(self.address).standings()

    def get(self, path, **options):
        return httpx.get(self.address + path, trust_env=False, **options)

    def command(self, *words, **environment):
        line = [sys.executable, ROOT / "run_game.py", "club", *words]
        return subprocess.run(line, capture_output=True, text=True, env=os.environ | environment)

    @contextlib.contextmanager
    def real_server(self, *options):
        """`club serve` on the same database. Yields its process and the address that it printed."""
        line = [sys.executable, ROOT / "run_game.py", "club", "serve", "--dir", self.folder]
        with subprocess.Popen(
            [*line, "--port=0", *options], stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                yield process, process.stdout.readline().split()[-1]
            finally:
                process.terminate()
