"""Commanding three platoons in a territory battle."""

from collections.abc import Iterator
from functools import partial

from pygame import FRect

from game.modes.territory import PLATOONS, Territory
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import SPEEDS, Pace, time_controls
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen, side_panel, status_bar
from game.ui.theme import SIDE_COLOURS
from game.ui.views import viewport
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.ui.views.chart import clock_time
from game.ui.views.ground import point_name
from game.ui.views.hud import draw_banner, draw_meter, tally, verdict
from game.ui.views.sprites import sprite
from game.ui.views.viewport import MapView
from game.ui.widgets.base import Callback, Cutter, Widget, columns
from game.ui.widgets.controls import Button, heading, option
from game.ui.widgets.layer import Help, Shortcuts
from game.worlds.measures import POINT_RADIUS

_COLOURS = (theme.BLUE, theme.GREEN, theme.YOUNG)
_LETTERED = 6  # points that have a key and a button
_ABOUT = (
    "Each platoon senses only its own flag, so move the flags to move them. Outnumber the enemy on "
    "a point to take it; it then earns you one a second. The fallen come back after five seconds. "
    "The Hold drill teaches a squad what this needs."
)


class TerritoryScreen(Screen):
    """The player moves the first side's flags. It starts paused, for the first orders."""

    def __init__(
        self, stack: ScreenStack, battle: Territory, names: tuple[str, str], rematch: Callback
    ) -> None:
        super().__init__(stack)
        self.battle, self.platoon, self.pace = battle, 0, Pace()
        self.pace.paused, battle.scripted = True, [1]
        self._names, self._rematch = names, rematch
        self._view = ArenaView(battle.world)
        self._view.flags_shown = False
        self._map = MapView(battle.world.level.size, self._paint_arena, self._send)
        platoons = battle.platoons[: battle.world.split]
        self._colours = [_COLOURS[platoon] for platoon in platoons]

    def update(self, seconds: float) -> None:
        if not self.battle.over:
            holders = list(self.battle.holders)
            self.pace.run(seconds, self._tick)
            if holders != self.battle.holders:
                self._stack.sounds.play("saved")
        self._view.update(seconds, self._stack.sounds if self.pace.audible else None)

    def shortcuts(self) -> Shortcuts:
        points = enumerate(self.battle.points[:_LETTERED].tolist())
        return {
            **self._map.viewport.shortcuts(),
            **{str(n + 1): partial(self._choose, n) for n in range(PLATOONS)},
            **{point_name(n).lower(): partial(self._send, at) for n, at in points},
            "space": self.pace.toggle_pause,
            "escape": self.leave,
        }

    def help(self) -> Help:
        keys = {"1 2 3": "Choose a platoon", "Click": "Put its flag there"}
        keys |= {"A, B, C…": "Send it to that point", "Space": "Pause; orders still work"}
        return Help(_ABOUT, keys | viewport.KEYS)

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page, battle = Cutter(canvas.rect), self.battle
        status = page.bottom(28, 1)
        column = yield from side_panel(page)
        middle = Cutter(page.rest, 8)
        strip = Cutter(middle.bottom(30, 8))
        self._map.rect = middle.rest
        yield self._map
        yield from time_controls(strip, self.pace, self._tick, SPEEDS[:2], keyed=False)
        yield heading(column.top(18, 8), self._title)
        yield tally(column.top(84, 8), self._names, lambda: battle.score, [battle.target] * 2)
        again, leave = columns(column.bottom(32, 8), 2, 8)
        if battle.over:
            yield from verdict(column.rest, battle.result(), self._names)
        else:
            yield from self._orders(column)
        yield Button(again, "Rematch", self._rematch, primary=battle.over)
        yield Button(leave, "Back", self.leave)
        hints = "1 2 3 choose a platoon  ·  click, or a point's letter, sends it  ·  Space pauses"
        yield from status_bar(self._stack, status, hints)

    def _orders(self, column: Cutter) -> Iterator[Widget]:
        yield heading(column.top(18, 6), "Platoon")
        for n, cell in enumerate(columns(column.top(40, 14), PLATOONS, 6)):
            name = f"Platoon {n + 1}"
            yield option(cell, str(n + 1), n, lambda: self.platoon, self._choose, name=name)
        yield heading(column.top(18, 6), "Send it to")
        points = self.battle.points[:_LETTERED].tolist()
        for n, cell in enumerate(columns(column.top(40), len(points), 6)):
            send = partial(self._send, points[n])
            yield Button(cell, point_name(n), send, name=f"Point {point_name(n)}")

    def _tick(self) -> None:
        if not self.battle.over:
            self.battle.tick()
            if self.battle.over:
                self._stack.sounds.play("bell")
                self.rebuild()

    def _choose(self, platoon: int) -> None:
        self.platoon = platoon

    def _send(self, at: tuple[float, float]) -> None:
        self.battle.send(self.platoon, at)
        self._view.effects.ring(at, _COLOURS[self.platoon], 40)

    def _title(self) -> str:
        arena = self.battle.world
        return f"{arena.level.name}  ·  {clock_time(self.battle.time_limit - arena.tick)} left"

    def _paint_arena(self, canvas: Canvas, camera: Camera) -> None:
        battle = self.battle
        self._view.draw(canvas, camera, 1.0 if battle.over else self.pace.blend, self._colours)
        points = zip(battle.points, battle.holders, battle.leanings, strict=True)
        radius = POINT_RADIUS * camera.zoom
        with canvas.clipped(camera.rect):
            for point, holder, lean in points:
                x, y = camera.to_screen(*point)
                bar = FRect(x - 24, y + radius + 6, 48, 5)
                draw_meter(canvas, bar, abs(lean), SIDE_COLOURS[lean < 0])
                if holder is not None:
                    canvas.disc((x, y), radius, SIDE_COLOURS[holder], weight=3)
                    word, ink = ("Yours", "Theirs")[holder], SIDE_COLOURS[holder]
                    canvas.text(word, (x, y + radius + 22), theme.SMALL, ink, anchor="center")
            for platoon, colour in enumerate(_COLOURS):
                x, y = camera.to_screen(*battle.world.flags[platoon].item())
                x += 14 * (platoon - 1)  # apart, when they share a point
                sprite(canvas, "flag", colour, (x, y - 10), 14 if platoon == self.platoon else 10)
                canvas.tag(str(platoon + 1), (x - 5, y + 16), theme.BODY, colour)
        if self.pace.paused and not battle.over:
            text = "Paused" if battle.world.tick else "Give your orders, then press Space"
            draw_banner(canvas, (camera.rect.centerx, camera.rect.top + 12), text)
