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
from game.ui.widgets.status_line import StatusLine
from game.worlds.geometry import Point

_TIP_DELAY = 0.45  # seconds
_TIP_WIDTH = 260
_FOCUS_KEYS = {pygame.K_DOWN: 1, pygame.K_RIGHT: 1, pygame.K_UP: -1, pygame.K_LEFT: -1}


Shortcuts = dict[str, Callback]
"""Callbacks by pygame's name for a key, such as "r" or "ctrl+z". On a Mac, "ctrl+" is also Cmd."""


class Help(NamedTuple):
    """The help that F1 shows for a screen: what the screen is for, and what its own keys do."""

    about: str
    keys: Mapping[str, str] = {}


class Layer:
    """A screen or a dialog. Subclasses define `build`, and call `rebuild` to change contents."""

    starts_focused = False
    """Whether `first_choice` gets the focus when no widget has it, so that Enter works at once."""

    def __init__(self) -> None:
        self.widgets: list[Widget] = []
        self.focus: Widget | None = None
        self.ring_shown = False  # the focus ring appears once the keyboard is used
        self._canvas: Canvas | None = None
        self.status_line = StatusLine()
        """Where messages appear. If the contents have none, it is the window's bottom edge."""
        self._contents = LayoutPart()
        self._wordings: list[str] = []
        self._hovered: Widget | None = None
        self.pressed: Widget | None = None
        self._tip_timer_start = 0.0

    def build(self, canvas: Canvas) -> LayoutPart:
        """Return the layer's contents for this canvas. On a screen, they must cover it all."""
        raise NotImplementedError

    def shortcuts(self) -> Shortcuts:
        """Return the keys that work whichever widget has the focus."""
        return {}

    def help(self) -> Help:
        """Return the help that F1 shows for this layer."""
        return Help("")

    def update(self, seconds: float) -> None:
        """Advance the layer by `seconds`. Only the top layer is updated."""

    def open_file(self, path: Path) -> None:
        """Handle a file that was dropped on the window."""

    def release_input(self) -> None:
        """Release held keys and buttons, because their release events will go elsewhere."""
        self.pressed = self._hovered = None
        if self.focus:
            self.focus.composition = ""  # the input method has finished or dropped it

    def before_leaving(self, leave: Callback) -> None:
        """Call `leave` once nothing would be lost by closing this layer."""
        leave()

    def rescue(self) -> list[Path]:
        """Save any unsaved work that can be saved during a crash, and return the files written."""
        return []

    def layout(self, canvas: Canvas) -> None:
        """Build the layer's contents and arrange them on `canvas`."""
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
        """Return the focusable widget with this name, or None."""
        return next((each for each in self.widgets if each.focusable and each.name == name), None)

    def first_choice(self) -> Widget | None:
        """Return the primary button, or else the first list, or None if there is neither."""
        primary = [each for each in self.widgets if now(getattr(each, "primary", False))]
        return next(iter(primary + [w for w in self.widgets if isinstance(w, Listing)]), None)

    def animate(self, seconds: float) -> None:
        """Advance the animation of every widget by `seconds`."""
        for widget in self.widgets:
            widget.animate(seconds)

    def refit(self, canvas: Canvas) -> None:
        """Arrange the widgets again if the `wording` of any of them has changed."""
        if self._wordings != [widget.wording() for widget in self.widgets]:
            self._arrange(canvas)

    def handle(self, event: pygame.Event) -> None:
        """Send an event to the right widget or shortcut. Mouse positions are in layout units."""
        if event.type in (pygame.KEYDOWN, pygame.TEXTINPUT):
            self._key(event)
        elif event.type == pygame.TEXTEDITING and self.focus:
            self.focus.compose(event)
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
                widget.draw_with(canvas, self._state_of)
                painted.update(widget.steady)
            elif widget not in painted:
                widget.draw(canvas, self._state_of(widget))

    def draw_focus_and_tip(self, canvas: Canvas) -> None:
        """Draw the focus ring and any tooltip. This is called only for the top layer."""
        if self.ring_shown and self.focus:
            ring = self.focus.rect.inflate(8, 8).clip(canvas.rect)
            # A dark outline makes the white ring visible over light ground.
            canvas.box(ring, None, theme.INK, radius=11, weight=4)
            canvas.box(ring.inflate(-2, -2), None, theme.WHITE, radius=10, weight=2)
        subject = self.focus if self.ring_shown else self._hovered
        waited = time.monotonic() - self._tip_timer_start > _TIP_DELAY
        if subject and waited and not self.pressed and (tip := now(subject.tip)):
            _draw_tip(canvas, tip, subject.rect)

    def _state_of(self, widget: Widget) -> WidgetState:
        return WidgetState(widget is self._hovered, widget is self.focus)

    def _arrange(self, canvas: Canvas) -> None:
        self.widgets = list(self._contents.place(canvas, canvas.rect))
        self._wordings = [widget.wording() for widget in self.widgets]
        own = [each for each in self.widgets if isinstance(each, StatusLine)]
        [self.status_line] = own or [StatusLine()]
        if not own:
            edge = self.status_line.rect = FRect(canvas.rect)
            edge.height = self.status_line.measure(canvas, edge.width)[1]
            edge.bottom = canvas.rect.bottom

    def _key(self, event: pygame.Event) -> None:
        focus = self.focus if self.focus and now(self.focus.enabled) else None
        shortcut = None
        if event.type == pygame.KEYDOWN:
            modifier = "ctrl+" if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META) else ""
            shortcut = self.shortcuts().get(modifier + pygame.key.name(event.key))
        # A control that was merely clicked must not swallow a shortcut such as Space.
        if focus and (self.ring_shown or not shortcut) and focus.key(event):
            self._tip_timer_start = time.monotonic()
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
            self.ring_shown, self._tip_timer_start = True, time.monotonic()

    def _hover(self, at: Point) -> None:
        wanted = (w for w in reversed(self.widgets) if w.focusable or w.tip or w.solid)
        under = next((widget for widget in wanted if widget.rect.collidepoint(at)), None)
        if under is not self._hovered:
            self._hovered, self._tip_timer_start = under, time.monotonic()

    def _press(self, at: Point, button: int) -> None:
        self._hover(at)
        self.ring_shown, self._tip_timer_start = False, float("inf")
        if (widget := self._hovered) and widget.focusable and now(widget.enabled):
            if self.focus and self.focus is not widget:
                self.focus.lose_focus()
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
