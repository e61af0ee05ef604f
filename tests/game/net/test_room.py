"""The room, driven step by step with no sockets and a made-up clock."""

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game import VERSION
from game.control.orders import Order, OrderKind
from game.errors import InputError
from game.modes.commands import Commander
from game.modes.match import Match
from game.modes.plans import FireTeamPlan, Plan
from game.modes.playback import Playback
from game.net.live import messages as m
from game.net.live import snapshots
from game.net.live.hosted_battle import COUNTDOWN
from game.net.live.room import RACE_BUDGET, Room
from game.play.live.visit import terms_for
from game.storage.levels import built_in_map
from game.storage.uploads import encode_line_up
from tests.helpers import own

DEPOT = built_in_map("depot")
SECRET = Plan((FireTeamPlan(soldiers=2, order=OrderKind.HOLD, route=((312.0, 120.0),)),))
GO = Order(OrderKind.HOLD, ((500.0, 60.0),))


class Peer:
    """A visitor who takes in everything at once."""

    round_trip, deaf, recording = 0.0, False, None

    def __init__(self, table, **hello):
        self.table, self.heard, self.unread = table, [], []
        self.enter(**hello)

    def enter(self, **hello):
        self.visitor = self.table.room.admit(m.Hello(VERSION, **hello), self)

    def send(self, message):
        copy = msgspec.msgpack.decode(msgspec.msgpack.encode(message), type=m.RoomMessage)
        self.heard.append(copy)
        self.unread.append(copy)

    def say(self, message):
        self.table.room.receive(self.visitor, message, self.table.now)

    def last(self, kind):
        return next((each for each in self.heard[::-1] if isinstance(each, kind)), None)

    def ready(self, team="rifles", plan=None, **fields):
        self.say(
            m.Ready(self.last(m.RoomTerms).number, encode_line_up(own(team, **fields), 6), plan)
        )

    def read(self):
        while self.unread and not self.deaf:
            news = self.unread.pop(0)
            if isinstance(news, m.BattleStart) and getattr(self, "battle", 0) != news.battle:
                self.battle, self.recording = news.battle, snapshots.recording_from(news.replay)
            if isinstance(news, m.Snapshot):
                snapshots.extend(self.recording, news)
            if isinstance(news, m.BattleStart | m.Snapshot):
                self.say(m.Received(self.battle, len(self.recording.frames) - 1))


class Table:
    def __init__(self, headless=False, **terms):
        self.room, self.now = Room(terms_for(DEPOT, soldiers=6, **terms), "host", 1), 0.0
        self.host, self.guest = (
            Peer(self, token="host", headless=headless),
            Peer(self, headless=headless),
        )
        self.peers = [self.host, self.guest]

    def wait(self, seconds):
        for _ in range(round(seconds * 60)):
            self.now += 1 / 60
            self.room.advance(self.now)
            for peer in self.peers:
                peer.read()

    def start(self, host_plan=None, guest="rookies"):
        self.host.ready(plan=host_plan)
        self.guest.ready(guest)
        self.wait(0.1)
        return self.room.battle

    def finish(self):
        while not self.room.battle.match.over:
            self.wait(1 / 60)


def test_everybody_gets_the_battle_that_its_spec_and_commands_give():
    table = Table()
    battle = table.start(SECRET)
    table.wait(COUNTDOWN + 1)
    table.guest.say(m.GiveOrder(1, 2, GO))
    table.peers.append(watcher := Peer(table, watching=True))
    table.finish()
    again, commands = Match(battle.match.spec), battle.recording.commands
    while not again.over:
        again.tick([each for each in commands if each.tick == again.world.tick])
    assert [(c.side, c.order) for c in commands if c.tick] == [(1, GO)]
    for peer in (*table.peers, watcher):
        assert peer.recording.result == again.result()
        for name, rows in (("frames", slice(4)), ("props", slice(None))):
            theirs, true = (np.array(getattr(r, name)) for r in (peer.recording, battle.recording))
            assert np.array_equal(theirs[:, rows], true[:, rows])
        assert np.array_equal(
            *(np.concatenate(r.events) for r in (peer.recording, battle.recording))
        )


