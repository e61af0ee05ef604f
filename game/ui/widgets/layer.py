"""A screen or a dialog: widgets with one focus order, tooltips and shortcuts."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.widgets.base import Callback, LayoutPart, Widget, WidgetState, now
from game.ui.widgets.listing import Listing
from game.ui.widgets.panel import PanelBackground
from game.worlds.geometry import Point

_TIP_DELAY = 0.45  # seconds
_TIP_WIDTH = 260
_FOCUS_KEYS = {pygame.K_DOWN: 1, pygame.K_RIGHT: 1, pygame.K_UP: -1, pygame.K_LEFT: -1}


Shortcuts = dict[str, Callback]
"""Keyed by pygame's name for a key: "r", "escape". In "ctrl+z", Ctrl is Cmd on a Mac."""


class Help(NamedTuple):
    """What F1 says of a screen: what it is for, and its own keys."""

    about: str
    keys: Mapping[str, str] = {}


class Layer:
    """Subclasses say what is on it in `build`, and call `rebuild` when that changes."""

    starts_focused = False
    """Whether its `first_choice` has the focus until something else does, so that Enter works."""

    def __init__(self) -> None:
        self.widgets: list[Widget] = []
        self.focus: Widget | None = None
        self.ring_shown = False  # the focus ring appears once the keyboard is used
        self._canvas: Canvas | None = None
        self._contents = LayoutPart()
        self._wordings: list[str] = []
        self._hovered: Widget | None = None
        self.pressed: Widget | None = None
        self._tip_from = 0.0

    def build(self, canvas: Canvas) -> LayoutPart:
        """What is on it, for a canvas of this size. A screen paints every pixel of that."""
        raise NotImplementedError

    def shortcuts(self) -> Shortcuts:
        """Keys that work wherever the focus is."""
        return {}

    def help(self) -> Help:
        """What it is for, and its own keys."""
        return Help("")

    def update(self, seconds: float) -> None:
        """Let time pass. Only the top layer is updated."""

    def open_file(self, path: Path) -> None:
        """Take a file that was dropped on the window."""

    def let_go(self) -> None:
        """Release held keys and buttons: input is going elsewhere, so their release will too."""
        self.pressed = self._hovered = None

    def before_leaving(self, leave: Callback) -> None:
        """Call `leave` once nothing would be lost by closing this layer."""
        leave()

    def rescue(self) -> list[Path]:
        """Save whatever unsaved work can be saved as the game crashes, and return the files."""
        return []

    def layout(self, canvas: Canvas) -> None:
        """Fit the layer to a canvas."""
        self._canvas, self._contents = canvas, self.build(canvas)
        self._arrange(canvas)
        self.focus, self.pressed, self._hovered = (
            self.find(widget.name) if widget else None
            for widget in (self.focus, self.pressed, self._hovered)
        )
        if self.starts_focused:
            self.focus = self.focus or self.first_choice()

    def rebuild(self) -> None:
        """Lay the layer out again, keeping the focus."""
        if self._canvas is not None:
            self.layout(self._canvas)

    def find(self, name: str) -> Widget | None:
        """The control with this name."""
        return next((each for each in self.widgets if each.focusable and each.name == name), None)

    def first_choice(self) -> Widget | None:
        """The button that stands out, or else the first list."""
        primary = [each for each in self.widgets if getattr(each, "primary", False)]
        return next(iter(primary + [w for w in self.widgets if isinstance(w, Listing)]), None)

    def animate(self, seconds: float) -> None:
        """Let time pass for its widgets."""
        for widget in self.widgets:
            widget.animate(seconds)

    def refit(self, canvas: Canvas) -> None:
        """Measure everything again, if any words have changed."""
        if self._wordings != [widget.wording() for widget in self.widgets]:
            self._arrange(canvas)

    def handle(self, event: pygame.Event) -> None:
        """Pass on an event, whose mouse position is in layout units."""
        if event.type in (pygame.KEYDOWN, pygame.TEXTINPUT):
            self._key(event)
        elif event.type == pygame.TEXTEDITING and self.focus:
            self.focus.compose(event.text)
        elif event.type == pygame.MOUSEMOTION:
            self._hover(event.pos)
            if (target := self.pressed or self._hovered) and now(target.enabled):
                target.move(event.pos, dragging=target is self.pressed)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self._press(event.pos, event.button)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            pressed, self.pressed = self.pressed, None
            if pressed and now(pressed.enabled):
                pressed.release(event.pos)
        elif event.type == pygame.MOUSEWHEEL and (target := self._hovered or self.focus):
            target.scroll(event.y)
        elif event.type == pygame.DROPFILE:
            self.open_file(Path(event.file))

    def draw(self, canvas: Canvas) -> None:
        """Paint the widgets."""
        self.refit(canvas)
        painted: set[Widget] = set()
        for widget in self.widgets:
            if isinstance(widget, PanelBackground):
                widget.draw_with(canvas, self._look_of)
                painted.update(widget.steady)
            elif widget not in painted:
                widget.draw(canvas, self._look_of(widget))

    def draw_attention(self, canvas: Canvas) -> None:
        """Paint the focus ring and a tooltip. Only the top layer has them."""
        if self.ring_shown and self.focus:
            ring = self.focus.rect.inflate(8, 8).clip(canvas.rect)
            canvas.box(ring, None, theme.INK, radius=11, weight=4)  # so that it shows on the ground
            canvas.box(ring.inflate(-2, -2), None, theme.WHITE, radius=10, weight=2)
        subject = self.focus if self.ring_shown else self._hovered
        waited = time.monotonic() - self._tip_from > _TIP_DELAY
        if subject and waited and not self.pressed and (tip := now(subject.tip)):
            _draw_tip(canvas, tip, subject.rect)

    def _look_of(self, widget: Widget) -> WidgetState:
        return WidgetState(widget is self._hovered, widget is self.focus)

    def _arrange(self, canvas: Canvas) -> None:
        self.widgets = list(self._contents.place(canvas, canvas.rect))
        self._wordings = [widget.wording() for widget in self.widgets]

    def _key(self, event: pygame.Event) -> None:
        focus = self.focus if self.focus and now(self.focus.enabled) else None
        shortcut = None
        if event.type == pygame.KEYDOWN:
            modifier = "ctrl+" if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META) else ""
            shortcut = self.shortcuts().get(modifier + pygame.key.name(event.key))
        # A control that was merely clicked must not swallow a shortcut such as Space.
        if focus and (self.ring_shown or not shortcut) and focus.key(event):
            self._tip_from = time.monotonic()
        elif shortcut:
            shortcut()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            self._move_focus(-1 if event.mod & pygame.KMOD_SHIFT else 1)
        elif event.type == pygame.KEYDOWN and event.key in _FOCUS_KEYS:
            self._move_focus(_FOCUS_KEYS[event.key])

    def _move_focus(self, step: int) -> None:
        order = [w for w in self.widgets if w is self.focus or (w.focusable and now(w.enabled))]
        if order:
            here = order.index(self.focus) if self.focus in order else min(-step, 0)
            self.focus = order[(here + step) % len(order)]
            self.ring_shown, self._tip_from = True, time.monotonic()

    def _hover(self, at: Point) -> None:
        wanted = (w for w in reversed(self.widgets) if w.focusable or w.tip or w.solid)
        under = next((widget for widget in wanted if widget.rect.collidepoint(at)), None)
        if under is not self._hovered:
            self._hovered, self._tip_from = under, time.monotonic()

    def _press(self, at: Point, button: int) -> None:
        self._hover(at)
        self.ring_shown, self._tip_from = False, float("inf")
        if (widget := self._hovered) and widget.focusable and now(widget.enabled):
            self.focus = widget
            if button == pygame.BUTTON_LEFT:
                self.pressed = widget
            widget.press(at, button)


def _draw_tip(canvas: Canvas, tip: str, subject: FRect) -> None:
    words = FRect((0, 0), canvas.paragraph_size(tip, _TIP_WIDTH, theme.SMALL))
    box = words.inflate(20, 14)
    if subject.width > 150 and subject.right < canvas.rect.centerx:
        box.midleft = subject.right + 16, subject.centery
    elif subject.width > 150 and subject.left > canvas.rect.centerx:
        box.midright = subject.left - 16, subject.centery
    elif subject.centery < canvas.rect.centery:
        box.midtop = subject.centerx, subject.bottom + 8
    else:
        box.midbottom = subject.centerx, subject.top - 8
    box.clamp_ip(canvas.rect.inflate(-8, -8))
    canvas.box(box, theme.TEXT, theme.INK, radius=8)
    canvas.paragraph(tip, words.move_to(center=box.center), theme.SMALL, theme.INK)
