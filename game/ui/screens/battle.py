"""The screen for commanding or watching a battle, or a replay.

A live battle is recorded as it goes, so it can be wound back like a replay. That changes only what
is shown: an order always takes effect in the present.
"""

import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pygame
from msgspec.structs import replace
from pygame import FRect

from game.modes.debrief import BattleTally
from game.modes.match import BattleResult
from game.modes.playback import Playback
from game.modes.recording import Recorder, Recording
from game.play.commanding import command_post
from game.play.moments import turning_point
from game.storage import replays
from game.storage.files import saved_at
from game.training.coach import battle_advice
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import ClearOf, fight_layout
from game.ui.screens.dialogs import errors_in_dialog, pick
from game.ui.screens.order_controls import (
    ORDER_KEYS,
    OrderingScreen,
    OrderMap,
    acknowledge,
    order_bar,
)
from game.ui.screens.pickers import date_text
from game.ui.views import viewport
from game.ui.views.arena import ArenaView
from game.ui.views.chart import clock_time
from game.ui.views.hud import CLOSING, overhead, scoreboard
from game.ui.views.orders import draw_fire_teams
from game.ui.views.result import battle_summary, result_card, result_sound
from game.ui.views.territory import draw_points
from game.ui.views.viewport import PannableView
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import FixedWidth
from game.ui.widgets.listing import ListItem
from game.ui.widgets.slider import Slider, SliderScale
from game.ui.widgets.text import note
from game.ui.widgets.time_controls import TIME_KEYS, time_controls, time_keys
from game.worlds.geometry import Point
from game.worlds.levels import Level

_SEEK_STEP = 15  # ticks
_COMMANDING = (
    "The brains do the fighting, and you decide where. Choose a fire team and an order, and then "
    "click a place or drag a route. A fire team takes one order every four seconds."
)
_TERRITORY = "Outnumber the enemy on a point to take it. It then earns you one a second. "
_DRILL_TIP = (
    "Train on this moment: everyone starts where they stand now (D). Drag Time to choose one. "
    "At the end, it is the moment before the battle turned."
)


