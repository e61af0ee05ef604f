"""The screen for watching a battle or a replay.

A live battle is recorded as it goes, so it can be wound back like a replay.
"""

import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from pygame import FRect

from game.modes.debrief import BattleTally
from game.modes.match import BattleResult
from game.modes.playback import Playback
from game.modes.recording import Recorder, Recording
from game.play.moments import turning_point
from game.storage import replays
from game.storage.files import saved_at
from game.training.coach import battle_advice
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import ClearOf, Screen, fight_layout
from game.ui.screens.dialogs import errors_in_dialog, pick
from game.ui.screens.pickers import date_text
from game.ui.views import viewport
from game.ui.views.arena import ArenaView
from game.ui.views.chart import clock_time
from game.ui.views.hud import CLOSING, overhead, scoreboard
from game.ui.views.result import battle_summary, result_card, result_sound
from game.ui.views.territory import draw_fire_team_flag, draw_points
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
_DRILL_TIP = (
    "Train on this moment: everyone starts where they stand now (D). Drag Time to choose one. "
    "At the end, it is the moment before the battle turned."
)


class BattleScreen(Screen):
    """A screen that plays a replay's `Recording`, or a live battle through its `Recorder`.

    `rematch` starts a new battle. Without it, the Again button rewinds this one. If `neutral` is
    false, the player is the first side, and any result but its win is a defeat. The "Drill this"
    button calls `drill` with a moment of the battle and the side that is to practise that moment.
    `trained_on` has the drill that each side last trained on, where that is known, for advice.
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
        self._followed = 0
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
        if self.at_end != self._built_at_end:
            self.rebuild()
            if self.at_end and (result := self.recording.result):
                self.focus = self.first_choice()
                self._stack.sounds.play(result_sound(result.winner, self._neutral))

    def shortcuts(self) -> Shortcuts:
        own = {"f": self._map.viewport.toggle_following, "r": self._again, "escape": self.leave}
        own |= {"d": self._drill_this}
        return time_keys(self.pace, self._tick) | self._map.viewport.shortcuts() | own

    def build(self, canvas: Canvas) -> LayoutPart:
        self._built_at_end, playback, result = self.at_end, self.playback, self.recording.result
        length = result.ticks if result else self._live.match.time_limit if self._live else 1
        scale = SliderScale(0, max(length, 1), _SEEK_STEP, clock_time)
        seek = Slider("Time", lambda: playback.tick, self._seek, scale)
        sizes = playback.split, len(playback.units) - playback.split
        names = self.recording.names
        board = scoreboard(
            names,
            lambda: playback.points.score if playback.points else playback.survivors,
            [playback.points.target] * 2 if playback.points else sizes,
            lambda: clock_time(playback.tick),
        )
        card = self._card(result) if result and self.at_end else None
        again = Button("Again", self._again, tip="Start again (R)", icon="undo", size="small")
        drill = self._drill and Button("Drill this", self._drill_this, tip=_DRILL_TIP, size="small")
        tools = self.toolbar(
            time_controls(self.pace, self._tick), FixedWidth(220, seek), again, drill
        )
        action = ClearOf(self._view.viewport, card)
        return fight_layout(self._map, action, overhead(board), tools, self._prompt)

    def help(self) -> Help:
        keys = TIME_KEYS | {"R": "Again"}
        keys |= {"D": "Drill this: practise this moment"} if self._drill else {}
        keys |= {"F, or a click": "Follow a soldier", **viewport.KEYS}
        seed = self.recording.seed
        about = f"Drag Time to go back.{'' if seed is None else f' The seed is {seed}.'}"
        return Help(f"Two teams fight, and nobody learns. {about}", keys)

    def _prompt(self) -> str:
        return CLOSING * (self._view.closing and not self.at_end)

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
        if points := self.playback.points:
            camera = self._view.viewport.camera
            draw_points(canvas, camera, points, ("Blue", "Orange"))
            for (side, fire_team), at in self.playback.fire_team_flags().items():
                x, y = camera.to_screen(*at)
                draw_fire_team_flag(canvas, (x, y - 36 * side), fire_team, theme.ARMOUR[side])

    def _follow_nearest(self, at: Point) -> None:
        units = self.playback.units
        distances = np.hypot(units["x"] - at[0], units["y"] - at[1]) + 1e6 * (units["health"] <= 0)
        self._followed = int(distances.argmin())
        if not self._map.viewport.following:
            self._map.viewport.toggle_following()

    def _tick(self) -> None:
        recording, following = self.recording, self.playback.tick + 1
        if self._live and recording.result is None and following == len(recording.frames):
            self._live.tick()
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
            self._stack.toast("A replay, or a battle that settles a round, cannot be drilled.")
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
