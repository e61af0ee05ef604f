"""The Club screen, against a real club."""

import socket

from game.storage import library
from game.storage.levels import own_levels
from game.storage.membership import load_membership, save_membership
from game.ui.screens.battle import BattleScreen
from game.ui.screens.club import ClubScreen
from tests.game.ui.conftest import player as player
from tests.helpers import own


def until_words(player, words):
    player.wait_until(lambda: words in player.words())


def test_a_member_joins_enters_a_team_watches_its_worst_battle_and_leaves(busy_club, player):
    busy_club.enter("Bob", "kiters", open_brains=True)
    library.discard(library.home() / "club.json")
    library.add(own("stormers", name="Owls"))
    player.click("Club")
    for field, text in (("Address", busy_club.address), ("Invite", "wrong"), ("Your name", "Ann")):
        player.click(field)
        player.type(text)
    player.assert_tidy()
    player.press("return")
    until_words(player, "That invite is not valid")
    player.click("OK")
    player.click("Invite")
    player.press("ctrl+a")
    player.type(busy_club.invite())
    player.click("Join")
    until_words(player, "You have no team in this season yet")

    player.click("Enter a team")
    player.pick("Owls")
    player.click("Enter")
    player.wait_until(lambda: isinstance(player.top, ClubScreen) and "of 12." in player.words())
    player.assert_tidy()
    worst = player.find("Worst match-ups").items[0].title
    player.pick(worst, "Worst match-ups")
    player.pick(player.find("List").items[0].title)
    player.wait_until(lambda: isinstance(player.top, BattleScreen))
    assert "Owls" in player.top.recording.names
    player.press("escape")

    [bobs] = (item.title for item in player.find("Standings").items if "(Bob)" in item.title)
    player.pick(bobs, "Standings")
    until_words(player, "worst first")
    player.pick("Save this team")
    player.wait_until(lambda: library.saved_as("Bob's team (Bob)"))
    for _ in range(2):
        player.click("Get the maps")
        player.wait_until(lambda: isinstance(player.top, ClubScreen))
    assert len(own_levels()) == 2

    player.click("Leave")
    player.click("Delete my account")
    until_words(player, "Join a club")
    assert (load_membership(), len(busy_club.board().standings)) == (None, 3)


def test_a_member_whom_the_club_has_forgotten_gets_the_form_with_its_address(club, player):
    save_membership(club.address, "Ann", "revoked")
    player.click("Club")
    until_words(player, "no longer knows you")
    for field, text in (("Invite", club.invite()), ("Your name", "Ann")):
        player.click(field)
        player.type(text)
    player.click("Join")
    until_words(player, "You are Ann")


def test_with_the_club_unreachable_the_game_says_so_and_goes_on(player):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        save_membership(f"http://127.0.0.1:{deaf.getsockname()[1]}", "Ann", "token")
        player.click("Club")
        until_words(player, "The club cannot be reached")
    player.press("escape")
    player.click("Flag")
    assert player.drill.level.name == "Flag"
