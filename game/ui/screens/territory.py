"""Commanding three platoons in a territory battle."""

from functools import partial

import numpy as np
from pygame import FRect

from game.modes.debrief import BattleTally
from game.modes.territory import PLATOONS, Territory
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.pace import SPEEDS, Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen, over
from game.ui.theme import SIDE_COLOURS
from game.ui.views import viewport
from game.ui.views.arena import ArenaView
from game.ui.views.chart import clock_time
from game.ui.views.hud import Banner, overhead, scoreboard
from game.ui.views.props import point_name
from game.ui.views.result import battle_summary, result_card
from game.ui.views.viewport import MapView
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button, option
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Overlay, Pinned, Stretch
from game.ui.widgets.text import aside, heading
from game.ui.widgets.time_controls import time_controls
from game.worlds.measures import POINT_RADIUS
from game.worlds.world import EventReader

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
        self._view = view = ArenaView(battle.world, stack.motion_policy(self.pace, fighting=True))
        view.flags_shown = view.viewport.framing = False  # orders need a map that holds still
        self._map = MapView(view.viewport, self._paint_arena, self._send)
        self._events = EventReader(battle.world.events)
        self._chronicle = BattleTally(
            [each.kit for each in battle.world.loadouts], battle.world.split
        )

    def update(self, seconds: float) -> None:
        if not self.battle.over:
            holders = list(self.battle.holders)
            self.pace.run(seconds, self._tick)
            if holders != self.battle.holders:
                self._stack.sounds.play("saved")
        self._view.update(seconds)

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

    def build(self, canvas: Canvas) -> LayoutPart:
        battle = self.battle

        def left() -> str:
            return clock_time(battle.time_limit - battle.world.tick)

        board = scoreboard(self._names, lambda: battle.score, [battle.target] * 2, left)
        platoons = (
            option(
                str(n + 1),
                n,
                lambda: self.platoon,
                self._choose,
                size="small",
                name=f"Platoon {n + 1}",
            )
            for n in range(PLATOONS)
        )
        points = (
            Button(
                point_name(n), partial(self._send, at), size="small", name=f"Point {point_name(n)}"
            )
            for n, at in enumerate(battle.points[:_LETTERED].tolist())
        )
        orders = (
            heading("Send platoon"),
            *platoons,
            heading("to"),
            *points,
            aside("or click the ground"),
        )
        tools = self.toolbar(
            time_controls(self.pace, self._tick, SPEEDS[:2], keyed=False), LayoutPart(), *orders
        )
        card = self._card() if battle.over else None
        middle = Stretch(Overlay(self._view.viewport, overhead(Banner(self._prompt)), card))
        return over(self._map, overhead(board), middle, Pinned("midbottom", tools))

    def _prompt(self) -> str:
        if self.battle.over or not self.pace.paused:
            return ""
        opening = f"First to {self.battle.target} wins. Give your orders, then press Space."
        return "Paused" if self.battle.world.tick else opening

    def _card(self) -> LayoutPart:
        result, score = self.battle.result(), self.battle.score
        title = why = "A tie"
        if (winner := result.winner) is not None:
            title = f"{self._names[winner]} won"
            why = (
                f"Added up over the points: {score[winner]} s held, against {score[1 - winner]} s."
            )
        debrief = self._chronicle.debrief(result, self._names, own=0)._replace(why=why)
        buttons = [Button("Rematch", self._rematch, primary=True), Button("Done", self.leave)]
        return result_card(title, winner, battle_summary(result, debrief), buttons)

    def _tick(self) -> None:
        if not self.battle.over:
            self.battle.tick()
            self._chronicle.add(self._events.read().tolist())
            if self.battle.over:
                self._stack.sounds.play("victory" if self.battle.result().winner == 0 else "defeat")
                self.rebuild()
                self.focus = self.first_choice()

    def _choose(self, platoon: int) -> None:
        self.platoon = platoon

    def _send(self, at: tuple[float, float]) -> None:
        self.battle.send(self.platoon, at)
        self._view.effects.ring(at, theme.WHITE, 40)

    def _paint_arena(self, canvas: Canvas, rect: FRect) -> None:
        battle, view = self.battle, self._view
        view.draw(canvas, rect, battle.over)
        camera, units = view.viewport.camera, battle.world.units
        radius = POINT_RADIUS * camera.zoom
        for point, holder, lean in zip(battle.points, battle.holders, battle.leanings, strict=True):
            x, y = camera.to_screen(*point)
            if holder is not None:
                canvas.disc((x, y), radius, theme.ARMOUR[holder], weight=5)
                canvas.pill(("Yours", "Theirs")[holder], (x, y + radius), SIDE_COLOURS[holder])
            if 0 < abs(lean) < 1:
                bar = FRect(x - 28, y - radius - 4, 56, 8)
                canvas.meter(bar, abs(lean), SIDE_COLOURS[lean < 0], theme.INK)
        for index in np.flatnonzero(
            (battle.platoons == self.platoon) & (units["health"] > 0)
        ).tolist():
            canvas.disc(view.place_of(index), 18 * view.robot_zoom, theme.YELLOW, weight=2)
        for platoon in range(PLATOONS):
            x, y = camera.to_screen(*battle.world.flags[platoon].item())
            x, chosen = x + 22 * (platoon - 1), platoon == self.platoon  # apart, if on one point
            art.draw(canvas, "yard/flag", (x, y), 1.0, paint=theme.YELLOW if chosen else theme.OURS)
            canvas.pill(str(platoon + 1), (x, y + 14), theme.YELLOW if chosen else theme.BLUE)
