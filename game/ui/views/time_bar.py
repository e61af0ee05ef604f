"""A battle's time bar: a graph of both sides' health, on which the player picks a moment."""

from collections.abc import Callable

import numpy as np
from pygame import FRect

from game.modes.playback import Playback
from game.modes.recording import HEALTH
from game.play.moments import turning_point
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.views.chart import clock_time
from game.ui.widgets.base import WidgetState
from game.ui.widgets.slider import Slider, SliderScale
from game.worlds.geometry import Point

_STEP = 15  # ticks, for an arrow key or a drag
_SAMPLES = 110  # the most points in a line of the graph
_TIP = "Drag to look back. The lines are each side's health, and the ticks are their falls."
_TURNED = " The yellow dot is where the battle turned."


class TimeBar(Slider):
    """A slider over the ticks of a battle, which shows only as much as has been `seen`.

    Until the end has been seen, it spans the time limit, so that it gives nothing away.
    """

    def __init__(
        self, playback: Playback, seek: Callable[[float], object], seen: Callable[[], int]
    ) -> None:
        recording, result = playback.recording, playback.recording.result
        span, self._turned = recording.level.life_ticks, None
        if result and seen() == result.ticks:
            span = result.ticks
            if result.winner is not None and not playback.points:
                self._turned = turning_point(recording, 1 - result.winner)
        scale, tip = SliderScale(0, max(span, 1), _STEP, clock_time), _TIP
        tip += _TURNED * (self._turned is not None)
        super().__init__("Time", lambda: playback.tick, seek, scale, tip=tip)
        self._playback, self._seen = playback, seen

    def measure(self, canvas: Canvas, width: float) -> Point:
        return width, 34.0

    def appearance(self) -> object:
        return super().appearance(), self._seen() // _STEP

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        canvas.box(self.rect, theme.BACKDROP, theme.HOVER if look.hovered else None, radius=5)
        graph, split = self.rect.inflate(0, -12), self._playback.split
        ticks = np.unique(np.linspace(0, self._seen(), _SAMPLES).round().astype(int)).tolist()
        health = np.array([self._playback.recording.frames[tick][HEALTH] for tick in ticks], float)
        xs = np.array([self.point_of(tick)[0] for tick in ticks])
        sides = np.hsplit(health, [split])
        shares = [each.sum(axis=1) / max(each[0].sum(), 1) for each in sides]
        most = max(1.0, *map(np.max, shares))  # armour takes a side over its first health
        for number, (own, share) in enumerate(zip(sides, shares, strict=True)):
            colour, edge = theme.SIDE_COLOURS[number], (self.rect.top, self.rect.bottom - 4)[number]
            if len(ticks) > 1:
                ys = graph.bottom - graph.height * share / most
                canvas.path(list(zip(xs.tolist(), ys.tolist(), strict=True)), colour, 1.5)
            for x in xs[1:][((own[:-1] > 0) & (own[1:] <= 0)).any(axis=1)].tolist():
                canvas.fill(FRect(x - 0.7, edge, 1.5, 4), colour)
        if self._turned is not None:
            canvas.disc((self.point_of(self._turned)[0], graph.centery), 3.5, theme.YELLOW)
        canvas.fill(
            FRect(self.point_of(self.get())[0] - 1, self.rect.top, 2, self.rect.height), theme.TEXT
        )
