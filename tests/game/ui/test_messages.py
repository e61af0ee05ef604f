"""Long messages can be read to the end, and result cards leave the action in view."""

import pytest

from game.modes.duel import FightTerms
from game.ui.widgets.panel import PanelBackground
from tests.game.ui.test_every_screen import follow

LONG = " ".join(f"word{number}" for number in range(70))


def test_every_word_of_a_long_message_is_shown_before_it_goes(player, monkeypatch):
    stack, shown = player.stack, set()
    stack.toast(LONG)
    monkeypatch.setattr(stack.canvas, "text", lambda text, *_, **__: shown.update(text.split()))
    monkeypatch.setattr(stack.top, "update", lambda seconds: None)
    while stack.message_shown:
        stack.draw()
        stack.update(1.0)
    assert shown >= set(LONG.split())


def finish_a_battle(player):
    player.top._live.match.time_limit = 30
    player.press("space")
    player.wait(2)


def finish_a_duel(player):
    player.top._terms = FightTerms(rounds=1, frames=2)
    player.top._rematch(show_boxes=False)
    player.wait(4)


def finish_a_round(player):
    player.top.sparring.match.time_limit = 3
    player.press("w")
    player.wait(1)


@pytest.mark.parametrize(
    ("route", "finish"),
    [
        (["Battle", "Start"], finish_a_battle),
        (["Spar", "Start"], finish_a_round),
        (["Territory", "Start"], finish_a_battle),
        (["Duel", "Fight"], finish_a_duel),
    ],
)
def test_a_result_card_stands_beside_the_action(player, rooms, route, finish):
    follow(player, ["Fight", *route])
    back = player.top.find("Back").rect
    finish(player)
    panels = [each.rect for each in player.top.widgets if isinstance(each, PanelBackground)]
    hopeless = (review := getattr(player.top, "review", None)) and review.calls_for_training
    assert player.top.first_choice().name.startswith("Train that" if hopeless else "Rematch")
    assert rooms[-1].collidelist(panels) == -1 and rooms[-1].width > 600
    assert player.top.find("Back").rect.y == back.y
    player.assert_tidy()


def test_a_tied_duel_sounds_like_a_tie(player, monkeypatch):
    follow(player, ["Fight", "Duel", "Fight"])
    monkeypatch.setattr(player.stack.sounds, "play", (heard := []).append)
    finish_a_duel(player)
    assert "A tie" in player.words() and heard[-1] == "tie"
