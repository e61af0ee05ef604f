"""The screen of a live battle, for a commander, a guest who spars, or a watcher."""

from functools import partial

import pygame
from pygame import FRect

from game.modes.debrief import BattleTally
from game.modes.match import BattleResult
from game.net.live.messages import HOST, NotReady
from game.play.live.feed import BattleFeed
from game.play.live.visit import RoomVisit
from game.storage import replays
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.player_input import AimingArea, PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens.battle import BattleScreen
from game.ui.screens.chrome import ClearOf, fight_layout
from game.ui.screens.dialogs import Dialog, errors_in_toast
from game.ui.screens.order_controls import (
    ORDER_KEYS,
    OrderingScreen,
    OrderMap,
    acknowledge,
    order_bar,
)
from game.ui.views import robots, viewport
from game.ui.views.arena import ArenaView
from game.ui.views.battle import draw_battle, playback_scoreboard
from game.ui.views.hud import CLOSING, overhead, vitals
from game.ui.views.result import battle_summary, result_card, result_sound
from game.ui.views.viewport import PannableView
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Overlay
from game.ui.widgets.status import StatusText, blank_lines
from game.ui.widgets.text import Label, aside
from game.worlds.world import TICKS_PER_SECOND


def series_text(visit: RoomVisit) -> str:
    """Return how the series stands, with the player's wins first."""
    ours, theirs = visit.own.wins, visit.other.wins
    if not ours + theirs:
        return "no wins yet"
    we, they = ("the host", "the guest") if visit.seat is None else ("you", "your friend")
    score = f"{max(ours, theirs)}–{min(ours, theirs)}"
    if ours == theirs:
        return f"level at {score}"
    leader = we if ours > theirs else they
    return f"{leader} won {score}" if visit.series_over else f"{score} to {leader}"


def ready_button(stack: ScreenStack, visit: RoomVisit, label: str) -> Button:
    """Return the button that makes the player ready for the next battle, or takes that back."""

    def toggle() -> None:
        with errors_in_toast(stack):
            visit.link.send(NotReady()) if visit.own.ready else visit.get_ready()

    return Button(
        lambda: "Waiting… (cancel)" if visit.own.ready else label,
        toggle,
        primary=True,
        enabled=lambda: visit.ended is None and visit.link.connected,
        name="Ready",
    )


class _FeedPace(Pace):
    """A clock that only reports where the feed's picture is, since nobody can pause a live game."""

    def __init__(self, feed: BattleFeed) -> None:
        super().__init__()
        self._feed = feed

    @property
    def blend(self) -> float:
        return self._feed.blend


