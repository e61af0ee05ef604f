"""Tests a team from the Teams screen, without opening it for training."""

from game.play.session import TrainingSession
from game.training.drills.starting import as_drill, start_drill
from game.training.squad import Squad
from game.training.team import Team
from game.ui.screen_stack import ScreenStack
from game.ui.screens.exam import ExamScreen
from game.ui.screens.level_pickers import ChosenLevel, pick_level
from game.ui.widgets.base import LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column


class TeamExamScreen(ExamScreen):
    """An exam that leads back to the Teams screen."""

    def _next_steps(self) -> LayoutPart:
        back = Button("Back to Teams", self.leave, primary=True)
        return Column(Button("Test again", self._start), back)


def examine(stack: ScreenStack, team: Team) -> None:
    """Show an exam of `team` on the level that it last trained on, or else on one to be chosen."""

    def start(chosen: ChosenLevel) -> None:
        squad = Squad(team, stack.rng.spawn(1)[0])
        squad.rivals = squad.rivals | chosen.rivals
        session = TrainingSession(start_drill(squad, as_drill(chosen.level), False))
        stack.visit(TeamExamScreen(stack, session))

    if team.level:
        start(ChosenLevel(team.level, {}))
    else:
        pick_level(stack, start, f"Test “{team.name}” on which level?")