def test_nobody_else_is_sent_a_sides_plan_or_its_brains():
    table = Table()
    table.peers.append(watcher := Peer(table, watching=True))
    table.start(SECRET)
    table.finish()
    assert table.host.recording.commands[0].order.route == ((312.0, 120.0),)
    assert np.array(table.host.recording.frames)[:, 4].any()
    for peer in (table.guest, watcher):
        assert not peer.recording.commands and not any(peer.recording.fire_teams[:6])
        assert not np.array(peer.recording.frames)[:, 4].any()
        assert b"activation" not in msgspec.msgpack.encode(peer.heard)


def test_a_guest_commands_only_its_own_side_and_a_watcher_nothing():
    table = Table()
    watcher = Peer(table, watching=True)
    table.guest.say(terms_for(DEPOT, wins_needed=3))
    assert "only the host" in table.guest.last(m.Objection).reason
    battle = table.start()
    watcher.say(m.GiveOrder(1, 0, GO))
    table.guest.say(m.GiveOrder(1, 0, Order(OrderKind.MOVE, ((1e300, 5.0),))))
    assert "stay on the map" in table.guest.last(m.Objection).reason
    table.guest.say(m.GiveOrder(1, 1, GO))
    table.wait(COUNTDOWN + 1)
    assert [each.addressee for each in battle.recording.commands] == [(1, 1)]
    assert "only watch" in watcher.last(m.Objection).reason
    with pytest.raises(InputError, match="already has two players"):
        Peer(table)


def test_the_hosts_orders_wait_as_long_as_the_guests():
    table = Table()
    battle, table.guest.round_trip = table.start(), 0.2
    table.wait(COUNTDOWN + 1)
    for peer in table.peers:
        peer.say(m.GiveOrder(1, 0, GO))
    table.wait(2)
    guests, hosts = battle.recording.commands
    longer = 0.2 + m.buffer_for(0.2) - m.buffer_for(0)
    assert (hosts.side, hosts.tick - guests.tick) == (0, pytest.approx(30 * longer, abs=1))


def test_a_battle_waits_for_a_dropped_guest_who_then_gets_what_they_missed():
    table = Table()
    battle = table.start()
    table.wait(COUNTDOWN + 1)
    table.guest.deaf = True
    table.wait(10)
    stopped_at = battle.tick
    assert stopped_at <= len(table.guest.recording.frames) + 92
    table.room.lose(table.guest.visitor, table.now)
    table.wait(45)
    assert (battle.tick, table.host.last(m.RoomState).waiting) == (stopped_at, 9)
    table.guest.deaf, table.guest.unread = False, []
    table.guest.enter(token=table.guest.last(m.Admission).token)
    table.wait(1)
    assert table.host.last(m.RoomState).countdown
    table.finish()
    assert (table.guest.recording.result, battle.taken_over) == (battle.match.result(), [])


@pytest.mark.parametrize(("leaves", "seconds"), [(True, 0), (False, 60)])
def test_the_computer_takes_over_from_a_guest_who_is_gone(leaves, seconds):
    table = Table()
    battle = table.start()
    table.wait(COUNTDOWN + 1)
    table.guest.say(m.Goodbye()) if leaves else table.room.lose(table.guest.visitor, table.now)
    table.wait(seconds - 0.5)
    assert leaves or not battle.taken_over
    table.wait(1)
    assert table.host.last(m.RoomState).taken_over == (1,)
    assert battle.match.spec.sides[1].commander == Commander.CAPTAIN
    table.finish()
    assert table.host.recording.result


