"""A plot of a Pareto front whose points can be picked."""

import math
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple

import pygame
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.widgets.base import ACTIVATE_KEYS, Live, T, Widget, WidgetState, now
from game.worlds.geometry import Point

_REACH = 14.0  # how near to a point a click must be, in layout units
_DRAG = 6.0  # a shorter drag is a click
_STEPS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}


class ScatterPoint(NamedTuple, Generic[T]):
    """One point of a scatter plot. `subject` is the thing that the point stands for."""

    subject: T
    x: float
    y: float
    on_front: bool  # whether the point is on the Pareto front
    chosen: bool = False  # marked with a green square
    shown: bool = False  # marked with a yellow ring


class Scatter(Widget, Generic[T]):
    """A scatter plot of the points that `dots` returns. `form` formats the numbers on the axes.

    A click or an arrow key passes a point's subject to `show`. Shift-click, dragging a box or Enter
    passes a list of subjects to `choose`.
    """

    def __init__(
        self,
        dots: Callable[[], Sequence[ScatterPoint[T]]],
        axes: Live[tuple[str, str]],
        show: Callable[[T], object],
        choose: Callable[[list[T]], object] = lambda _: None,
        form: str = "{:.0%}",
    ) -> None:
        super().__init__("Front")
        self._dots, self._axes, self._show, self._choose = dots, axes, show, choose
        self._form = form
        self._box: tuple[Point, Point] | None = None

    def placed(self) -> list[tuple[ScatterPoint[T], Point]]:
        """Return each point with its position on the screen."""
        dots, plot = self._dots(), self._plot
        (left, right), (low, high) = _span([d.x for d in dots]), _span([d.y for d in dots])
        across, up = plot.width / (right - left), plot.height / (high - low)
        return [
            (d, (plot.left + (d.x - left) * across, plot.bottom - (d.y - low) * up)) for d in dots
        ]

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        canvas.box(self.rect, theme.PANEL, radius=12)
        self._draw_axes(canvas)
        for dot, at in sorted(self.placed(), key=lambda pair: (pair[0].shown, pair[0].on_front)):
            if dot.on_front:
                canvas.disc(at, 5, theme.BLUE)
            else:
                canvas.disc(at, 3, theme.FAINT, weight=1)
            if dot.chosen:
                canvas.box(FRect(at[0] - 8, at[1] - 8, 16, 16), None, theme.GREEN, 2, 1.5)
            if dot.shown:
                canvas.disc(at, 12, theme.YELLOW, weight=2)
        if self._box:
            canvas.box(_between(*self._box).clip(self.rect), None, theme.GREEN, radius=1)

    def press(self, at: Point, button: int) -> None:
        self._box = (at, at) if button == pygame.BUTTON_LEFT else None

    def move(self, at: Point, dragging: bool) -> None:
        if dragging and self._box:
            self._box = self._box[0], at

    def release(self, at: Point) -> None:
        start, self._box, placed = self._box[0] if self._box else at, None, self.placed()
        if math.dist(start, at) > _DRAG:
            self._choose([dot.subject for dot, p in placed if _between(start, at).collidepoint(p)])
        elif near := [pair for pair in placed if math.dist(pair[1], at) < _REACH]:
            dot, _ = min(near, key=lambda pair: math.dist(pair[1], at) - 4 * pair[0].on_front)
            self._show(dot.subject)
            if pygame.key.get_mods() & pygame.KMOD_SHIFT:
                self._choose([dot.subject])

    def key(self, event: pygame.Event) -> bool:
        row = sorted((d for d in self._dots() if d.on_front or d.shown), key=lambda d: (d.x, d.y))
        if event.type != pygame.KEYDOWN or not row:
            return False
        here = next((index for index, dot in enumerate(row) if dot.shown), -1)
        if event.key in _STEPS:
            self._show(row[(here + _STEPS[event.key]) % len(row)].subject)
        elif event.key in ACTIVATE_KEYS:
            self._choose([row[here].subject])
        return event.key in _STEPS or event.key in ACTIVATE_KEYS

    @property
    def _plot(self) -> FRect:
        x, y, width, height = self.rect
        return FRect(x + 52, y + 40, width - 76, height - 86)

    def _draw_axes(self, canvas: Canvas) -> None:
        plot, dots, (across, up) = self._plot, self._dots(), now(self._axes)
        (left, right), (low, high) = _span([d.x for d in dots]), _span([d.y for d in dots])
        for share in (0.0, 0.5, 1.0):
            x, y = plot.left + share * plot.width, plot.bottom - share * plot.height
            canvas.fill(FRect(x, plot.top, 1, plot.height), theme.CONTROL)
            canvas.fill(FRect(plot.left, y, plot.width, 1), theme.CONTROL)
            mark_x = self._form.format(left + share * (right - left))
            mark_y = self._form.format(low + share * (high - low))
            canvas.text(mark_x, (x, plot.bottom + 14), 10, theme.MUTED, anchor="center")
            canvas.text(mark_y, (plot.left - 10, y), 10, theme.MUTED, anchor="midright")
        canvas.text(f"↑ {up}", (self.rect.left + 12, self.rect.top + 16), width=plot.width)
        at = plot.right, self.rect.bottom - 14
        canvas.text(f"{across} →", at, anchor="midright", width=plot.width)
        if not dots:
            canvas.text("Waiting for the first generation…", plot.center, anchor="center")


def _span(values: list[float]) -> tuple[float, float]:
    low, high = min(values, default=0.0), max(values, default=1.0)
    return low, max(high, low + 0.02)


def _between(start: Point, end: Point) -> FRect:
    rect = FRect(start, (end[0] - start[0], end[1] - start[1]))
    rect.normalize()
    return rect
