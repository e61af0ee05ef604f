"""Buttons, switches, labels and text fields."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pygame
from pygame import FRect

from game.errors import printable
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.widgets.base import ACTIVATE_KEYS, Callback, Live, Look, Picture, T, Widget, now
from game.worlds.geometry import Point

Icon = Callable[[Canvas, Point, Colour], object]
_LONGEST = 60


class Button(Widget):
    """Does something when pressed. With an `icon`, the label is only its name."""

    def __init__(
        self,
        rect: FRect,
        label: Live[str],
        action: Callback,
        *,
        tip: Live[str] = "",
        enabled: Live[bool] = True,
        selected: Live[bool] = False,
        primary: bool = False,
        icon: Icon | None = None,
        name: str = "",
    ) -> None:
        super().__init__(rect, name or now(label), tip, enabled)
        self.label = label
        self.action = action
        self.selected = selected
        self.primary = primary
        self.icon = icon

    def draw(self, canvas: Canvas, look: Look) -> None:
        enabled, selected = now(self.enabled), now(self.selected)
        fill, ink = theme.HOVER if look.hovered else theme.CONTROL, theme.TEXT
        if not enabled:
            fill, ink = theme.mix(theme.PANEL, theme.CONTROL, 0.5), theme.FAINT
        elif self.primary:
            fill, ink = theme.mix(theme.BLUE, theme.WHITE, 0.25 * look.hovered), theme.BACKDROP
        elif selected:
            fill = theme.mix(theme.CONTROL, theme.BLUE, 0.22)
        canvas.box(self.rect, fill, theme.BLUE if selected else None)
        if self.icon:
            self.icon(canvas, self.rect.center, ink)
        else:
            bold, room = self.primary or selected, self.rect.width - 6
            label = now(self.label)
            canvas.text(label, self.rect.center, colour=ink, anchor="center", bold=bold, width=room)

    def key(self, event: pygame.Event) -> bool:
        used = event.type == pygame.KEYDOWN and event.key in ACTIVATE_KEYS
        if used:
            self.action()
        return used

    def release(self, at: Point) -> None:
        if self.rect.collidepoint(at):
            self.action()


def option(
    rect: FRect, text: str, value: T, get: Callable[[], T], put: Callable[[T], object], **more: Any
) -> Button:
    """One of a set of buttons: it `put`s its `value`, and is selected while `get` returns that."""
    return Button(rect, text, partial(put, value), selected=lambda: get() == value, **more)


class Switch(Button):
    """A setting that is on or off."""

    def __init__(
        self,
        rect: FRect,
        label: str,
        get: Callable[[], bool],
        put: Callable[[bool], object],
        tip: str = "",
    ) -> None:
        super().__init__(rect, label, lambda: put(not get()), tip=tip, selected=get)

    def draw(self, canvas: Canvas, look: Look) -> None:
        on, y = now(self.selected), self.rect.centery
        track = FRect(self.rect.right - 32, y - 9, 32, 18)
        canvas.text(self.name, self.rect.midleft)
        state = "On" if on else "Off"
        canvas.text(state, (track.left - 8, y), theme.SMALL, theme.MUTED, anchor="midright")
        canvas.box(track, theme.BLUE if on else theme.HOVER, radius=9)
        canvas.disc((track.right - 9 if on else track.left + 9, y), 6.5, theme.WHITE)


def switch_for(rect: FRect, text: str, owner: object, field: str, tip: str = "") -> Switch:
    """A switch that reads and writes a boolean attribute of `owner`."""
    return Switch(rect, text, partial(getattr, owner, field), partial(setattr, owner, field), tip)


def label(
    rect: FRect,
    text: Live[str],
    size: float = theme.BODY,
    colour: Colour = theme.TEXT,
    *,
    bold: bool = False,
    anchor: str = "midleft",
    tip: Live[str] = "",
) -> Widget:
    """One line of text."""

    def paint(canvas: Canvas, area: FRect) -> None:
        at = getattr(area, anchor)
        canvas.text(now(text), at, size, colour, anchor=anchor, bold=bold, width=area.width)

    return Picture(rect, paint, tip)


def heading(rect: FRect, text: Live[str], tip: Live[str] = "") -> Widget:
    """The title of a part of a panel."""
    return label(rect, lambda: now(text).upper(), theme.SMALL, theme.MUTED, bold=True, tip=tip)


def paragraph(
    rect: FRect, text: Live[str], size: float = theme.BODY, colour: Colour = theme.MUTED
) -> Widget:
    """Wrapped text."""
    return Picture(rect, lambda canvas, area: canvas.paragraph(now(text), area, size, colour))


def panel(rect: FRect) -> Widget:
    """The backing of a panel."""
    return Picture(rect, lambda canvas, area: canvas.fill(area, theme.PANEL))


def box(rect: FRect, fill: Colour, outline: Colour = theme.LINE, radius: float = 12) -> Widget:
    """The rounded backing of something that floats over a screen."""
    return Picture(rect, lambda canvas, area: canvas.box(area, fill, outline, radius))


def aside(rect: FRect, text: Live[str], anchor: str = "midright", tip: str = "") -> Widget:
    """One line of small, quiet text."""
    return label(rect, text, theme.SMALL, theme.MUTED, anchor=anchor, tip=tip)


class TextField(Widget):
    """Editable `text`, selected at first so that typing replaces it. Enter calls `submit`."""

    def __init__(self, name: str, text: str, submit: Callback) -> None:
        super().__init__(FRect(), name)
        self.text = text
        self._submit = submit
        self._caret = len(text)
        self._selected = bool(text)
        self._composing = ""

    def draw(self, canvas: Canvas, look: Look) -> None:
        canvas.box(self.rect, theme.BACKDROP, theme.BLUE if look.focused else theme.LINE)
        inner = self.rect.inflate(-20, -12)
        before, after = self.text[: self._caret], self.text[self._caret :]
        if composing := self._composing * look.focused:
            before, after = (composing, "") if self._selected else (before + composing, after)
        caret = canvas.text_width(before)
        left = inner.left - max(0.0, caret - inner.width + 2)
        with canvas.clipped(inner.inflate(0, 8)):
            if self._selected and look.focused and not composing:
                selection = FRect(left, inner.top, canvas.text_width(self.text), inner.height)
                canvas.fill(selection, theme.mix(theme.BACKDROP, theme.BLUE, 0.4))
            canvas.text(before + after, (left, inner.centery))
            if look.focused:
                canvas.fill(FRect(left + caret, inner.top, 1.5, inner.height), theme.TEXT)

    def compose(self, text: str) -> None:
        self._composing = text

    def press(self, at: Point, button: int) -> None:
        self._selected = False

    def key(self, event: pygame.Event) -> bool:
        if event.type == pygame.TEXTINPUT:
            self._composing = ""
            self._replace(self._caret, self._caret, event.text)
            return True
        caret, command = self._caret, event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META)
        moves = {
            pygame.K_LEFT: caret - 1,
            pygame.K_RIGHT: caret + 1,
            pygame.K_HOME: 0,
            pygame.K_END: len(self.text),
        }
        if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self._submit()
        elif event.key == pygame.K_BACKSPACE:
            self._replace(max(caret - 1, 0), caret)
        elif event.key == pygame.K_DELETE:
            self._replace(caret, caret + 1)
        elif event.key in moves:
            self._caret, self._selected = min(max(moves[event.key], 0), len(self.text)), False
        elif command and event.key == pygame.K_a:
            self._selected = True
        elif command and event.key == pygame.K_v:
            self._replace(caret, caret, " ".join(pygame.scrap.get_text().split()))
        else:
            return bool(event.key == pygame.K_SPACE)  # it arrives again as text
        return True

    def _replace(self, start: int, stop: int, new: str = "") -> None:
        if self._selected:
            start, stop, self._selected = 0, len(self.text), False
        new = printable(new)[: max(0, _LONGEST - len(self.text) + stop - start)]
        self.text = self.text[:start] + new + self.text[stop:]
        self._caret = start + len(new)
