"""Buttons, switches, sliders and labels."""

from collections.abc import Callable

import pygame
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.widgets.base import ACTIVATE_KEYS, Live, Look, Picture, Widget, now
from game.worlds.geometry import Point

Icon = Callable[[Canvas, Point, Colour], object]


class Button(Widget):
    """Does something when pressed. With an `icon`, the label is only its name."""

    def __init__(
        self,
        rect: FRect,
        label: Live[str],
        action: Callable[[], object],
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


class Switch(Button):
    """A setting that is on or off."""

    def __init__(
        self,
        rect: FRect,
        label: str,
        get: Callable[[], bool],
        put: Callable[[bool], object],
        *,
        tip: Live[str] = "",
        enabled: Live[bool] = True,
    ) -> None:
        super().__init__(
            rect, label, lambda: put(not get()), tip=tip, enabled=enabled, selected=get
        )

    def draw(self, canvas: Canvas, look: Look) -> None:
        on, enabled, rect = now(self.selected), now(self.enabled), self.rect
        canvas.text(self.name, rect.midleft, colour=theme.TEXT if enabled else theme.FAINT)
        track = FRect(rect.right - 32, rect.centery - 9, 32, 18)
        state = "On" if on else "Off"
        canvas.text(
            state, (track.left - 8, rect.centery), theme.SMALL, theme.MUTED, anchor="midright"
        )
        canvas.box(track, theme.BLUE if on and enabled else theme.HOVER, radius=9)
        knob = (track.right - 9 if on else track.left + 9, track.centery)
        canvas.disc(knob, 6.5, theme.WHITE if enabled else theme.FAINT)


class Slider(Widget):
    """A number between two limits. If they have opposite signs, it fills outwards from 0."""

    def __init__(
        self,
        rect: FRect,
        label: str,
        get: Callable[[], float],
        put: Callable[[float], object],
        limits: tuple[float, float],
        step: float,
        caption: Callable[[float], str],
        *,
        tip: Live[str] = "",
        enabled: Live[bool] = True,
        dimmed: Live[bool] = False,
        beckoning: Live[bool] = False,
        name: str = "",
    ) -> None:
        super().__init__(rect, name or label, tip, enabled)
        self.label, self.get, self._put = label, get, put
        self._low, self._high = limits
        self._step, self._caption = step, caption
        self.dimmed, self._beckoning = dimmed, beckoning

    def point_of(self, value: float) -> Point:
        """Where the knob is for `value`."""
        share = min(max((value - self._low) / (self._high - self._low), 0.0), 1.0)
        return self.rect.left + 7 + share * (self.rect.width - 14), self.rect.top + 24

    def draw(self, canvas: Canvas, look: Look) -> None:
        value, rect = self.get(), self.rect
        live = now(self.enabled) and not now(self.dimmed)
        if now(self._beckoning):
            canvas.box(rect.inflate(12, 4), None, theme.YELLOW, weight=2)
        accent = (theme.BLUE if value >= 0 else theme.ORANGE) if live else theme.FAINT
        caption = self._caption(value)
        room = rect.width - canvas.text_width(caption, theme.SMALL) - 6
        ink = theme.TEXT if live else theme.FAINT
        canvas.text(self.label, (rect.left, rect.top + 9), colour=ink, width=room)
        ink = accent if value else theme.FAINT
        canvas.text(caption, (rect.right, rect.top + 9), theme.SMALL, ink, anchor="midright")
        (x, y), (zero, _) = self.point_of(value), self.point_of(0.0)
        canvas.box(FRect(rect.left, y - 2, rect.width, 4), theme.CONTROL, radius=2)
        if self._low < 0:
            canvas.fill(FRect(zero - 1, y - 5, 2, 10), theme.HOVER)
        else:
            zero = rect.left
        canvas.fill(FRect(min(x, zero), y - 2, abs(x - zero), 4), accent)
        knob = theme.TEXT if live and value else theme.MUTED if live else theme.FAINT
        canvas.disc((x, y), 7 if look.hovered and live else 6, knob)

    def key(self, event: pygame.Event) -> bool:
        targets = {
            pygame.K_LEFT: self.get() - self._step,
            pygame.K_RIGHT: self.get() + self._step,
            pygame.K_HOME: self._low,
            pygame.K_END: self._high,
            pygame.K_BACKSPACE: 0.0,
        }
        used = event.type == pygame.KEYDOWN and event.key in targets
        if used:
            self._set(targets[event.key])
        return used

    def press(self, at: Point, button: int) -> None:
        if button == pygame.BUTTON_LEFT:
            self.move(at, dragging=True)
        elif button == pygame.BUTTON_RIGHT and self._low < 0:
            self._set(0.0)

    def move(self, at: Point, dragging: bool) -> None:
        if dragging:
            share = (at[0] - self.rect.left - 7) / (self.rect.width - 14)
            self._set(self._low + share * (self._high - self._low))

    def _set(self, value: float) -> None:
        snapped = round(round(value / self._step) * self._step, 6)
        snapped = min(max(snapped, self._low), self._high)
        if snapped != self.get():
            self._put(snapped)


def signed(weight: float) -> str:
    """The caption of a slider that runs through 0."""
    return f"{weight:+.2g}".replace("-", "−") if weight else "0"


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
