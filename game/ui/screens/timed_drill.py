"""The drill screen of a squad that is kept for the player, so that leaving asks no question."""

from game.errors import InputError
from game.play.timed import TimedSession
from game.training import coach
from game.ui.screens.drill.screen import DrillScreen
from game.ui.widgets.base import Callback


class TimedDrillScreen(DrillScreen):
    """What a mission and an arms race share."""

    session: TimedSession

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
        """Which slider to move is for the player to find."""
        drill = self.session.drill
        if drill.evolving and not (drill.rewarded or drill.run or coach.idle_rewards(drill)):
            return "Set a slider to start training. The clock waits until then."
        return super()._advice()
