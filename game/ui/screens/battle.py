"""Watching a battle or a replay. A battle is recorded as it goes, so both can be wound back."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from game.modes.playback import Playback
from game.modes.recording import Recorder, Recording
from game.storage import replays
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace, time_controls, time_keys
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen, side_panel, status_bar
from game.ui.screens.dialogs import pick, telling
from game.ui.views import viewport
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.ui.views.chart import clock_time
from game.ui.views.hud import tally, verdict
from game.ui.views.viewport import MapView
from game.ui.widgets.base import Callback, Cutter, Widget, columns
from game.ui.widgets.controls import Button, heading
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.listing import Item
from game.ui.widgets.slider import Scale, Slider
from game.worlds.geometry import Point

_SEEK_STEP = 15  # ticks


class BattleScreen(Screen):
    """Shows a replay's `Recording`, or a live battle's `Recorder`, which may have a `rematch`."""

    def __init__(
        self, stack: ScreenStack, source: Recording | Recorder, rematch: Callback | None = None
    ) -> None:
        super().__init__(stack)
        self._live = source if isinstance(source, Recorder) else None
        self.recording = recording = source.recording if isinstance(source, Recorder) else source
        self.playback = Playback(recording)
        self.pace = Pace()
        self._rematch = rematch
        self._view = ArenaView(self.playback)
        self._map = MapView(recording.level.size, self._paint_arena, self._follow_nearest)
        self._followed = 0
        self._saved = self._live is None
        self._built_at_end = False

    @property
    def at_end(self) -> bool:
        """Whether the last tick of a finished battle is on show."""
        result = self.recording.result
        return result is not None and self.playback.tick == result.ticks

    def update(self, seconds: float) -> None:
        self.pace.run(seconds, self._tick)
        self._view.update(seconds, self._stack.sounds if self.pace.audible else None)
        unit, view = self.playback.units[self._followed], self._map.viewport
        if view.following and unit.health <= 0:
            self._follow_nearest((unit.x, unit.y))
        view.follow((unit.x, unit.y), seconds)
        if self.at_end != self._built_at_end:
            self.rebuild()

    def shortcuts(self) -> Shortcuts:
        own = {"f": self._map.viewport.toggle_following, "r": self._again, "escape": self.leave}
        return time_keys(self.pace, self._step) | self._map.viewport.shortcuts() | own

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        self._built_at_end, page, result = self.at_end, Cutter(canvas.rect), self.recording.result
        status = page.bottom(28, 1)
        column = yield from side_panel(page)
        middle = Cutter(page.rest, 8)
        strip = Cutter(middle.bottom(34, 8))
        self._map.rect = middle.rest
        yield self._map
        yield from time_controls(strip, self.pace, self._step)
        strip.left(12)
        length = result.ticks if result else self._live.battle.time_limit if self._live else 1
        scale = Scale(0, max(length, 1), _SEEK_STEP, clock_time)
        yield Slider(strip.rest, "Time", lambda: self.playback.tick, self._seek, scale)
        names = self.recording.names
        yield heading(column.top(18, 8), self.recording.level.name)
        sizes = self.playback.split, len(self.playback.units) - self.playback.split
        yield tally(column.top(84, 8), names, lambda: self.playback.survivors, sizes)
        (save, leave), again = columns(column.bottom(32, 8), 2, 8), column.bottom(32, 8)
        if result and self.at_end:
            loser = 0 if result.winner is None else 1 - result.winner
            yield from verdict(column.rest, result, names, loser, self.playback.rules.tactical)
        title = "Rematch (R)" if self._rematch else "Watch again (R)"
        yield Button(again, title, self._again, primary=self.at_end)
        yield Button(save, "Save replay", self._save, enabled=self._can_save)
        yield Button(leave, "Back", self.leave)
        keys = "Space pauses  ·  1 to 4 set the speed  ·  the wheel zooms  ·  a click follows"
        yield from status_bar(self._stack, status, keys)

    def help(self) -> Help:
        keys = {"Space, .": "Pause; advance one tick", "1 2 3 4": "Speed", "R": "Again"}
        keys |= {"F, or a click": "Follow a soldier", **viewport.KEYS}
        return Help("Two teams, one life each, and no learning. Drag Time to go back.", keys)

    def _paint_arena(self, canvas: Canvas, camera: Camera) -> None:
        blend = 1.0 if self.at_end else self.pace.blend
        self._view.draw(canvas, camera, blend, [theme.BLUE] * self.playback.split, self.at_end)

    def _follow_nearest(self, at: Point) -> None:
        units = self.playback.units
        away = np.hypot(units["x"] - at[0], units["y"] - at[1]) + 1e6 * (units["health"] <= 0)
        self._followed = int(away.argmin())
        if not self._map.viewport.following:
            self._map.viewport.toggle_following()

    def _tick(self) -> None:
        recording, following = self.recording, self.playback.tick + 1
        if self._live and recording.result is None and following == len(recording.frames):
            self._live.tick()
        if not self.at_end:
            self.playback.seek(following)

    def _step(self) -> None:
        self.pace.paused = True
        self._tick()

    def _seek(self, tick: float) -> None:
        self.playback.seek(int(tick))

    def _again(self) -> None:
        if self._rematch:
            self._rematch()
        else:
            self.playback.seek(0)
            self.pace.paused = False

    def _can_save(self) -> bool:
        return self.recording.result is not None and not self._saved

    def _save(self) -> None:
        with telling(self._stack, "The replay was not saved"):
            replays.save_replay(self.recording, replays.new_replay_path(self.recording))
            self._saved = True
            self._stack.toast("Saved. It is under Replays on the menu.")


def open_replay(stack: ScreenStack, path: Path) -> None:
    """Play a replay file, or say why not."""
    with telling(stack, "That replay cannot be opened"):
        stack.show(BattleScreen(stack, replays.load_replay(path)))


def pick_replay(stack: ScreenStack) -> None:
    """Offer the saved replays."""
    items = [
        Item(path.stem, str(path.parent), partial(open_replay, stack, path))
        for path in replays.saved_replays()
    ]
    empty = "None yet. Press Save replay after a battle, or drop a replay file on the menu."
    pick(stack, "Watch a replay", items, empty)
