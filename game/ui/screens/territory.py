"""The screen on which the player commands three fire teams in a territory battle."""

from functools import partial

import numpy as np
from pygame import FRect

from game.modes.commands import FIRE_TEAMS, Command, MoveFlag
from game.modes.debrief import BattleTally
from game.modes.recording import Recorder
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import SPEEDS, Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens.battle import ReplaySaver
from game.ui.screens.chrome import ClearOf, Screen, fight_layout
from game.ui.views import viewport
from game.ui.views.arena import ArenaView
from game.ui.views.chart import clock_time
from game.ui.views.hud import overhead, scoreboard
from game.ui.views.props import point_name
from game.ui.views.result import battle_summary, result_card, result_sound
from game.ui.views.territory import draw_fire_team_flag, draw_points
from game.ui.views.viewport import PannableView
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button, option
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.text import aside, heading
from game.ui.widgets.time_controls import time_controls
from game.worlds.geometry import Point

_LETTERED = 6  # the most capture points that get a letter key and a button
_ABOUT = (
    "Each fire team senses only its own flag, so move the flags to move them. Outnumber the enemy "
    "on a point to take it; it then earns you one a second. The fallen come back after five "
    "seconds. The Hold drill teaches a squad what this needs."
)


class TerritoryScreen(Screen):
    """A screen on which the player directs the first side's fire teams by moving their flags.

    It starts paused, so that the player can give the first orders.
    """

    def __init__(self, stack: ScreenStack, recorder: Recorder, rematch: Callback) -> None:
        super().__init__(stack)
        self._recorder, self.match, self._rematch = recorder, recorder.match, rematch
        assert self.match.territory is not None
        self.territory, self.fire_team, self.pace = self.match.territory, 0, Pace()
        self.pace.paused = True
        self._names = "You", self.match.spec.names[1]
        self.recording = recorder.recording
        self._saver = ReplaySaver(stack, self.recording)
        # The commands for the next tick, by fire team. The first are the computer's suggestions.
        self._pending = dict(enumerate(self.territory.computer_commands(side=0)))
        self._view = view = ArenaView(
            self.match.world, stack.motion_policy(self.pace, fighting=True)
        )
        view.flags_shown = view.viewport.framing = False  # the map must hold still for clicks
        self._map = PannableView(view.viewport, self._paint_arena, self.send)

    def update(self, seconds: float) -> None:
        if not self.match.over:
            holders = list(self.territory.holders)
            self.pace.run(seconds, self._tick)
            if holders != self.territory.holders:
                self._stack.sounds.play("saved")
        self._view.update(seconds)

    def flag_of(self, fire_team: int) -> Point:
        """Return where a fire team's flag is, counting a command that waits for the next tick."""
        if command := self._pending.get(fire_team):
            return command.order.to
        x, y = self.match.world.flags[fire_team].item()
        return x, y

    def shortcuts(self) -> Shortcuts:
        points = enumerate(self.territory.points[:_LETTERED].tolist())
        return {
            **self._map.viewport.shortcuts(),
            **{str(n + 1): partial(self._choose, n) for n in range(FIRE_TEAMS)},
            **{point_name(n).lower(): partial(self.send, at) for n, at in points},
            "space": self.pace.toggle_pause,
            "escape": self.leave,
        }

    def help(self) -> Help:
        keys = {"1 2 3": "Choose a fire team", "Click": "Put its flag there"}
        keys |= {"A, B, C…": "Send it to that point", "Space": "Pause; orders still work"}
        return Help(_ABOUT, keys | viewport.KEYS)

    def build(self, canvas: Canvas) -> LayoutPart:
        match, territory = self.match, self.territory

        def left() -> str:
            return clock_time(match.time_limit - match.world.tick)

        board = scoreboard(self._names, lambda: territory.score, [territory.target] * 2, left)
        fire_teams = (
            option(
                str(n + 1),
                n,
                lambda: self.fire_team,
                self._choose,
                size="small",
                name=f"Fire team {n + 1}",
            )
            for n in range(FIRE_TEAMS)
        )
        points = (
            Button(
                point_name(n), partial(self.send, at), size="small", name=f"Point {point_name(n)}"
            )
            for n, at in enumerate(territory.points[:_LETTERED].tolist())
        )
        orders = (
            heading("Send fire team"),
            *fire_teams,
            heading("to"),
            *points,
            aside("or click the ground"),
        )
        tools = self.toolbar(
            time_controls(self.pace, self._tick, SPEEDS[:2], keyed=False), LayoutPart(), *orders
        )
        action = ClearOf(self._view.viewport, self._card() if match.over else None)
        return fight_layout(self._map, action, overhead(board), tools, self._prompt)

    def _prompt(self) -> str:
        if self.match.over or not self.pace.paused:
            return ""
        opening = f"First to {self.territory.target} wins. Give your orders, then press Space."
        return "Paused" if self.match.world.tick else opening

    def _card(self) -> LayoutPart:
        result = self.match.result()
        title = "A tie" if (winner := result.winner) is None else f"{self._names[winner]} won"
        debrief = BattleTally.of(self.recording).debrief(result, self._names, own=0)
        buttons = [
            Button("Rematch", self._rematch, primary=True),
            self._saver.button(),
            Button("Done", self.leave),
        ]
        return result_card(title, winner, battle_summary(result, debrief), buttons)

    def _tick(self) -> None:
        if not self.match.over:
            self._recorder.tick(list(self._pending.values()))
            self._pending.clear()
            if self.match.over:
                self._stack.sounds.play(result_sound(self.match.result().winner))
                self.rebuild()
                self.focus = self.first_choice()

    def _choose(self, fire_team: int) -> None:
        self.fire_team = fire_team

    def send(self, at: Point) -> None:
        """Order the chosen fire team to a place, from the next tick on."""
        x, y = np.clip(at, 0, self.match.world.level.size).tolist()
        command = Command(self.match.world.tick, 0, self.fire_team, MoveFlag((x, y)))
        self._pending[self.fire_team] = command
        self._view.effects.ring(at, theme.WHITE, 40)

    def _paint_arena(self, canvas: Canvas, rect: FRect) -> None:
        match, territory, view = self.match, self.territory, self._view
        view.draw(canvas, rect, match.over)
        camera, units = view.viewport.camera, match.world.units
        draw_points(canvas, camera, territory, ("Yours", "Theirs"))
        for index in np.flatnonzero(
            (territory.fire_teams == self.fire_team) & (units["health"] > 0)
        ).tolist():
            canvas.disc(view.place_of(index), 18 * view.robot_zoom, theme.YELLOW, weight=2)
        for fire_team in range(FIRE_TEAMS):
            paint = theme.YELLOW if fire_team == self.fire_team else theme.OURS
            draw_fire_team_flag(
                canvas, camera.to_screen(*self.flag_of(fire_team)), fire_team, paint
            )
