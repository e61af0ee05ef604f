"""Live games in the window, with a friend who has none."""

import pytest

from game import VERSION
from game.net.discovery import GameFinder, NearbyGame
from game.net.live.messages import LiveMode
from game.play.live.race import RaceTraining
from game.play.live.visit import join_room, terms_for
from game.storage import library
from game.storage.levels import built_in_map
from game.storage.replays import load_replay, saved_replays
from game.training.team import same_soldiers
from game.ui.screens.live.battle import LiveBattleScreen
from game.ui.screens.live.lobby import LobbyScreen
from game.ui.screens.live.race import RaceScreen
from tests.game.net.test_sockets import CODE
from tests.game.net.test_sockets import host as host
from tests.helpers import own

SHORT = built_in_map("parade").changed(lifetime=5)


def until(player, condition, friend):
    player.wait_until(lambda: friend.update() or condition())


def check_screen(player, kind, friend):
    until(player, lambda: isinstance(player.top, kind), friend)
    player.assert_tidy()
    player.press("f1")
    assert (player.top.title, bool(player.top.text)) == ("Help", True)
    player.press("escape")


def join(player, host, terms, monkeypatch, button="Join"):
    monkeypatch.setattr(GameFinder, "games", [NearbyGame("Owls", host.invitation[0], VERSION)])
    host.link.send(terms)
    until(player, lambda: host.terms.number, host)
    player.click("Friend")
    player.click("Join")
    player.wait(0.1)
    player.pick("Owls", "Games nearby")
    player.type(CODE)
    player.click(button)
    check_screen(player, LobbyScreen, host)


def test_a_guest_plans_commands_keeps_the_replay_and_sees_the_host_leave(player, host, monkeypatch):
    join(player, host, terms_for(SHORT, soldiers=6), monkeypatch)
    player.click("Plan")
    player.click("Pincer")
    player.click("Done")
    host.get_ready()
    player.click("Ready")
    check_screen(player, LiveBattleScreen, host)
    until(player, lambda: "The battle starts in" in player.words(), host)
    until(player, lambda: player.top.feed.latest, host)
    player.press("2", "h")
    player.drag((512, 200))
    until(player, lambda: player.top.find("Watch again"), host)
    player.assert_tidy()
    [replay] = map(load_replay, saved_replays())
    assert {each.side for each in replay.commands} == {1} and replay.commands[
        -1
    ].order.kind == "hold"
    assert player.top.find("Ready") and replay.blue == 1
    host.link.send(terms_for(SHORT, LiveMode.RACE))
    until(player, lambda: "another game" in player.words(), host)
    assert not player.top.find("Ready")
    player.click("To the lobby")
    host.leave()
    until(player, lambda: "The host has left." in player.words(), host)
    assert not player.stack.errands


def test_a_guest_spars_by_keyboard(player, host, monkeypatch):
    join(player, host, terms_for(SHORT, LiveMode.SPAR, 1), monkeypatch)
    player.click("Your kit: bat")
    host.get_ready()
    player.click("Ready")
    check_screen(player, LiveBattleScreen, host)
    player.hold("w")
    until(player, lambda: host.feed and host.feed.latest > 60, host)
    first, *_, last = host.feed.recording.frames
    assert host.feed.recording.kits[1] == "bat" and last[1, 1] < first[1, 1] - 500
    player.press("escape")
    player.click("Leave")
    until(player, lambda: host.state.taken_over, host)


@pytest.mark.parametrize("bell", [True, False], ids=["paused until the bell", "called off"])
def test_a_racer_gets_all_the_game_time_and_keeps_the_squad(player, host, monkeypatch, bell):
    monkeypatch.setattr("game.play.live.race.RACE_BUDGET", 600)
    monkeypatch.setattr("game.net.live.room.RACE_SECONDS", 2 if bell else 999)
    join(player, host, terms_for(SHORT, LiveMode.RACE, 3), monkeypatch)
    host.get_ready()
    player.click("Ready")
    until(player, lambda: isinstance(player.top, RaceScreen) and host.state.race, host)
    theirs = RaceTraining("Theirs", host.level, 3, host.state.race.seed)
    assert same_soldiers(player.session.first_team.soldiers, theirs.first_team.soldiers)
    player.assert_tidy()
    player.wait(0.5)
    player.press("e", "space", "f1")
    if bell:
        host.team = theirs.drill.team()
        host.get_ready()
        until(player, lambda: isinstance(player.top, LobbyScreen), host)
        player.wait(0.1)
        player.click("Ready")
        until(player, lambda: isinstance(player.top, LiveBattleScreen), host)
    else:
        host.leave()
        until(player, lambda: "The host has left." in player.words(), host)
    [saved] = library.saved_teams()
    assert saved.summary.ticks == 600 if bell else 0 < saved.summary.ticks < 600


def test_hosting_shows_a_code_and_sends_the_hosts_choices(player, monkeypatch):
    monkeypatch.setattr("game.net.addresses.LIVE_PORT", 0)
    player.click("Friend")
    player.click("Host")
    player.wait_until(lambda: "Code:" in player.words())
    address, code = player.top.visit.invitation
    assert code in player.words() and address.startswith("127.0.0.1:")
    friend = join_room(address, code, own("bats"))
    player.click("Best of 3")
    until(player, lambda: friend.terms and friend.terms.wins_needed == 2, friend)
    until(player, lambda: "Your friend is here" in player.words(), friend)
    player.pick("Depot", "Map")
    player.pick("Quarry")
    until(player, lambda: friend.level.name == "Quarry", friend)
    player.press("escape")
    player.click("Leave")
    until(player, lambda: friend.ended == "The host has left", friend)


def test_a_host_is_asked_before_a_change_calls_off_a_race(player, monkeypatch):
    monkeypatch.setattr("game.net.addresses.LIVE_PORT", 0)
    monkeypatch.setattr("game.play.live.race.RACE_BUDGET", 60)
    player.click("Friend")
    player.click("Host")
    player.wait_until(lambda: "Code:" in player.words())
    friend = join_room(*player.top.visit.invitation, own("bats"))
    player.click("Race")
    until(player, lambda: friend.awaits_race and player.top.visit.awaits_race, friend)
    friend.get_ready()
    player.click("Ready")
    until(player, lambda: isinstance(player.top, RaceScreen), friend)
    player.top.session.hurry()
    until(player, lambda: "The race has" in player.words(), friend)
    player.click("Best of 3")
    assert player.top.title == "Call off the race?" and friend.state.race
    player.click("Call it off")
    until(player, lambda: not friend.state.race, friend)
