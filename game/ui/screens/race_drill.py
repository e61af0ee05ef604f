"""The drill screen in an arms race."""

from game.play.arms_race import ArmsRaceTraining
from game.ui import theme
from game.ui.screen_stack import ScreenStack
from game.ui.screens.timed_drill import TimedDrillScreen
from game.ui.views.chart import clock_time
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, aside


class ArmsRaceDrillScreen(TimedDrillScreen):
    """The drill screen of Arms race, where training spends the round's budget of time."""

    session: ArmsRaceTraining
    why_no_loading = "In an arms race, every squad is raised within the budget."

    def __init__(self, stack: ScreenStack, session: ArmsRaceTraining) -> None:
        super().__init__(stack, session)
        self._drills = [session.this_round, *self._drills]

    def before_leaving(self, leave: Callback) -> None:
        takes_over = self.session.takes_over_army
        super().before_leaving(leave)
        if takes_over:
            self._stack.toast(
                f"{self.session.squad.name} now make up the army. The sliders share out its places."
            )

    def _goal_panel(self) -> LayoutPart:
        left = Label(
            lambda: f"{clock_time(self.session.time_left)} of training left", 15, bold=True
        )
        done = Button("Done training", self.leave, primary=True, size="small")
        return Panel(
            Column(left, aside("What you do not spend is kept."), done, gap=4), 8, theme.YELLOW
        )

    def _advice(self) -> str | None:
        spent = "The budget is spent. Press Done training."
        return spent if self.session.out_of_time else super()._advice()
