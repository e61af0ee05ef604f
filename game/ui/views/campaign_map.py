"""The campaign's map, where each chapter is a strip of ground and a road joins the missions."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from pygame import FRect

from game.play.campaign import lock_on, next_mission
from game.storage.campaign import Stars
from game.training.missions import Mission, Star
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground
from game.ui.views.robots import PORTRAIT_HEADING, portrait
from game.ui.views.terrain import GroundPlot
from game.ui.widgets.base import Widget, WidgetState
from game.ui.widgets.cards import draw_stars
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import cells
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel
from game.worlds.terrains import CONCRETE, LAWN, SAND

_TERRAINS = SAND, CONCRETE, LAWN
_SCENERY = "tyres", "barrels", "tree"
_MARKER_SIZE = 132, 104  # the largest width and height of a mission's marker
_MARGIN = 168  # the distance from the end of a strip to the middle of its first mission
_STONE_GAP = 15  # the distance between the stones of the road


class MissionMarker(Button):
    """A mission's button: a round token that shows its enemy or flag, over its name and stars."""

    def __init__(
        self, number: int, mission: Mission, stars: Stars, choose: Callable[[Mission], object]
    ) -> None:
        self.mission, self.lock = mission, lock_on(mission, stars)
        self._earned, name = stars.get(mission.key, set()), f"{number}. {mission.level.name}"
        tip, upcoming = self.lock or mission.level.about, mission is next_mission(stars)
        super().__init__(name, partial(choose, mission), tip=tip, primary=upcoming)

    @property
    def centre(self) -> Point:
        """The centre of the round token."""
        return self.rect.centerx, self.rect.top + 0.34 * self.rect.height

    def appearance(self) -> object:
        return None

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        (x, y), boss = self.centre, self.mission.spec.boss
        radius = self.rect.height * (0.33 if boss else 0.27) * (1 + 0.08 * look.hovered)
        if self.primary:
            beat = 0.0 if canvas.calm else math.sin(4 * self.age)
            canvas.disc((x, y), radius + 7 + 2 * beat, theme.YELLOW)
        canvas.disc((x, y + 3), radius + 2, theme.INK)
        rim = theme.HOVER if self.lock else theme.RED if boss else theme.OURS
        canvas.disc((x, y), radius + 2, rim)
        canvas.disc((x, y), radius - 2, theme.PANEL if self.lock else theme.TEXT)
        if self.lock:
            art.icon(canvas, "lock", (x, y), radius, theme.FAINT)
        else:
            name, angle = _emblem(self.mission)
            art.icon(canvas, name, (x, y), 1.5 * radius, theme.THEIRS, angle)
        plate = FRect(0, 0, canvas.text_width(self.name, theme.SMALL, True) + 16, 36)
        plate.midbottom = self.rect.midbottom
        canvas.box(plate, theme.PANEL, radius=9)
        ink = theme.MUTED if self.lock else theme.TEXT
        canvas.tag(self.name, (x, plate.top + 11), theme.SMALL, ink)
        draw_stars(canvas, (x, plate.bottom - 10), [star in self._earned for star in Star], 13)


class CampaignMap(Widget):
    """Lays the markers along a road that runs left to right, and back again in the next chapter."""

    focusable = False

    def __init__(self, markers: Sequence[MissionMarker]) -> None:
        super().__init__()
        chapters = itertools.groupby(markers, lambda marker: marker.mission.chapter)
        self._chapters = {title: list(each) for title, each in chapters}
        self._markers, self._grounds = markers, [Ground() for _ in self._chapters]

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        self.rect, self._strips = rect, cells(rect, 1, len(self._chapters), theme.GAP)
        yield self
        for row, (strip, markers) in enumerate(
            zip(self._strips, self._chapters.values(), strict=True)
        ):
            across = np.linspace(strip.left + _MARGIN, strip.right - _MARGIN, len(markers)).tolist()
            size = _MARKER_SIZE[0], min(_MARKER_SIZE[1], strip.height - 14)
            sway = min((strip.height - size[1]) / 2 - 6, 18)
            for number, (marker, x) in enumerate(zip(markers, across[:: (-1) ** row], strict=True)):
                middle = x, strip.centery + sway * (-1) ** number
                yield from marker.place(canvas, FRect((0, 0), size).move_to(center=middle))

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        for row, (strip, title) in enumerate(zip(self._strips, self._chapters, strict=True)):
            kind = row % len(_TERRAINS)
            camera = Camera(strip, 1.0, (2_000.0, 700.0 * row))  # far from the painted rings
            self._grounds[row].draw_plot(canvas, camera, GroundPlot(_TERRAINS[kind]))
            near_end = strip.centerx - (-1) ** row * (strip.width / 2 - 40)
            art.icon(canvas, f"yard/{_SCENERY[kind]}", (near_end, strip.bottom - 32), 46)
            canvas.box(strip, None, theme.PANEL, 4, 3)
            label, way = f"{row + 1}  ·  {title}", (-1) ** row
            inset = canvas.text_width(label, theme.SMALL, True) / 2 + 15
            x = strip.centerx + way * (strip.width / 2 - inset)  # at the far end, off the road
            canvas.pill(label, (x if row else strip.left + inset, strip.top + 18), theme.TEXT)
        for start, end in itertools.pairwise(self._markers):
            for stone in _road(start.centre, end.centre, self.rect.centerx):
                canvas.disc(stone, 4.5, theme.INK)
                canvas.disc(stone, 3.2, theme.FAINT if end.lock else theme.WHITE)


def _road(start: Point, end: Point, middle: float) -> list[Point]:
    """Return evenly spaced points on a Bézier curve from `start` to `end`.

    Between chapters, where one end is above the other, the curve swings away from `middle`, the x
    of the map's centre.
    """
    swing = math.copysign(125, start[0] - middle) if abs(start[0] - end[0]) < 1 else 0.0
    pulls = (swing, swing) if swing else ((end[0] - start[0]) / 2, (start[0] - end[0]) / 2)
    points = np.array([start, (start[0] + pulls[0], start[1]), (end[0] + pulls[1], end[1]), end])
    t = np.linspace(0, 1, 40)[:, None]
    curve = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ points
    walked = np.append(0, np.linalg.norm(np.diff(curve, axis=0), axis=1).cumsum())
    steps = np.arange(0, walked[-1], _STONE_GAP)
    return list(zip(*(np.interp(steps, walked, axis).tolist() for axis in curve.T), strict=True))


def _emblem(mission: Mission) -> tuple[str, float]:
    """Return the name of the drawing on a mission's token, and its angle in radians."""
    level = mission.level
    if mission.opponent:
        return portrait(mission.opponent.kit, theme.THEIRS), PORTRAIT_HEADING
    if not isinstance(level, ArenaLevel):
        return portrait(
            "bat" if level.scenario == "fight" else "fists", theme.THEIRS
        ), PORTRAIT_HEADING
    if level.armed or not level.flag:
        return portrait(level.enemy[0].kind.value, theme.THEIRS), PORTRAIT_HEADING
    return "yard/flag", 0.0
