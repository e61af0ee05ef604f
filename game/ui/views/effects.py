"""Tracers, rings, sweeps and sparks. They fade in real time, so they can be seen at any speed."""

from typing import NamedTuple

from pygame import Vector2

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.camera import Camera
from game.worlds.geometry import Point

_MOST = 120


class _Effect(NamedTuple):
    start: Point
    end: Point | None  # a tracer has one, and a ring does not
    colour: Colour
    size: float
    born: float
    seconds: float
    sparks: bool = False
    facing: float | None = None  # a sweep has one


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

    def sparks(self, at: Point, colour: Colour, radius: float) -> None:
        """An impact: streaks that fly out to `radius`."""
        self._effects.append(_Effect(at, None, colour, radius, self._time, 0.25, sparks=True))

    def sweep(self, at: Point, facing: float, colour: Colour, radius: float) -> None:
        """The arc of a bat."""
        self._effects.append(_Effect(at, None, colour, radius, self._time, 0.3, facing=facing))

    def update(self, seconds: float) -> None:
        """Let time pass."""
        self._time += seconds
        alive = [effect for effect in self._effects if self._time - effect.born < effect.seconds]
        self._effects = sorted(alive, key=lambda effect: effect.seconds)[-_MOST:]

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        """Draw them all."""
        for effect in self._effects[-_MOST:]:
            age = (self._time - effect.born) / effect.seconds
            colour = theme.mix(effect.colour, theme.FLOOR, age)
            start = camera.to_screen(*effect.start)
            radius = effect.size * camera.zoom * (0.6 if canvas.calm else 0.35 + 0.65 * age)
            if effect.facing is not None:
                way = Vector2(effect.size * camera.zoom, 0).rotate_rad(effect.facing)
                swept = (
                    way.rotate(60 - step * min(0.3 + 2 * age, 1)) + start
                    for step in range(0, 121, 15)
                )
                canvas.path([(x, y) for x, y in swept], colour, 2.5)
            elif effect.sparks and not canvas.calm:
                for degrees in range(0, 360, 51):
                    way = Vector2(radius, 0).rotate(degrees + 977 * effect.born)
                    inner, outer = way * (0.3 + 0.6 * age) + start, way + start
                    canvas.line((inner.x, inner.y), (outer.x, outer.y), colour, 1 + radius / 30)
            elif effect.end is None:
                canvas.disc(start, radius, colour, 1.5)
            else:
                canvas.line(start, camera.to_screen(*effect.end), colour, effect.size)