class LiveBattleScreen(OrderingScreen):
    """Shows a `feed`, and gives the player's orders or keys to the `visit`."""

    def __init__(self, stack: ScreenStack, visit: RoomVisit, feed: BattleFeed) -> None:
        super().__init__(stack)
        self._visit, self.feed, self._ours = visit, feed, visit.seat or HOST
        policy = stack.motion_policy(_FeedPace(feed), fighting=True)
        self._view = ArenaView(feed.playback, policy, self._ours)
        self._input = PlayerInput(stack) if visit.spars else None
        self._map = PannableView(self._view.viewport, self._paint, lambda _: None)
        if post := visit.post:
            self._view.viewport.framing = False  # the map must hold still for clicks
            answer = partial(acknowledge, stack, self._view, post)
            self.order_map = OrderMap(self._view.viewport, self._paint, post, answer)
        self._finished, self._since_steering = False, 0.0
        self._terms = visit.terms  # None once the host has chosen another game
        self._is_series = bool(visit.terms and visit.terms.wins_needed > 1)
        self._series, self._ends_series = "", False  # as they were when this battle ended
        stack.clear_toast()

    def update(self, seconds: float) -> None:
        visit, self._since_steering = self._visit, self._since_steering + seconds
        self._view.update(seconds)
        if self._input and self._since_steering >= 1 / TICKS_PER_SECOND and not self._finished:
            visit.steer(self._input.intent(self._view.viewport.camera))
            self._since_steering = 0.0
        if self.order_map and self._ours in visit.state.taken_over:
            self.order_map = None
            self.rebuild()
        if self._terms and self._terms != visit.terms:
            self._terms = None
            self.rebuild()
        if self.feed.at_end and not self._finished:
            self._finish()
        elif visit.ended is not None and not self.feed.recording.result:
            self._stack.go_home()

    def handle(self, event: pygame.Event) -> None:
        # Space counts as an attack even after the end, so that a late press answers nothing.
        control = self._input.handle(event) if self._input else ""
        if not control or (self._finished and event.key != pygame.K_SPACE):
            super().handle(event)

    def release_input(self) -> None:
        super().release_input()
        if self._input:
            self._input.release()
            self._visit.steer(self._input.intent(self._view.viewport.camera))

    def before_leaving(self, leave: Callback) -> None:
        def go() -> None:
            self._visit.leave()
            leave()

        if self.feed.recording.result:
            leave()
        elif self._visit.seat is None:
            go()
        else:
            what = (
                "the game ends for everybody" if self._ours == HOST else "the computer takes over"
            )
            text = f"If you leave, {what}. The battle goes on while you decide."
            Dialog(self._stack, "Leave this game?", text, {"Leave": go}, dismiss="Stay").show()

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | ({} if self._input else self._view.viewport.shortcuts())

    def help(self) -> Help:
        keys = ORDER_KEYS | viewport.ZOOM_KEYS if self.order_map else viewport.KEYS
        if self._input:
            keys = {self._stack.keys.cross(): "Move", self._stack.keys.name("attack"): "Attack"}
        return Help("Nobody can pause a live battle, and it goes on behind this help.", keys)

    def build(self, canvas: Canvas) -> LayoutPart:
        feed, keys, result = self.feed, self._stack.keys, self.feed.recording.result
        tools: list[LayoutPart] = [aside(self._series_line)]
        arena: LayoutPart = self.order_map or self._map
        if self._input:
            me = feed.playback.units[feed.playback.split]
            how = f"{keys.moving}  ·  {keys.name('attack')} or a click attacks"
            tools += [vitals(lambda: me["health"], lambda: me["full_health"], ""), aside(how)]
            arena = Overlay(arena, AimingArea(self._input))
        card = self._card(result) if result and self._finished else None
        orders = self.order_map and order_bar(self.order_map.pad, self.order_map.on_order)
        board = overhead(playback_scoreboard(feed.playback))
        action = ClearOf(self._view.viewport, card)
        return fight_layout(arena, action, board, self.toolbar(*tools), self._prompt, orders)

    def _series_line(self) -> str:
        """Return how the series stands, without giving away a result that is not yet on show."""
        series = self._series if self.feed.recording.result else series_text(self._visit)
        return series and f"Series: {series}"

    def _prompt(self) -> str:
        visit, state = self._visit, self._visit.state
        if self.feed.recording.result:
            return f"{visit.ended}." if visit.ended else ""
        if not visit.link.connected:
            return "The connection is lost. Trying again for a minute…"
        if state.waiting:
            who = "A player" if visit.seat is None else "Your friend"
            way_back = f" The code is {visit.invitation[1]}." if visit.invitation else ""
            return (
                f"{who} has {state.waiting} s to reconnect, or the computer takes over.{way_back}"
            )
        if state.countdown:
            first = " Choose a fire team, and drag its route." * bool(
                self.order_map and not self.feed.latest
            )
            begins = "goes on" if self.feed.latest else "starts"
            return f"The battle {begins} in {state.countdown}.{first}"
        if state.taken_over:
            return f"The computer has taken over {self.feed.recording.names[state.taken_over[0]]}."
        return CLOSING * self._view.closing

    def _paint(self, canvas: Canvas, rect: FRect) -> None:
        playback, post = self.feed.playback, self.order_map.pad if self.order_map else None
        draw_battle(
            canvas, rect, self._view, playback, self._finished, post, self._visit.seat is not None
        )
        if self._input and playback.units["health"][playback.split] > 0:
            robots.draw_person(canvas, self._view.place_of(playback.split), self._view.robot_zoom)

    def _finish(self) -> None:
        recording, stack = self.feed.recording, self._stack
        self._finished, self.order_map = True, None
        self._series, self._ends_series = series_text(self._visit), self._visit.series_over
        stack.sounds.play(result_sound(self._winner(), self._visit.seat is None))
        with errors_in_toast(stack, "The replay was not saved."):
            replays.save_replay(recording, replays.new_replay_path(recording))
        self.rebuild()
        self.focus = self.first_choice()

    def _winner(self) -> int | None:
        """Return 0 if the side in the player's colour won, 1 if it lost, or None for a tie."""
        winner = self.feed.recording.result.winner if self.feed.recording.result else None
        return None if winner is None else int(winner != self._ours)

    def _card(self, result: BattleResult) -> LayoutPart:
        stack, visit, recording, won = self._stack, self._visit, self.feed.recording, self._winner()
        debrief = BattleTally.of(recording).debrief(result, recording.names)
        parts = battle_summary(result, debrief._replace(best=None), self._ours)
        if won == 1 and visit.post:
            parts.append(
                StatusText(lambda: visit.review, [blank_lines(2)], colour=theme.YELLOW, bold=True)
            )

        # A guest who has restarted the game may be holding another team.
        same_army = visit.spars or visit.own.army == visit.team.name
        again = "Next battle"
        if self._ends_series:
            again = "Race again" if visit.awaits_race else "Rematch"

        def news() -> str:
            if visit.seat is None:
                return "The replay is saved."
            if not visit.other.present:
                return "Your friend has left."
            if not self._terms:
                return "The host has chosen another game. It is in the lobby."
            if not same_army:
                return "Choose your team again in the lobby."
            return "Your friend wants to play on." if visit.other.ready else "The replay is saved."

        watch = Button("Watch again", lambda: stack.visit(BattleScreen(stack, recording)))
        buttons = [watch, Button("To the lobby", self.leave)]
        if visit.seat is not None and self._terms and same_army:
            buttons.insert(0, ready_button(stack, visit, again))
        title = "A tie" if won is None else ("You won", "You lost")[won]
        if visit.seat is None and result.winner is not None:
            title = f"{recording.names[result.winner]} won"
        if self._is_series and won is not None:
            title += " the series" if self._ends_series else " this battle"
        return result_card(
            title, won, [*parts, Label(news, bold=True)], buttons, visit.seat is None
        )