class BattleScreen(OrderingScreen):
    """A screen that plays a replay's `Recording`, or a live battle through its `Recorder`.

    `rematch` starts a new battle. Without it, the Again button rewinds this one. If `neutral` is
    false, the player is the first side, and any result but its win is a defeat. The "Drill this"
    button calls `drill` with a moment of the battle and the side that is to practise that moment.
    `trained_on` has the drill that each side last trained on, where that is known, for advice.
    If the player commands a side of a live battle, the screen has their controls too.
    """

    def __init__(
        self,
        stack: ScreenStack,
        source: Recording | Recorder,
        rematch: Callback | None = None,
        neutral: bool = True,
        drill: Callable[[Playback, int], object] | None = None,
        trained_on: tuple[Level | None, Level | None] = (None, None),
    ) -> None:
        super().__init__(stack)
        self._neutral, self._drill, self._trained_on = neutral, drill, trained_on
        self._live = source if isinstance(source, Recorder) else None
        self.recording = recording = source.recording if isinstance(source, Recorder) else source
        self.playback = Playback(recording)
        self.pace = Pace()
        self._rematch = rematch
        self._view = ArenaView(self.playback, stack.motion_policy(self.pace, fighting=True))
        self._map = PannableView(self._view.viewport, self._paint_arena, self._follow_nearest)
        self.post = command_post(self._live.match) if self._live else None
        if self.post:
            self._view.viewport.framing = False  # the map must hold still for clicks
            self.order_map = OrderMap(
                self._view.viewport, self._paint_arena, self.post, self._order
            )
        self._followed, self._holders = 0, list[int | None]()
        from_a_file = neutral and self._live is None
        self._saver = ReplaySaver(stack, recording, saved=from_a_file)
        self._built_at_end = False

    @property
    def at_end(self) -> bool:
        """Whether the last tick of a finished battle is on show."""
        result = self.recording.result
        return result is not None and self.playback.tick == result.ticks

    def update(self, seconds: float) -> None:
        self.pace.run(seconds, self._tick)
        self._view.update(seconds)
        unit, view = self.playback.units[self._followed], self._map.viewport
        if view.following and unit.health <= 0:
            self._follow_nearest((unit.x, unit.y))
        view.follow((unit.x, unit.y), seconds)
        holders, self._holders = (
            self._holders,
            [*points.holders] if (points := self.playback.points) else [],
        )
        if holders and holders != self._holders:
            self._stack.sounds.play("saved")
        if self.at_end != self._built_at_end:
            self.rebuild()
            if self.at_end and (result := self.recording.result):
                self.focus = self.first_choice()
                self._stack.sounds.play(result_sound(result.winner, self._neutral))

    def shortcuts(self) -> Shortcuts:
        own: Shortcuts = {
            "f": self._map.viewport.toggle_following,
            "r": self._again,
            "d": self._drill_this,
        }
        own |= {"s": self.pace.choose_next} | self._map.viewport.shortcuts()
        clock = time_keys(self.pace, self._tick)
        if self.order_map:  # the digits then choose fire teams
            clock = {key: action for key, action in clock.items() if not key.isdigit()}
        return clock | own | super().shortcuts()

    def handle(self, event: pygame.Event) -> None:
        start_button = getattr(event, "control", None) == "" and event.key == pygame.K_ESCAPE
        if not start_button or self.at_end:
            super().handle(event)
        elif event.type == pygame.KEYDOWN:
            self.pace.toggle_pause()

    def build(self, canvas: Canvas) -> LayoutPart:
        self._built_at_end, playback, result = self.at_end, self.playback, self.recording.result
        length = result.ticks if result else self._live.match.time_limit if self._live else 1
        scale = SliderScale(0, max(length, 1), _SEEK_STEP, clock_time)
        seek = Slider("Time", lambda: playback.tick, self._seek, scale)
        sizes = playback.split, len(playback.units) - playback.split
        names, post = self.recording.names, self.post if self.order_map else None
        board = scoreboard(
            names,
            lambda: playback.points.score if playback.points else playback.survivors,
            [playback.points.target] * 2 if playback.points else sizes,
            lambda: clock_time(playback.tick),
        )
        card = self._card(result) if result and self.at_end else None
        again = Button("Again", self._again, tip="Start again (R)", icon="undo", size="small")
        drill = self._drill and Button("Drill this", self._drill_this, tip=_DRILL_TIP, size="small")
        clock = time_controls(self.pace, self._tick, next_speed_key="S" if post else "")
        tools = self.toolbar(clock, FixedWidth(220, seek), again, drill)
        orders = order_bar(post, self._order) if post else None
        arena = self.order_map or self._map
        action = ClearOf(self._view.viewport, card)
        return fight_layout(arena, action, overhead(board), tools, self._prompt, orders)

    def help(self) -> Help:
        seed, keys = self.recording.seed, {"R": "Again"}
        keys |= {"D": "Drill this: practise this moment"} if self._drill else {}
        about = f"Drag Time to look back.{'' if seed is None else f' The seed is {seed}.'}"
        if self.order_map:
            keys |= {"Space, S": "Pause, as Start does; next speed"} | viewport.ZOOM_KEYS
            return Help(
                f"{_COMMANDING} {_TERRITORY * bool(self.playback.points)}{about}", ORDER_KEYS | keys
            )
        keys |= {"F, or a click": "Follow a soldier", **viewport.KEYS}
        return Help(f"Two teams fight, and nobody learns. {about}", TIME_KEYS | keys)

    def _prompt(self) -> str:
        if self.order_map and self.post and self.pace.paused:
            if not self._in_the_present:
                return "This is the past. An order takes you back to the present."
            if not self.playback.tick:
                return "Choose a fire team, and click or drag to send it. Space starts the battle."
            return "Paused. You can still give orders. Space goes on."
        return CLOSING * (self._view.closing and not self.at_end)

    @property
    def _in_the_present(self) -> bool:
        return self.playback.tick == len(self.recording.frames) - 1

    def _order(self) -> None:
        """Acknowledge the order that the player has just given."""
        assert self.post is not None
        if not self._in_the_present:
            self.playback.seek(len(self.recording.frames))
        acknowledge(self._stack, self._view, self.post)

    def _card(self, result: BattleResult) -> LayoutPart:
        names, kits, winner = self.recording.names, self.recording.kits, result.winner
        if points := self.playback.points:
            result = replace(result, score=result.score or points.score)
        summary = battle_summary(result, BattleTally.of(self.recording).debrief(result, names))
        loser, split = 0 if winner is None else 1 - winner, self.recording.split
        usual = None
        if self.recording.level.rule_set.tactical:
            usual = statistics.mode(kits[:split]), statistics.mode(kits[split:])
        advice = battle_advice(result, loser, usual, self._trained_on[loser], names[1 - loser])
        lost, again = self._neutral or winner != 0, "Rematch" if self._rematch else "Watch again"
        buttons = [
            Button(f"{again} (R)", self._again, primary=self._neutral),
            *[Button("Drill this (D)", self._drill_this, tip=_DRILL_TIP, primary=not self._neutral)]
            * bool(lost and self._drill),
            self._saver.button(),
            Button("Done", self.leave, primary=not lost),
        ]
        title = "A tie" if winner is None else f"{names[winner]} won"
        if winner is not None and names[0] == names[1]:
            title += (" as blue", " as orange")[winner]
        parts = [
            *summary,
            note(f"For {names[loser][:30]}: {advice}") if lost and not points else None,
        ]
        return result_card(title, winner, parts, buttons, festive=self._neutral)

    def _paint_arena(self, canvas: Canvas, rect: FRect) -> None:
        self._view.draw(canvas, rect, self.at_end)
        post = self.post if self.order_map else None
        if points := self.playback.points:
            owners = ("Yours", "Theirs") if self.post else ("Blue", "Orange")
            draw_points(canvas, self._view.viewport.camera, points, owners)
        # A commander sees the enemy's orders only once the battle is over.
        shown = [each for each in self.playback.fire_teams() if not post or each.side == post.side]
        draw_fire_teams(canvas, self._view, [] if self.at_end else shown, post)

    def _follow_nearest(self, at: Point) -> None:
        units = self.playback.units
        distances = np.hypot(units["x"] - at[0], units["y"] - at[1]) + 1e6 * (units["health"] <= 0)
        self._followed = int(distances.argmin())
        if not self._map.viewport.following:
            self._map.viewport.toggle_following()

    def _tick(self) -> None:
        recording, following = self.recording, self.playback.tick + 1
        if self._live and recording.result is None and following == len(recording.frames):
            self._live.tick(self.post.due() if self.post else ())
            self.order_map = None if self._live.match.over else self.order_map
        if not self.at_end:
            self.playback.seek(following)

    def _seek(self, tick: float) -> None:
        self.playback.seek(int(tick))

    def _again(self) -> None:
        if self._rematch:
            self._rematch()
        else:
            self.playback.seek(0)
            self.pace.paused = False

    def _drill_this(self) -> None:
        """Pass a moment of the battle to the `drill` callback, for one side to practise.

        The side is the player's, or for a neutral player the side that lost or is losing.
        """
        if self._drill is None:
            self._stack.toast(
                "A replay, a territory battle and a battle that settles a round cannot be drilled."
            )
            return
        result, (first, second) = self.recording.result, self.playback.survivors
        behind = result.winner == 0 if result else second < first
        side = int(self._neutral and behind)
        if self.at_end or not (first and second):
            self.playback.seek(turning_point(self.recording, side))
        self._drill(self.playback, side)


