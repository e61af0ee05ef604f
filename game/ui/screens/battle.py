"""The screen for commanding or watching a battle, or a replay.

A live battle is recorded as it goes, so it can be wound back like a replay. That changes only what
is shown: an order always takes effect in the present.
"""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

import numpy as np
import pygame
from msgspec.structs import replace
from pygame import FRect

from game.modes.debrief import BattleTally
from game.modes.match import BattleResult, Match
from game.modes.playback import Playback
from game.modes.recording import Recorder, Recording
from game.play.boss_series import BossSeries
from game.play.commanding import command_post
from game.play.moments import turning_point
from game.storage import replays
from game.training.lessons import BattleLesson
from game.training.review import Finding, Review
from game.ui.canvas import Canvas
from game.ui.pace import SLOW, Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens.battle_inspector import BattleInspector
from game.ui.screens.chrome import ClearOf, fight_layout
from game.ui.screens.dialogs import errors_in_dialog
from game.ui.screens.order_controls import (
    ORDER_KEYS,
    OrderingScreen,
    OrderMap,
    acknowledge,
    order_bar,
)
from game.ui.screens.review import review_panel
from game.ui.views import viewport
from game.ui.views.arena import ArenaView
from game.ui.views.battle import draw_battle, playback_scoreboard
from game.ui.views.hud import CLOSING, overhead
from game.ui.views.result import battle_summary, result_card, result_sound
from game.ui.views.time_bar import TimeBar
from game.ui.views.viewport import PannableView
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import FixedWidth
from game.ui.widgets.text import Paragraph, heading
from game.ui.widgets.time_controls import TIME_KEYS, time_controls, time_keys
from game.worlds.geometry import Point
from game.worlds.world import TICKS_PER_SECOND

_CLIP = 4 * TICKS_PER_SECOND
_GRAB = 40.0  # how near a click must be to a soldier, in world units
_TALL_WINDOW = 720  # in a lower window, a review takes the best soldier's place on the card
_COMMANDING = (
    "The brains do the fighting, and you decide where. Choose a fire team and an order, and then "
    "click a place or drag a route. A fire team takes one order every four seconds."
)
_TERRITORY = "Outnumber the enemy on a point to take it. It then earns you one a second. "
_DRILL_TIP = (
    "Train on this moment: everyone starts where they stand now (D). Drag Time to choose one. "
    "At the end, it is the moment before the battle turned."
)


class Practice(NamedTuple):
    """The ways from a battle back to training. Each callback is also given the side that trains."""

    drill: Callable[[Playback, int], object] | None  # is given a moment of the battle
    learn: Callable[[BattleLesson, int], object]
    other_kits: Collection[str] | None = None  # that the review may try; None means all


