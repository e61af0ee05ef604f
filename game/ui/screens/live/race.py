"""The drill screen in a training race."""

import time

from game.net.live.messages import RaceProgress, RaceState
from game.net.live.room import RACE_BUDGET
from game.play.live.race import RaceTraining
from game.play.live.visit import RoomVisit
from game.ui import theme
from game.ui.pace import FLAT_OUT
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import Dialog, errors_in_toast
from game.ui.screens.timed_drill import TimedDrillScreen
from game.ui.views.chart import clock_time
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help
from game.ui.widgets.layout import Column
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, aside
from game.worlds.world import TICKS_PER_SECOND

_NAMES = "Host's recruits", "Guest's recruits"
_RULES = (
    "You and your friend are training the same recruits, and then your squads will fight. Each of "
    f"you has {clock_time(RACE_BUDGET)} of training to spend, and a higher speed spends it "
    "faster. Whatever is left when the clock runs out is spent with the sliders as they are."
)
_REPORT_EVERY = 1.0  # seconds


class RaceScreen(TimedDrillScreen):
    """Trains the race's recruits, and shows both racers' progress. The lobby calls `follow`."""

    session: RaceTraining
    why_no_loading = "In a race, both players train the same recruits."

    def __init__(self, stack: ScreenStack, visit: RoomVisit, seed: int) -> None:
        assert visit.terms and visit.seat is not None
        super().__init__(
            stack, RaceTraining(_NAMES[visit.seat], visit.level, visit.terms.soldiers, seed)
        )
        self._visit, self._report_at, visit.raced = visit, 0.0, seed
        self._drills = [self.session.scrimmage, *self._drills]

    def follow(self, race: RaceState | None) -> bool:
        """Keep up with the race, and return False once the player's part in it is over."""
        session, visit = self.session, self._visit
        if time.monotonic() >= self._report_at:
            visit.link.send(session.progress)
            self._report_at = time.monotonic() + _REPORT_EVERY
        called_off = race is None or visit.ended is not None
        if race and (session.hurrying or not race.seconds_left):
            self._hurry()
        if not called_off and not (session.hurrying and session.out_of_time):
            return True
        with errors_in_toast(self._stack, "Your squad was not saved."):
            session.keep()
            session.close()
            why = "The host has called off" if visit.other.present else "Your friend has left"
            self._stack.toast(f"{f'{why} the race. ' * called_off}Your squad is under Teams.")
        if not called_off:
            visit.team = session.drill.team()
        return False

    def before_leaving(self, leave: Callback) -> None:
        def give_up() -> None:
            self._visit.leave()
            TimedDrillScreen.before_leaving(self, leave)

        text = "The clock is still running. Giving up ends this game, and keeps your squad."
        Dialog(self._stack, "Give up the race?", text, {"Give up": give_up}, dismiss="Stay").show()

    def help(self) -> Help:
        return Help(_RULES, super().help().keys)

    def _ask_to_finish(self) -> None:
        if self.session.out_of_time:
            self.session.hurry()
            return
        text = "The rest of your training is spent at top speed, with the sliders as they are."
        Dialog(self._stack, "Finish now?", text, {"Finish": self.session.hurry}).show()

    def _hurry(self) -> None:
        """Train flat out, on this screen, for whatever is left of the game time."""
        self._stack.return_to(self)
        self._stop_interacting()
        self.session.hurry()
        self.pace.choose(FLAT_OUT)

    def _goal_panel(self) -> LayoutPart:
        session, visit = self.session, self._visit

        def clock() -> str:
            left = visit.state.race.seconds_left if visit.state.race else 0
            if session.hurrying:
                return f"Finishing: {session.squad.ticks / RACE_BUDGET:.0%}"
            return f"{clock_time(left * TICKS_PER_SECOND)} to go"

        def friend() -> str:
            return (
                _line("Friend", visit.other.progress)
                if visit.other.present
                else "Your friend is away."
            )

        return Panel(
            Column(
                Label(clock, 15, bold=True),
                aside("Training used, and wins against rookies:"),
                Label(lambda: _line("You", session.progress), theme.SMALL, theme.BLUE, bold=True),
                Label(friend, theme.SMALL, theme.ORANGE, bold=True),
                Button(
                    "Finish now",
                    self._ask_to_finish,
                    size="small",
                    enabled=lambda: not session.hurrying,
                ),
                gap=3,
            ),
            8,
            theme.YELLOW,
        )

    def _advice(self) -> str | None:
        spent = "Your training is all spent. Press Finish now."
        return spent if self.session.out_of_time else super()._advice()


def progress_text(who: str, progress: RaceProgress) -> str:
    """Return a sentence, with no full stop, that says how far a racer has come."""
    wins = "" if progress.wins is None else f", and wins {progress.wins:.0%} against the rookies"
    return f"{who} has trained for {clock_time(progress.seconds * TICKS_PER_SECOND)}{wins}"


def _line(who: str, progress: RaceProgress) -> str:
    wins = "" if progress.wins is None else f", {progress.wins:.0%}"
    used = clock_time(progress.seconds * TICKS_PER_SECOND)
    return f"{who}: {used} of {clock_time(RACE_BUDGET)}{wins}"