def test_a_series_is_counted_and_its_loser_gets_a_review(monkeypatch):
    table = Table(wins_needed=2)
    scores = []
    for _ in range(3):
        table.start()
        table.finish()
        scores.append([seat.wins for seat in table.guest.last(m.RoomState).seats])
    assert scores == [[1, 0], [2, 0], [1, 0]]
    while "so far" in (table.guest.last(m.ReviewNews) or m.ReviewNews("so far")).verdict:
        table.wait(1 / 60)
    assert "you" in table.guest.last(m.ReviewNews).verdict.lower()
    assert table.host.last(m.ReviewNews) is None


def test_the_score_waits_for_a_guest_who_leaves_during_a_battle():
    table = Table(wins_needed=3)
    table.start()
    table.finish()
    table.start()
    table.guest.say(m.Goodbye())
    table.finish()
    table.peers.append(back := Peer(table))
    table.wait(0.1)
    assert [seat.wins for seat in back.last(m.RoomState).seats] == [2, 0]


def test_new_terms_undo_readiness_and_a_bad_army_or_map_changes_nothing():
    table = Table()
    table.guest.ready()
    table.host.say(terms_for(built_in_map("quarry")))
    table.guest.say(m.Ready(0, encode_line_up(own("rifles"), 6)))
    table.guest.say(m.Ready(1, b"junk"))
    table.host.say(terms_for(built_in_map("outposts"), m.LiveMode.SPAR))
    table.host.ready()
    table.wait(0.1)
    assert "not a Drillyard team" in table.guest.last(m.Objection).reason
    assert "territory" in table.host.last(m.Objection).reason
    assert (table.room.battle, b"Quarry" in table.guest.last(m.RoomTerms).level) == (None, True)


def test_a_sparring_guest_steers_one_soldier_and_the_briefest_tap_fires():
    table = Table(mode=m.LiveMode.SPAR)
    table.host.ready("campers")
    table.guest.say(m.Ready(0, kit="long-gun"))
    table.wait(COUNTDOWN + 0.1)
    table.host.say(m.Steer((0, 1), False, None))
    table.guest.say(m.Steer((0, -1), True, None))
    table.guest.say(m.Steer((0, -1), False, None))
    table.wait(1)
    frames = table.guest.recording.frames
    assert (
        table.guest.recording.kits[6:] == ("long-gun",) and frames[-1][1, 6] < frames[0][1, 6] - 300
    )
    assert table.room.battle.match.result().shots[1] == 1


def test_a_race_gives_both_one_seed_and_takes_no_overtrained_squad():
    table = Table(mode=m.LiveMode.RACE)
    assert table.start() is None
    table.guest.say(m.RaceProgress(100, 0.5))
    table.wait(1)
    host, guest = (peer.last(m.RoomState) for peer in table.peers)
    assert host == guest and (host.race.seconds_left, host.seats[1].progress.wins) == (299, 0.5)
    table.host.ready(ticks=RACE_BUDGET)
    table.guest.ready(ticks=2 * RACE_BUDGET)
    assert "longer than the race allows" in table.guest.last(m.Objection).reason
    table.guest.ready(ticks=RACE_BUDGET)
    table.wait(0.1)
    assert table.room.battle


@pytest.fixture(scope="module")
def stream():
    table = Table(headless=True)
    table.start(SECRET)
    table.finish()
    return table.host.last(m.BattleStart), next(
        s for s in table.host.heard if isinstance(s, m.Snapshot)
    )


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(-300, 300), st.integers(0, 255)), min_size=1, max_size=6))
def test_a_damaged_snapshot_is_refused_or_can_be_shown(stream, damage):
    start, news = stream
    recording, data = (
        snapshots.recording_from(start.replay),
        bytearray(msgspec.msgpack.encode(news)),
    )
    for place, value in damage:
        data[place] = value
    try:
        snapshots.extend(recording, msgspec.msgpack.decode(data, type=m.Snapshot))
    except ValueError:
        assert len(recording.frames) == 1
    playback = Playback(recording)
    for tick in range(len(recording.frames)):
        playback.seek(tick)
        playback.fire_teams()
