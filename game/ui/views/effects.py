"""Tracers and rings. They fade in real time, so they can be seen at any speed."""

from typing import NamedTuple

from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour
from game.ui.views.ground import Camera

_MOST = 120


class _Effect(NamedTuple):
    start: Point
    end: Point | None  # a tracer has one, and a ring does not
    colour: Colour
    size: float
    born: float
    seconds: float


class Effects:
    """Whatever is fading away now. Places and sizes are in world units."""

    def __init__(self) -> None:
        self._effects: list[_Effect] = []
        self._time = 0.0

    def tracer(self, start: Point, end: Point, colour: Colour, weight: float = 1) -> None:
        """A shot."""
        self._effects.append(_Effect(start, end, colour, weight, self._time, 0.14))

    def ring(self, at: Point, colour: Colour, radius: float, seconds: float = 0.4) -> None:
        """A ring that grows to `radius`."""
        self._effects.append(_Effect(at, None, colour, radius, self._time, seconds))

    def update(self, seconds: float) -> None:
        """Let time pass."""
        self._time += seconds
        alive = [effect for effect in self._effects if self._time - effect.born < effect.seconds]
        self._effects = sorted(alive, key=lambda effect: effect.seconds)[-_MOST:]

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        """Draw them all."""
        for effect in self._effects[-_MOST:]:
            age = (self._time - effect.born) / effect.seconds
            colour, start = (
                theme.mix(effect.colour, theme.FLOOR, age),
                camera.to_screen(*effect.start),
            )
            if effect.end is None:
                canvas.disc(start, effect.size * camera.zoom * (0.35 + 0.65 * age), colour, 1.5)
            else:
                canvas.line(start, camera.to_screen(*effect.end), colour, effect.size)
