"""Real connections on loopback, and the commands."""

import asyncio
import contextlib
import json
import re
import subprocess
import sys
import time

import msgspec
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from game import VERSION
from game.control.orders import OrderKind
from game.net.live import messages as m
from game.net.live.link import RoomLink
from game.net.live.server import RoomServer, RoomSettings
from game.play.live.visit import RoomVisit, join_room, terms_for
from game.storage.level_writing import save_level
from game.storage.levels import built_in_map
from tests.helpers import ROOT, own

CODE = "abc-def"


def until(condition, *visits):
    """The limit only keeps a fault from hanging the tests."""
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.005)
        for visit in visits:
            visit.update()


@pytest.fixture
def host(monkeypatch):
    monkeypatch.setattr("game.net.live.hosted_battle.COUNTDOWN", 0.2)
    terms = terms_for(built_in_map("depot"), soldiers=6)
    server = RoomServer(RoomSettings("127.0.0.1", 0, CODE, "own", "Owls", terms, 1))
    link = RoomLink(server.address, m.Hello(VERSION, token="own"))
    visit = RoomVisit(link, own("campers"), (server.address, CODE))
    until(lambda: visit.terms, visit)
    yield visit
    visit.leave()
    server.finished.result(60)


@contextlib.contextmanager
def raw(host, hello, **options):
    with connect(f"ws://{host.invitation[0]}", proxy=None, **options) as connection:
        connection.send(msgspec.msgpack.encode(hello))
        yield connection


def parting_words(connection):
    with contextlib.suppress(ConnectionClosed):
        while not isinstance(
            news := msgspec.msgpack.decode(connection.recv(60), type=m.RoomMessage), m.Goodbye
        ):
            pass
        return news.reason
    return None


def test_nobody_gets_in_without_the_code_and_each_wrong_guess_waits_longer(host, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(
        asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(min(seconds, 0.01))
    )
    for guess in ({"code": "abc-deg"}, {"token": "owl"}, {}, {"code": "é"}):
        with raw(host, m.Hello(VERSION, **guess)) as connection:
            assert parting_words(connection) == "That is not this game's code"
    guest = join_room(host.invitation[0], " ABC DEF", own("bats"))
    until(lambda: guest.terms, guest)
    assert [each for each in waits if type(each) is int] == [0, 1, 2, 3, 4]


def test_another_version_and_a_web_page_are_turned_away(host):
    with raw(host, {"type": "Hello", "version": "9.0", "novelty": 1}) as connection:
        assert f"The host has version {VERSION} of Drillyard, and you have 9.0" in parting_words(
            connection
        )
    with pytest.raises(InvalidStatus), raw(host, m.Hello(VERSION, CODE), origin="http://localhost"):
        pass


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ([b"\xc1"], "could not understand"),
        (
            [
                msgspec.msgpack.encode(
                    {"type": "Steer", "move": [9, 0], "attack": True, "aim": None}
                )
            ],
            "<= 1",
        ),
        ([msgspec.msgpack.encode(m.NotReady())] * 3_001, "too quickly"),
        ([bytes(2_000_000)], None),
    ],
    ids=["junk", "too fast a walk", "a flood", "too large"],
)
def test_a_guest_who_breaks_a_limit_is_cut_off_and_the_room_goes_on(host, sent, cause):
    with raw(host, m.Hello(VERSION, CODE)) as connection:
        with contextlib.suppress(ConnectionClosed):
            for data in sent:
                connection.send(data)
        words = parting_words(connection)
    assert cause in words if cause else words is None
    guest = join_room(host.invitation[0], CODE, own("bats"))
    until(lambda: guest.other.present or guest.ended, guest, host)
    assert (guest.ended, host.ended) == (None, None)


def test_a_marker_shows_at_once_and_a_cut_connection_mends_itself(host):
    guest = join_room(host.invitation[0], CODE, own("campers"))
    until(lambda: guest.terms, guest)
    host.get_ready(), guest.get_ready()
    until(lambda: guest.feed and guest.feed.playback.tick > 5, host, guest)
    guest.link._loop.call_soon_threadsafe(guest.link._connection.transport.abort)
    until(lambda: not guest.link.connected)
    guest.post.choose(OrderKind.HOLD)
    guest.post.click((900, 80))
    order = guest.post.orders[0]
    until(lambda: not guest.post.orders, host, guest)
    assert [status.order for status in guest.feed.playback.fire_teams() if status.order.route] == [
        order
    ]
    host.leave()
    until(lambda: guest.ended, guest)
    assert guest.ended == "The host has left"


def test_the_commands_fight_a_headless_battle_on_the_hosts_own_map(tmp_path):
    save_level(built_in_map("depot").changed(name="Mine", group=5), tmp_path / "mine.toml")
    command = [sys.executable, ROOT / "run_game.py"]
    options = f"--host 127.0.0.1 --port 0 --level {tmp_path / 'mine.toml'} --headless --json"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "host", "rifles", *options.split()], **pipes) as process:
        try:
            address, code = re.search(
                r"at (\S+) with the code (\S+)", process.stderr.readline()
            ).groups()
            line = [*command, "join", address, "rookies", "--headless", "--json", "--code"]
            wrong, right = (
                subprocess.run([*line, each], timeout=300, **pipes) for each in ("x", code)
            )
            result, complaints = process.communicate(timeout=300)
        finally:
            process.kill()
    assert (wrong.returncode, wrong.stderr) == (2, "Error: That is not this game's code\n")
    assert (right.returncode, process.returncode, right.stderr, complaints) == (0, 0, "", "")
    assert json.loads(result) == json.loads(right.stdout)
    assert json.loads(result)["winner"] == 0 < json.loads(result)["survivors"][0] <= 5