class ReplaySaver:
    """The Save replay button of a finished battle, which saves the recording at most once."""

    def __init__(self, stack: ScreenStack, recording: Recording, saved: bool = False) -> None:
        self._stack, self._recording, self._saved = stack, recording, saved

    def button(self) -> Button:
        """Return the button for a result card."""
        return Button("Save replay", self._save, enabled=lambda: not self._saved)

    def _save(self) -> None:
        with errors_in_dialog(self._stack, "The replay was not saved"):
            replays.save_replay(self._recording, replays.new_replay_path(self._recording))
            self._saved = True
            self._stack.toast("Saved. It is under Replays on the menu.")


def open_replay(stack: ScreenStack, path: Path) -> None:
    """Play a replay file, or show why it cannot be opened."""
    with errors_in_dialog(stack, "That replay cannot be opened"):
        stack.show(BattleScreen(stack, replays.load_replay(path)))


def pick_replay(stack: ScreenStack) -> None:
    """Ask the player for a saved replay, and play it."""
    items = [
        ListItem(
            path.stem, f"Saved on {date_text(saved_at(path))}", partial(open_replay, stack, path)
        )
        for path in replays.saved_replays()
    ]
    empty = "None yet. Press Save replay after a battle, or drop a replay file on the menu."
    pick(stack, "Watch a replay", items, empty)
