"""A slider, and the ranges of values that sliders use."""

from collections.abc import Callable
from typing import NamedTuple

import pygame
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, line_height
from game.ui.widgets.base import Live, Widget, WidgetState, now
from game.worlds.geometry import Point


class SliderScale(NamedTuple):
    """The range and step of a slider. `caption` formats the current value."""

    low: float
    high: float
    step: float = 1
    caption: Callable[[float], str] = "{:g}".format


def _signed(weight: float) -> str:
    return f"{weight:+.2g}".replace("-", "−") if weight else "0"


WEIGHT = SliderScale(-1.0, 1.0, 0.1, _signed)
SHARE = SliderScale(0.0, 1.0, 0.05, "{:.0%}".format)
SECONDS = "{:g} s".format
_KNOB = 7  # the knob's radius


class Slider(Widget):
    """A slider for a number on `scale`, which is read by `get` and written by `put`.

    The track is filled from 0 to the value. A `dimmed` slider looks disabled but still works, and a
    `beckoning` one has a yellow outline to draw the eye.
    """

    def __init__(
        self,
        label: str,
        get: Callable[[], float],
        put: Callable[[float], object],
        scale: SliderScale,
        *,
        tip: Live[str] = "",
        enabled: Live[bool] = True,
        dimmed: bool = False,
        beckoning: bool = False,
        name: str = "",
    ) -> None:
        super().__init__(name or label, tip, enabled)
        self.label, self.get, self._put = label, get, put
        self._low, self._high, self._step, self._caption = scale
        self.dimmed, self._beckoning = dimmed, beckoning

    def measure(self, canvas: Canvas, width: float) -> Point:
        words = canvas.text_width(f"{self.label}    {self._caption(self._high)}")
        return min(words, width), line_height(theme.BODY) + 2 * _KNOB + 2

    def appearance(self) -> object:
        value = self.get()
        return round(self.point_of(value)[0]), self._caption(value), now(self.enabled)

    def point_of(self, value: float) -> Point:
        """Return the position of the knob for `value`."""
        share = min(max((value - self._low) / (self._high - self._low), 0.0), 1.0)
        travel = self.rect.width - 2 * _KNOB
        return self.rect.left + _KNOB + share * travel, self.rect.bottom - _KNOB

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        value, rect = self.get(), self.rect
        live = now(self.enabled) and not self.dimmed
        if self._beckoning:
            canvas.box(rect.inflate(12, 6), None, theme.YELLOW, weight=2)
        accent = (theme.YELLOW if value >= 0 else theme.PINK) if live else theme.FAINT
        caption = self._caption(value)
        room = rect.width - canvas.text_width(caption, theme.SMALL) - 6
        ink = theme.TEXT if live else theme.FAINT
        line = min(rect.top + 9, rect.bottom - 2 * _KNOB - 7)  # a crowded page squeezes its sliders
        canvas.text(self.label, (rect.left, line), colour=ink, width=room)
        ink = accent if value else theme.FAINT
        canvas.text(caption, (rect.right, line), theme.SMALL, ink, anchor="midright")
        (x, y), (zero, _) = self.point_of(value), self.point_of(0.0)
        canvas.box(FRect(rect.left, y - 3, rect.width, 6), theme.CONTROL, radius=3)
        if self._low < 0:
            canvas.fill(FRect(zero - 1, y - 5, 2, 10), theme.HOVER)
        else:
            zero = rect.left
        canvas.fill(FRect(min(x, zero), y - 3, abs(x - zero), 6), accent)
        knob = theme.TEXT if live and value else theme.MUTED if live else theme.FAINT
        canvas.disc((x, y), _KNOB - 0.5 + (look.hovered and live), knob)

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
            share = (at[0] - self.rect.left - _KNOB) / (self.rect.width - 2 * _KNOB)
            self._set(self._low + share * (self._high - self._low))

    def _set(self, value: float) -> None:
        snapped = round(round(value / self._step) * self._step, 6)
        snapped = min(max(snapped, self._low), self._high)
        if snapped != self.get():
            self._put(snapped)