class BattleScreen(OrderingScreen):
    """A screen that plays a replay's `Recording`, or a live battle through its `Recorder`.

    `rematch` starts a new battle. Without it, the Again button rewinds this one. If `neutral` is
    false, the player is the first side, and any result but its win is a defeat. With `practice`, a
    defeat is reviewed. If the player commands a side of a live battle, the screen has the controls.
    If the battle is one of a `series`, its result says how that stands.
    """

    def __init__(
        self,
        stack: ScreenStack,
        source: Recording | Recorder,
        rematch: Callback | None = None,
        neutral: bool = True,
        practice: Practice | None = None,
        series: BossSeries | None = None,
    ) -> None:
        super().__init__(stack)
        self._neutral, self._practice, self._series = neutral, practice, series
        self._drill = practice.drill if practice else None
        self.review: Review | None = None
        self.inspector: BattleInspector | None = None
        self._chosen: int | None = None  # the unit to follow, and to inspect if it has a brain
        self._seen = 0  # the furthest tick that has been on show
        self._clip_ends: int | None = None  # the tick at which the GIF being recorded stops
        self._live = source if isinstance(source, Recorder) else None
        self.recording = recording = source.recording if isinstance(source, Recorder) else source
        self.playback = Playback(recording)
        self.pace = Pace()
        self._rematch = rematch
        self._view = ArenaView(
            self.playback, stack.motion_policy(self.pace, fighting=True), recording.blue
        )
        self._map = PannableView(self._view.viewport, self._paint_arena, self._inspect_at)
        self.post = command_post(self._live.match) if self._live else None
        if self.post:
            self._view.viewport.framing = False  # the map must hold still for clicks
            self.order_map = OrderMap(
                self._view.viewport, self._paint_arena, self.post, self._order
            )
        self._holders: list[int | None] = []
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
        if self.inspector:
            self.inspector.update()
        if self._chosen is not None:
            unit = self.playback.units[self._chosen]
            self._view.viewport.follow((unit.x, unit.y), seconds)
        if points := self.playback.points:
            if self._holders and self._holders != points.holders:
                self._stack.sounds.play("saved")
            self._holders = list(points.holders)
        if self.at_end != self._built_at_end:
            self._turn_page()
        if self.review:
            suggested = self.first_choice()
            self.review.advance()
            if self.focus is suggested:  # so that Enter goes on pressing the yellow button
                self.focus = self.first_choice()

    def before_leaving(self, leave: Callback) -> None:
        self._end_clip()
        leave()

    def shortcuts(self) -> Shortcuts:
        own: Shortcuts = {"f": self._follow, "r": self._again, "d": self._drill_this}
        own |= {
            "s": self.pace.choose_next,
            "z": partial(self.pace.choose, SLOW),
            ",": self._step_back,
        }
        own |= {"i": self._inspect_next, "g": self._save_clip} | self._map.viewport.shortcuts()
        clock = time_keys(self.pace, self._tick)
        if self.order_map:  # the digits then choose fire teams
            clock = {key: action for key, action in clock.items() if not key.isdigit()}
        closing = {"escape": partial(self._inspect, None)} if self.inspector else {}
        return clock | own | super().shortcuts() | closing

    def handle(self, event: pygame.Event) -> None:
        start_button = getattr(event, "control", None) == "" and event.key == pygame.K_ESCAPE
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self._inspect_at(self._view.viewport.camera.to_world(*event.pos))
        elif not start_button or self.at_end:
            super().handle(event)
        elif event.type == pygame.KEYDOWN:
            self.pace.toggle_pause()

    def build(self, canvas: Canvas) -> LayoutPart:
        self._built_at_end, playback, result = self.at_end, self.playback, self.recording.result
        seek = TimeBar(playback, self._seek, lambda: self._seen)
        post = self.post if self.order_map else None
        card = self._card(result, canvas) if result and self.at_end else None
        if self.inspector:
            card = self.inspector.build(partial(self._inspect, None))
        again = Button("Again", self._again, tip="Start again (R)", icon="undo", size="small")
        clip = Button("GIF", self._save_clip, tip="Save the last four seconds (G)", size="small")
        drill = self._drill and Button("Drill this", self._drill_this, tip=_DRILL_TIP, size="small")
        clock = time_controls(self.pace, self._tick, next_speed_key="S" if post else "", slow=True)
        tools = self.toolbar(clock, FixedWidth(280, seek), again, clip, drill)
        orders = order_bar(post, self._order) if post else None
        arena = self.order_map or self._map
        action = ClearOf(self._view.viewport, card)
        return fight_layout(
            arena,
            action,
            overhead(playback_scoreboard(playback)),
            tools,
            self._prompt,
            orders,
        )

    def help(self) -> Help:
        seed, keys = self.recording.seed, {"R, G": "Again; save four seconds as a GIF"}
        keys |= {"Z, comma": "Slow motion; go back one tick"}
        keys |= {"I, right click": "Look inside a soldier; F follows it"}
        keys |= {"D": "Drill this: practise this moment"} if self._drill else {}
        about = f"Drag Time to look back.{'' if seed is None else f' The seed is {seed}.'}"
        if self.order_map:
            keys |= {
                "Space, S": "Pause, as a gamepad's Start does; next speed"
            } | viewport.ZOOM_KEYS
            return Help(
                f"{_COMMANDING} {_TERRITORY * bool(self.playback.points)}{about}", ORDER_KEYS | keys
            )
        keys |= viewport.KEYS
        return Help(f"Two teams fight, and nobody learns. {about}", TIME_KEYS | keys)

    def _prompt(self) -> str:
        if self.order_map and self.post and self.pace.paused:
            if not self._in_the_present:
                return "This is the past. An order takes you back to the present."
            if not self.playback.tick and (points := self.playback.points):
                return f"Hold the rings to score {points.target} first. Space starts the battle."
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

    def _turn_page(self) -> None:
        """Put the result on screen or take it off, and start to review any defeat."""
        if self.at_end and (result := self.recording.result):
            loser = int(self._neutral and result.winner == 0)
            if self._live and self._practice and result.winner != loser and not self.review:
                self.review = Review(self._live.match.spec, loser, self._practice.other_kits)
            self.inspector, self._chosen, self._view.viewport.following = None, None, False
            self._stack.sounds.play(result_sound(result.winner, self._neutral))
        self.rebuild()
        self.focus = self.first_choice() if self.at_end else self.focus

    def _card(self, result: BattleResult, canvas: Canvas) -> LayoutPart:
        names, winner = self.recording.names, result.winner
        if points := self.playback.points:
            result = replace(result, score=result.score or points.score)
        debrief = BattleTally.of(self.recording).debrief(result, names)
        cramped = self.review and canvas.rect.height < _TALL_WINDOW
        parts = battle_summary(
            result, debrief._replace(best=None) if cramped else debrief, self.recording.blue
        )

        def train_first() -> bool:
            return bool(self.review and not self._neutral and self.review.calls_for_training)

        if (review := self.review) and (practice := self._practice):
            parts += [heading(f"A review for {names[review.side][:30]}")] * self._neutral
            learn = partial(_learn, practice, review.side)
            parts.append(
                review_panel(review, learn, partial(show_what_if, self._stack), train_first)
            )
        lost, again = self._neutral or winner != 0, "Rematch" if self._rematch else "Watch again"
        if series := self._series:
            parts.insert(0, Paragraph(series.standing, bold=True))
            lost, again = not series.over, "Start again" if series.over else "Next battle"
        buttons = [
            Button(f"{again} (R)", self._again, primary=lambda: lost and not train_first()),
            self._saver.button(),
            Button("Done", self.leave, primary=lambda: not (lost or train_first())),
        ]
        title = "A tie" if winner is None else f"{names[winner]} won"
        if winner is not None and names[0] == names[1]:
            title += (" as blue", " as orange")[winner]
        if self.post and winner is not None:
            title = "You won" if winner == self.post.side else "You lost"
        colour = None if winner is None else winner ^ self.recording.blue
        return result_card(title, colour, parts, buttons, festive=self._neutral)

    def _paint_arena(self, canvas: Canvas, rect: FRect) -> None:
        post = self.post if self.order_map else None
        draw_battle(canvas, rect, self._view, self.playback, self.at_end, post, bool(self.post))
        if self.inspector:
            self.inspector.draw_on(canvas, self._view)

    def _inspect_at(self, at: Point) -> None:
        """Look inside the standing soldier at a place, or stop looking if nobody is there."""
        units = self.playback.units
        away = np.where(
            units["health"] > 0, np.hypot(units["x"] - at[0], units["y"] - at[1]), np.inf
        )
        self._inspect(int(away.argmin()) if away.min() < _GRAB else None)

    def _inspect_next(self) -> None:
        standing = np.flatnonzero(self.playback.units["health"] > 0).tolist()
        last = -1 if self._chosen is None else self._chosen
        self._inspect(min(standing, key=lambda unit: (unit <= last, unit), default=None))

    def _inspect(self, unit: int | None) -> None:
        self._chosen = unit
        if unit is None:
            self.inspector, self._view.viewport.following = None, False
        elif self.inspector:
            self.inspector.unit = unit
        elif self._live:
            self.inspector = BattleInspector(self._live.match.spec, self.playback, unit)
        else:
            self._stack.toast(
                "A replay holds no brains to look inside, but F follows that soldier."
            )
        self.rebuild()

    def _follow(self) -> None:
        if self._chosen is None:
            self._inspect_next()
        if self._chosen is not None:
            self._view.viewport.toggle_following()

    def _save_clip(self) -> None:
        """Play the last few seconds again, while the window is recorded."""
        if self.playback.tick and not self._stack.capture.recording:
            self._clip_ends = self.playback.tick
            self._seek(self.playback.tick - _CLIP)
            self.pace.choose(1.0)
            self._stack.capture.toggle_recording()

    def _end_clip(self) -> None:
        if self._clip_ends is not None and self._stack.capture.recording:
            self._stack.capture.toggle_recording()
        self._clip_ends = None

    def _step_back(self) -> None:
        self.pace.paused = True
        self._seek(self.playback.tick - 1)

    def _tick(self) -> None:
        recording, following = self.recording, self.playback.tick + 1
        if self._clip_ends is not None and following > self._clip_ends:
            self._end_clip()
            self.pace.paused = True
            return
        if self._live and recording.result is None and following == len(recording.frames):
            self._live.tick(self.post.due() if self.post else ())
            self.order_map = None if self._live.match.over else self.order_map
        if not self.at_end:
            self._seek(following)

    def _seek(self, tick: float) -> None:
        self.playback.seek(int(tick))
        self._seen = max(self._seen, self.playback.tick)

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


def show_what_if(stack: ScreenStack, finding: Finding) -> None:
    """Play a reviewed battle as it would have gone with one change."""
    stack.visit(BattleScreen(stack, Recorder(Match(finding.example))))
    stack.toast(f"{finding.what_if.phrase}, it might have gone like this.")


def _learn(practice: Practice, side: int, lesson: BattleLesson) -> None:
    practice.learn(lesson, side)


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
