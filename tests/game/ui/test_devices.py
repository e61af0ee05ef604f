"""The window on other people's desktops, with their input methods and gamepads."""

from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from game.ui import gamepads
from tests.game.ui.player import Player


def test_text_is_taken_only_while_a_field_has_the_focus(monkeypatch):
    calls = []
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: calls.append("on"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: calls.append("off"))
    monkeypatch.setattr(pygame.key, "set_text_input_rect", calls.append)
    player = Player((2048, 1280))
    player.click("Flag")
    assert calls == ["off"]
    player.press("ctrl+s")
    field = player.stack.canvas.pixels(player.top.focus.rect)
    assert (tuple(calls[1]), calls[2:]) == (pytest.approx(tuple(field), abs=1), ["on"])
    player.press("tab", "shift+tab", "escape")
    assert calls[3:] == ["off", calls[1], "on", "off"]
    player.app.close()


def test_a_word_is_shown_while_it_is_being_composed(player):
    def shown():
        area = player.stack.canvas.pixels(player.top.focus.rect)
        return pygame.surfarray.array3d(player.stack.canvas.surface.subsurface(area))

    player.click("Flag")
    player.press("ctrl+s")
    player.send(pygame.TEXTEDITING, text="한", start=0, length=0)
    composing = shown()
    player.type("한")
    underline = composing != shown()
    assert player.top.focus.text == "한"
    assert underline.any() and np.ptp(underline.nonzero()[1]) < 3


@pytest.mark.parametrize("desktop", [(1093, 614), (1024, 600), (1280, 720), (1920, 1080)])
def test_the_window_leaves_room_for_a_title_bar_and_a_task_bar(monkeypatch, desktop):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [desktop])
    player = Player(size=None)
    width, height = player.app.window.size
    assert (width < desktop[0], (desktop[1] - height) / 2 >= 48) == (True, True)
    for name in ("Hold", "Help"):
        player.click(name)
        player.assert_tidy()
    player.app.close()


class Pads:
    """Gamepads whose device index is their id, and whose model is its tens."""

    def __init__(self, monkeypatch):
        def device(index):
            stick = SimpleNamespace(get_instance_id=lambda: index, get_guid=lambda: index // 10)
            return SimpleNamespace(as_joystick=lambda: stick)

        monkeypatch.setattr(gamepads.controller, "Controller", device)
        self._pads = gamepads.Gamepads()

    def send(self, kind, **fields):
        event = pygame.Event(getattr(pygame, f"CONTROLLER{kind}"), fields)
        return [(each.type, each.control) for each in self._pads.translate(event)]

    def plug(self, *pads):
        for pad in pads:
            self.send("DEVICEADDED", device_index=pad)

    def unplug(self, pad):
        return self.send("DEVICEREMOVED", instance_id=pad)

    def push(self, *pads):
        button = pygame.CONTROLLER_BUTTON_A
        return [self.send("BUTTONDOWN", instance_id=pad, button=button)[0][1] for pad in pads]


def test_gamepads_have_their_seats_back_in_whatever_order_they_return(monkeypatch):
    pads = Pads(monkeypatch)
    pads.plug(10, 20)
    assert pads.push(10, 20) == ["light", "second_light"]
    pads.unplug(10)
    pads.unplug(20)
    pads.plug(21, 11)
    assert pads.push(21, 11) == ["second_light", "light"]


def test_a_twin_does_not_take_the_seat_of_a_gamepad_that_is_away(monkeypatch):
    pads = Pads(monkeypatch)
    pads.plug(10, 11)
    pads.push(10)
    pads.unplug(10)
    assert pads.push(11) == ["second_light"]
    pads.plug(12)
    assert pads.push(12) == ["light"]


def test_unplugging_releases_what_was_held(monkeypatch):
    pads = Pads(monkeypatch)
    pads.plug(10)
    pads.push(10)
    pads.send("AXISMOTION", instance_id=10, axis=pygame.CONTROLLER_AXIS_LEFTX, value=30_000)
    assert sorted(pads.unplug(10)) == [(pygame.KEYUP, "light"), (pygame.KEYUP, "right")]
