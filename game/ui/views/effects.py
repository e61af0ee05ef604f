"""Flashes, sparks, dust and rings. They fade in real time, so they can be seen at any speed."""

import math
import random
from typing import NamedTuple

from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.camera import Camera
from game.worlds.geometry import Point

_MOST_EFFECTS = 140  # the most effects that are kept at once
_DUST, _SMOKE, _STEEL = (236, 226, 204), (122, 124, 130), (170, 179, 192)
_RING, _TRACER = "ring", "tracer"
_STAGES = 5  # effects grow and spin in this many steps, so that few pictures are rendered


class _Effect(NamedTuple):
    drawing: str
    at: Point
    seconds: float
    size: float = 1.0
    paint: Colour = theme.WHITE
    angle: float = 0.0
    travel: Point = (0.0, 0.0)  # how far the effect moves before it ends
    growth: float = 0.0  # how much the effect grows, as a fraction of its size
    spin: float = 0.0
    born: float = 0.0


class Effects:
    """The visual effects that are playing. Positions are in world units, and angles in radians.

    `scale` multiplies the size of every drawing.
    """

    def __init__(self, scale: float = 1.0) -> None:
        self._effects: list[_Effect] = []
        self._time, self._scale = 0.0, scale
        self._rng = random.Random(0)

    def __len__(self) -> int:
        return len(self._effects)

    def tracer(self, start: Point, end: Point, colour: Colour) -> None:
        """Add the streak of a shot that hits instantly."""
        self._add(
            _Effect(_TRACER, start, 0.14, 2, colour, travel=(end[0] - start[0], end[1] - start[1]))
        )

    def ring(self, at: Point, colour: Colour, radius: float, seconds: float = 0.4) -> None:
        """Add a ring that grows to `radius`."""
        self._add(_Effect(_RING, at, seconds, radius, colour))

    def flash(self, at: Point, heading: float, muzzle: float, size: float) -> None:
        """Add a muzzle flash, at the distance `muzzle` from `at` along `heading`."""
        tip = at[0] + muzzle * math.cos(heading), at[1] + muzzle * math.sin(heading)
        self._add(_Effect("effects/flash", tip, 0.08, size, angle=heading))

    def swoosh(self, at: Point, heading: float) -> None:
        """Add the arc of a bat, delayed so that it appears as the bat comes round."""
        self._add(_Effect("effects/swoosh", at, 0.18, angle=heading + 0.4, spin=-0.8), delay=0.09)

    def spark(self, at: Point, heavy: bool = False) -> None:
        """Add the spark of a hit."""
        self._add(
            _Effect("effects/spark", at, 0.16, 1.1 if heavy else 0.65, angle=self._random_angle())
        )
        self._scatter("effects/nut", at, 3 if heavy else 1, 26, 0.7, _STEEL)

    def glint(self, at: Point) -> None:
        """Add the glint of a blocked hit."""
        self._add(_Effect("effects/glint", at, 0.22, 1.0, theme.BLUE, spin=0.8))

    def dust(self, at: Point, puffs: int = 2) -> None:
        """Add puffs of dust where something has struck a wall or the ground."""
        self._scatter("effects/puff", at, puffs, 12, 0.45, _DUST)

    def topple(self, at: Point, drawing: str, paint: Colour, heading: float) -> None:
        """Add a robot that falls over backwards, with smoke and loose nuts."""
        back = -12 * math.cos(heading), -12 * math.sin(heading)
        self._scatter("effects/puff", at, 4, 20, 0.8, _SMOKE, 0.7)
        self._scatter("effects/nut", at, 5, 44, 1.0, paint, 0.6)
        self._add(_Effect(drawing, at, 0.35, 1.0, paint, heading, back, 0.2, 1.2))

    def plunge(self, at: Point, bottom: Point, drawing: str, paint: Colour, heading: float) -> None:
        """Add a robot or a crate that tumbles from `at` to the `bottom` of a pit."""
        travel = bottom[0] - at[0], bottom[1] - at[1]
        self._add(_Effect(drawing, at, 0.9, 1.0, paint, heading, travel, -0.8, 3.0))

    def birth(self, at: Point) -> None:
        """Add the ring and glints that mark a newborn soldier."""
        self.ring(at, theme.WHITE, 30, 0.5)
        self._scatter("effects/glint", at, 3, 26, 0.5, theme.YELLOW, 0.55)

    def update(self, seconds: float) -> None:
        """Advance by `seconds` and drop finished effects. If too many remain, drop the briefest."""
        self._time += seconds
        alive = [effect for effect in self._effects if self._time - effect.born < effect.seconds]
        crowded = len(alive) > _MOST_EFFECTS
        self._effects = (
            sorted(alive, key=lambda e: e.seconds)[-_MOST_EFFECTS:] if crowded else alive
        )

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        """Draw every effect. With reduced motion, the drawings fade without moving."""
        for effect in self._effects[-_MOST_EFFECTS:]:
            name, (x, y), seconds, size, paint, angle, (dx, dy), growth, spin, born = effect
            if (age := (self._time - born) / seconds) < 0:
                continue
            moved = 0.6 if canvas.calm else 1 - (1 - age) ** 2
            if name == _TRACER:
                tail = camera.to_screen(x + dx * age, y + dy * age)
                canvas.line(
                    tail, camera.to_screen(x + dx, y + dy), paint, size * min(camera.zoom, 1)
                )
            elif name == _RING:
                stage = round(2 * _STAGES * moved) / _STAGES / 2
                radius = size * camera.zoom * (0.35 + 0.65 * stage)
                canvas.disc(camera.to_screen(x, y), radius, paint, 3.5 - 3 * stage)
            else:
                at = camera.to_screen(x + dx * moved, y + dy * moved)
                stage = round(moved * _STAGES) / _STAGES
                zoom = camera.zoom * self._scale * size * (1 + growth * stage)
                art.draw(canvas, name, at, zoom, angle + spin * stage, paint, min(2 - 2 * age, 1))

    def _add(self, effect: _Effect, delay: float = 0.0) -> None:
        self._effects.append(effect._replace(born=self._time + delay))

    def _random_angle(self) -> float:
        return self._rng.randrange(8) * math.tau / 8

    def _scatter(
        self,
        name: str,
        at: Point,
        count: int,
        reach: float,
        size: float,
        paint: Colour,
        seconds: float = 0.4,
    ) -> None:
        for _ in range(count):
            angle = self._rng.uniform(0, math.tau)
            distance = self._scale * reach * self._rng.uniform(0.5, 1)
            travel = (distance * math.cos(angle), distance * math.sin(angle))
            growth = 0.7 * (name == "effects/puff")
            self._add(_Effect(name, at, seconds, size, paint, travel=travel, growth=growth))
