"""Drives the real screens with input events."""

import itertools
import shutil
import time

import pygame

from game.storage.places import home
from game.ui.app import App
from game.ui.editing.input import EditorInput
from game.ui.player_input import AimingArea
from game.ui.screens.loading import LoadingScreen
from game.ui.screens.menu import MenuScreen
from game.ui.views.viewport import PannableView
from game.ui.widgets.base import now
from game.ui.widgets.controls import Button
from game.ui.widgets.drawer import Tab
from game.ui.widgets.panel import PanelBackground
from game.ui.widgets.text import Label

FRAME = 1 / 30
FIGHTS = "Battle", "Spar", "Territory", "Nemesis", "Duel"


class Player:
    def __init__(self, size=(1024, 640)):
        self.drawn, self.events = True, 0
        self.start(size)

    def start(self, size=(1024, 640)):
        self.app = App(seed=1, size=size)
        self.stack = self.app.stack
        self.stack.kernel_loader.begin()
        list(self.stack.kernel_loader.until())
        self.finish_loading()

    def finish_loading(self):
        while isinstance(self.top, LoadingScreen):
            self.app.frame(FRAME, drawn=False)
        self.app.frame(FRAME)

    def restart(self):
        self.app.close()
        self.start()

    def abandon(self):
        """Drop whatever is open, and be a newcomer at the menu again."""
        for screen in self.stack.screens:
            screen.rescue()
        shutil.rmtree(home(), ignore_errors=True)
        self.restart()

    @property
    def top(self):
        return self.stack.top

    @property
    def screen(self):
        return self.stack.layers[0]

    @property
    def session(self):
        return self.screen.session

    @property
    def drill(self):
        return self.session.drill

    def send(self, kind, drawn=True, **fields):
        self.events += 1
        pygame.event.post(pygame.Event(kind, fields))
        self.app.frame(0.0, drawn and self.drawn)

    def wait(self, seconds):
        """Let real time pass, drawing only now and then. No tick is dropped, however slow it is."""
        for frame in range(round(seconds / FRAME)):
            for _ in range(4):
                self.stack.update(FRAME / 4)
            if frame % 30 == 0:
                self.app.frame(0.0)

    def wait_until(self, done):
        """For work in another process. The limit only keeps a fault from hanging the tests."""
        for frame in range(12_000):
            if done():
                return
            self.app.frame(0.01, drawn=frame % 10 == 0)
            time.sleep(0.01)
        raise AssertionError("it never happened")

    def hold(self, name, mod=0, kind=pygame.KEYDOWN, scancode=None):
        scancode = scancode or getattr(pygame, f"KSCAN_{name.upper()}", 0)
        key, drawn = pygame.key.key_code(name), kind == pygame.KEYDOWN
        self.send(kind, drawn, key=key, scancode=scancode, mod=mod)

    def release_input(self, name):
        self.hold(name, kind=pygame.KEYUP)

    def press(self, *names):
        for name in names:
            *modifiers, key = name.split("+")
            self.hold(key, sum(getattr(pygame, f"KMOD_L{each.upper()}") for each in modifiers))
            self.release_input(key)

    def type(self, text):
        self.send(pygame.TEXTINPUT, text=text)

    def tab_to(self, name):
        for _ in range(100):
            if self.top.ring_shown and self.top.focus.name == name:
                return
            self.press("tab")
        raise AssertionError(f"Tab never reaches {name}")

    def drag(self, start, end=None, button=1):
        scale = self.stack.canvas.scale
        start, end = ((x * scale, y * scale) for x, y in (start, end or start))
        self.send(pygame.MOUSEMOTION, drawn=False, pos=start)
        self.send(pygame.MOUSEBUTTONDOWN, drawn=False, pos=start, button=button)
        self.send(pygame.MOUSEMOTION, drawn=start != end, pos=end)
        self.send(pygame.MOUSEBUTTONUP, pos=end, button=button)

    def click(self, name):
        """Press a control or a card, by way of whatever door of the menu leads to it."""
        if isinstance(self.top, MenuScreen) and self.top.find(name) is None:
            self.click("Fight" if name in FIGHTS else "Train")
        cards = self.top.find("List")
        if cards and not self.top.find(name) and name in [item.title for item in cards.items]:
            self.pick(name)
            return
        widget = self.find(name)
        assert now(widget.enabled), f"{name} is disabled"
        self.drag(widget.rect.center)

    def find(self, name):
        """A control, once any drawer that it is in has been opened."""
        for tab in [each.name for each in self.top.widgets if isinstance(each, Tab)]:
            if self.top.find(name) is None and not now(self.top.find(tab).selected):
                self.click(tab)
        assert self.top.find(name) is not None, f"no {name} on screen"
        return self.top.find(name)

    def switch_to(self, drill):
        self.click("Drill")
        self.pick(drill)

    def slide(self, name, value):
        slider = self.find(name)
        self.drag(slider.point_of(slider.get()), slider.point_of(value))

    def drag_in_arena(self, start, end=None, button=1):
        camera = self.screen.pane.camera
        self.drag(camera.to_screen(*start), camera.to_screen(*(end or start)), button)

    def pick(self, title, name="List"):
        listing = self.top.find(name)
        index = [item.title for item in listing.items].index(title)
        listing.show(index)
        self.drag(listing.rect_of(index).center)

    def words(self):
        return " ".join(now(each.text) for each in self.top.widgets if isinstance(each, Label))

    def save_as(self, name):
        self.click("Save")
        self.type(name)
        self.press("return")

    def controls(self):
        """The widgets that take the focus, except for views of a world, which others overlap."""
        views = EditorInput, AimingArea, PannableView
        return [each for each in self.top.widgets if each.focusable and not isinstance(each, views)]

    def assert_tidy(self):
        """Every control is inside the window, clear of the others, and wide enough to be read."""
        canvas = self.stack.canvas
        self.top.refit(canvas)
        controls = self.controls()
        panels = [each for each in self.top.widgets if isinstance(each, PanelBackground)]
        for one, other in itertools.combinations(panels, 2):
            assert not one.rect.inflate(-0.1, -0.1).colliderect(other.rect), (one.rect, other.rect)
        for each in controls:
            assert canvas.rect.inflate(0.1, 0.1).contains(each.rect), each.name
            if type(each) is Button and not each.icon:
                width = canvas.text_width(now(each.label), each.type_size, bold=True)
                assert width < each.rect.width - 5, each.name
        for one, other in itertools.combinations(controls, 2):
            assert not one.rect.inflate(-0.1, -0.1).colliderect(other.rect), (one.name, other.name)
