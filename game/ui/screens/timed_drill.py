"""The drill screen for a squad whose training time counts, as in a mission or an arms race."""

from pathlib import Path

from game.errors import InputError
from game.play.timed import TimedSession
from game.training import coach
from game.ui.screens.drill.screen import DrillScreen
from game.ui.widgets.base import Callback


class TimedDrillScreen(DrillScreen):
    """A drill screen that saves its squad on leaving, and asks the player only if that fails."""

    session: TimedSession
    play_is_primary = False  # the way on is in the goal's panel
    why_no_loading = "A saved squad cannot be used here."
    """What the player is told on trying to load a team, whose training would not have counted."""

    def before_leaving(self, leave: Callback) -> None:
        try:
            self.session.keep()
        except InputError as error:
            self._stack.toast(f"Your progress was not saved. {error}")
            super().before_leaving(leave)
        else:
            self.session.close()
            leave()

    def _advice(self) -> str | None:
        """Return advice that leaves the player to work out which slider to move."""
        drill = self.session.drill
        if drill.evolving and not (drill.rewarded or drill.run or coach.idle_rewards(drill)):
            return "Set a slider to start training. The clock waits until then."
        return super()._advice()

    def _load(self) -> None:
        self._stack.toast(self.why_no_loading)

    def _load_from(self, path: Path) -> None:
        self._load()
