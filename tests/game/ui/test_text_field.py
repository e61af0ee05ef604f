"""Typing: limits, the clipboard, input methods and right-to-left text."""

import pygame
import pytest

from game.limits import MAX_DESCRIPTION
from game.ui import lettering
from game.ui.lettering import FontFinder, TextRenderer
from game.ui.screens.dialogs import ask_name

ARABIC = "بتحس"


@pytest.fixture
def answers(player):
    """The names that a dialog, which is open with "Old" in its field, has been answered with."""
    names = []
    ask_name(player.stack, "Name it", "", "Old", "OK", names.append)
    return names


@pytest.fixture
def arabic_font(monkeypatch):
    """pygame's own font has some Arabic, and stands in for the system's."""
    with pygame.pkgdata.getResource(pygame.font.get_default_font()) as spare:
        monkeypatch.setattr(pygame.font, "match_font", lambda name: spare.name)
    monkeypatch.setattr(lettering, "system_fonts", lambda: ["spare"])
    monkeypatch.setattr(lettering, "_shared_finder", FontFinder)
    pygame.font.init()


def compose(player, text, start=0, length=0):
    player.send(pygame.TEXTEDITING, text=text, start=start, length=length)


def test_a_long_description_is_kept_whole_and_its_limit_shows(player):
    player.click("Level editor")
    draft, text = player.top.draft, ("Hold the gate. " * 1_000)[: MAX_DESCRIPTION - 1]
    player.click("Description…")
    player.type(text)
    assert "limit" not in player.words()
    player.type("!")
    assert f"limit of {MAX_DESCRIPTION:,} characters" in player.words()
    player.type("?")
    assert "does not fit" in player.words()
    player.assert_tidy()
    player.press("return")
    assert draft.level.about == text + "!"


def test_a_text_that_starts_over_the_limit_can_be_corrected_and_is_not_cut(player):
    names = []
    ask_name(player.stack, "Name it", "", "a" * 90 + "\nb", "OK", names.append)
    player.press("end", "backspace")
    player.type("c")
    player.press("return")
    assert names == ["a" * 90 + "\nc"]


def test_the_arrows_and_the_mouse_reach_every_row(player):
    player.click("Level editor")
    player.click("Description…")
    player.type("word " * 40)
    field = player.top.focus
    player.drag((field.rect.left + 2, field.rect.top + 12))
    player.type("A")
    player.press("left", "down")
    player.type("B")
    player.press("left", "left", "left")
    player.type("C")
    assert field.text.startswith("Aword") and "worCd Bword" in field.text


def test_a_paste_goes_in_whole_or_not_at_all(player, answers, monkeypatch):
    for clipboard, text, remark in (
        (b"caf\xe9", "Old", "nothing was pasted"),
        (b"x" * 61, "Old", "The limit is 60"),
        (b"", "Old", "nothing was pasted"),
        (b"many words\n" * 100_000, "Old", "The limit is 60"),
        (b"Red\r\n\tguard\n", "Red guard", ""),
    ):
        monkeypatch.setattr(pygame.scrap, "get_text", clipboard.decode)
        player.press("ctrl+v")
        assert player.top.focus.text == text and remark in player.words()


def test_keys_belong_to_an_input_method_while_it_composes(player, answers):
    dialog, field = player.top, player.top.focus
    player.press("end")
    compose(player, "とつ")
    player.press("backspace", "left", "up", "down", "tab", "escape", "f10", "return")
    assert (player.top, dialog.focus, field.text, answers) == (dialog, field, "Old", [])
    assert not player.app.capture.recording
    player.hold("return")  # on macOS the key comes first, and then the text that it confirms
    compose(player, "")
    player.type("突")
    player.hold("return")  # the same press, repeating
    player.release_input("return")
    assert answers == []
    player.press("return")
    assert answers == ["Old突"]


def test_a_click_on_a_button_keeps_a_long_composition_that_came_in_pieces(player, answers):
    compose(player, "あ" * 10, 0, 10)
    compose(player, "いう", 10, 2)
    player.click("OK")
    assert answers == ["あ" * 10 + "いう"]


def test_a_composition_that_was_dropped_with_the_focus_does_not_hold_the_keys(player, answers):
    compose(player, "と")
    player.send(pygame.WINDOWFOCUSLOST)
    player.press("return")
    assert answers == ["Old"]


def test_the_caret_runs_leftwards_through_right_to_left_text(arabic_font):
    carets = TextRenderer().carets
    places = carets(f"{ARABIC} {ARABIC}")
    assert (places[0], places[-1]) == (1, 0) and places == sorted(set(places), reverse=True)
    places = carets(f"Red {ARABIC}")
    assert places[:5] == sorted(places[:5]) and places[5] > places[6] > places[7] > places[8]
    assert places[8] == places[4]
    places = carets(f"{ARABIC} 12")
    assert 0 < places[6] < places[7] == places[5] < places[4]


def test_the_arrows_move_the_way_that_they_point(arabic_font, player, answers):
    player.type(ARABIC)
    player.press("left", "right", "right", "backspace", "return")
    assert answers == [ARABIC[0] + ARABIC[2:]]
