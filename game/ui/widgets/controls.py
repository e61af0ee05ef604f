"""Buttons and switches."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import pygame
from pygame import FRect

from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.widgets.base import ACTIVATE_KEYS, Callback, Live, T, Widget, WidgetState, now
from game.ui.widgets.text import steady
from game.worlds.geometry import Point

# For each size of button: its text size, and the margins beside and above its label.
_SIZES = {"small": (theme.SMALL, 7, 8), "usual": (theme.BODY, 13, 9), "large": (17, 34, 14)}
_LIP = 2  # the height of the dark edge along a button's bottom
_TRACK = 32, 18  # the width and height of a switch's track


class Button(Widget):
    """A button that calls `action` when it is pressed.

    If `icon` names a drawing, that is shown instead of the label, which then only names the button.
    """

    def __init__(
        self,
        label: Live[str],
        action: Callback,
        *,
        tip: Live[str] = "",
        enabled: Live[bool] = True,
        selected: Live[bool] = False,
        primary: Live[bool] = False,
        icon: Live[str] = "",
        paint: Colour | None = None,
        size: Literal["small", "usual", "large"] = "usual",
        name: str = "",
    ) -> None:
        super().__init__(name or now(label), tip, enabled)
        self.label = label
        self.action = action
        self.selected = selected
        self.primary = primary
        self.icon, self._paint = icon, paint
        self.type_size, *self._margins = _SIZES[size]

    def wording(self) -> str:
        return steady(self.label)

    def appearance(self) -> object:
        return (
            now(self.label),
            now(self.icon),
            now(self.enabled),
            now(self.selected),
            now(self.primary),
        )

    def measure(self, canvas: Canvas, width: float) -> Point:
        height = self.type_size + 2 * self._margins[1]
        wide = canvas.text_width(self.wording(), self.type_size, True) + 2 * self._margins[0]
        return min(height if self.icon else max(wide, height), width), height

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        ink, at = self.draw_face(canvas, look), (self.rect.centerx, self.rect.centery - _LIP / 2)
        if self.icon:
            side = min(self.rect.size) * (0.72 if self._paint else 0.5)
            paint = self._paint if self._paint and now(self.enabled) else ink
            art.icon(canvas, now(self.icon), at, side, paint)
        else:
            label, room = now(self.label), self.rect.width - 6
            canvas.text(label, at, self.type_size, ink, anchor="center", bold=True, width=room)

    def draw_face(self, canvas: Canvas, look: WidgetState) -> Colour:
        """Draw the button without its label or icon, and return the colour to draw those in."""
        fill, ink, selected = theme.CONTROL, theme.TEXT, now(self.selected)
        if not now(self.enabled):
            fill, ink = theme.mix(theme.PANEL, theme.CONTROL, 0.45), theme.FAINT
        elif now(self.primary):
            fill, ink = theme.YELLOW, theme.INK
        elif selected:
            fill = theme.mix(theme.CONTROL, theme.OURS, 0.6)
        fill = theme.mix(fill, theme.WHITE, 0.14 * (look.hovered and now(self.enabled)))
        face, radius = FRect(self.rect.topleft, self.rect.inflate(0, -_LIP).size), 8
        canvas.box(self.rect, theme.mix(fill, (0, 0, 0), 0.35), radius=radius)
        canvas.box(face, fill, theme.BLUE if selected else None, radius, weight=1.5)
        return ink

    def key(self, event: pygame.Event) -> bool:
        used = event.type == pygame.KEYDOWN and event.key in ACTIVATE_KEYS
        if used:
            self.action()
        return used

    def release(self, at: Point) -> None:
        if self.rect.collidepoint(at):
            self.action()


def option(
    text: str, value: T, get: Callable[[], T], put: Callable[[T], object], **more: Any
) -> Button:
    """Return a radio button, which calls `put(value)` and is selected while `get()` is `value`."""
    return Button(text, partial(put, value), selected=lambda: get() == value, **more)


class Switch(Button):
    """An on/off switch, whose value is read by `get` and written by `put`."""

    def __init__(
        self, label: str, get: Callable[[], bool], put: Callable[[bool], object], tip: str = ""
    ) -> None:
        super().__init__(label, lambda: put(not get()), tip=tip, selected=get)

    def measure(self, canvas: Canvas, width: float) -> Point:
        words = canvas.text_width(f"{self.name}   Off")
        return min(words + theme.GAP + _TRACK[0], width), _TRACK[1] + 6

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        on, y = now(self.selected), self.rect.centery
        track = FRect((0, 0), _TRACK).move_to(midright=self.rect.midright)
        canvas.text(self.name, self.rect.midleft)
        state = "On" if on else "Off"
        canvas.text(state, (track.left - 8, y), theme.SMALL, theme.MUTED, anchor="midright")
        canvas.box(track, theme.OURS if on else theme.HOVER, radius=9)
        canvas.disc((track.right - 9 if on else track.left + 9, y), 6.5, theme.WHITE)


def switch_for(text: str, owner: object, field: str, tip: str = "") -> Switch:
    """Return a switch that reads and writes the boolean attribute `field` of `owner`."""
    return Switch(text, partial(getattr, owner, field), partial(setattr, owner, field), tip)
