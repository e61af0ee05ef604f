"""A mission: the drill screen with a goal, a lesson perhaps, and a celebration."""

from functools import partial
from pathlib import Path

from game.errors import InputError
from game.play.campaign import MissionSession
from game.training.missions import STARS
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.battle import BattleScreen
from game.ui.screens.dialogs import Dialog, toasting
from game.ui.screens.drill.screen import DrillScreen
from game.ui.screens.teams import TeamsScreen
from game.ui.views.chart import clock_time
from game.ui.views.result import result_card
from game.ui.widgets.base import Callback, Part, Picture
from game.ui.widgets.cards import draw_stars
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column, Grid, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Paragraph, heading, note


class _Celebration(Dialog):
    """A dialog with a cheering robot, confetti and the `stars`."""

    stars = 0

    def build(self, canvas: Canvas) -> Part:
        stars = Picture(
            lambda canvas, rect: draw_stars(canvas, rect.center, self.stars, 48), (160, 52)
        )
        parts = Pinned("midleft", stars), Paragraph(self.text)
        return result_card(self.title, 0, parts, self._buttons())


class MissionScreen(DrillScreen):
    """The squad is the campaign's, and is saved on the way out without a question."""

    session: MissionSession

    def __init__(
        self, stack: ScreenStack, session: MissionSession, move_on: Callback, last: bool = False
    ) -> None:
        super().__init__(stack, session)
        self.mission, self._move_on, self._last = session.mission, move_on, last
        others = (each for each in self._drills if each.name != self.mission.level.name)
        self._drills = [self.mission.drill, *others]
        self._briefed, self._hints = self.mission.spec.lesson, 0

    def update(self, seconds: float) -> None:
        if not self._briefed:
            self._brief()
            return
        super().update(seconds)
        if self.session.follow_lesson():
            self._stack.sounds.play("saved")
            self.rebuild()
        if self.session.stars_due:
            self._award()

    def before_leaving(self, leave: Callback) -> None:
        try:
            self.session.keep()
        except InputError as error:
            self._stack.toast(f"The campaign was not saved. {error}")
            super().before_leaving(leave)
        else:
            self.session.close()
            leave()

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        if self.session.lesson and (control := self.find(self.session.lesson[0].control)):
            canvas.box(control.rect.inflate(12, 8), None, theme.YELLOW, radius=8, weight=3)

    def _shows(self, part: str) -> bool:
        return self.session.revealed(part)

    def _lesson(self) -> Part | None:
        if not self.session.lesson:
            return None
        keys = self._stack.keys
        text = self.session.lesson[0].text.format(moving=keys.moving, attack=keys.name("attack"))
        skip = Pinned("center", Button("Skip", self._skip_lesson, size="small"))
        return Panel(Row(Stretch(Paragraph(text, 15, theme.YELLOW)), skip), outline=theme.YELLOW)

    def _goal(self) -> Part | None:
        if self.session.lesson:
            return None
        attempt = self.session.attempt
        actions: dict[str, Callback] = {"Briefing": self._brief, "Hint": self._hint_dialog}
        if self.mission.opponent:
            actions |= {"Army": self._mix_army, "To battle": self._fight}
        if self.session.awarded:
            actions["Next"] = partial(self.before_leaving, self._move_on)
        main = "Next" if self.session.awarded else "To battle"
        buttons = [
            Button(name, action, primary=name == main, size="small")
            for name, action in actions.items()
        ]
        stars = Picture(
            lambda canvas, rect: draw_stars(canvas, rect.center, attempt.stars, 17), (56, 18)
        )
        goal = Paragraph(lambda: self.mission.goal(min(attempt.stars + 1, STARS)), bold=True)
        title, grid = (
            Row(Stretch(heading("Mission")), stars),
            Grid(buttons, 2 + len(buttons) % 2, 3),
        )
        return Panel(Column(title, goal, note(self._standing), grid, gap=4), 10, theme.YELLOW)

    def _standing(self) -> str:
        latest, battle = self.session.attempt.latest, self.mission.opponent is not None
        if latest is None or (battle and self.session.awarded):
            return ""
        return "Mission's arena: " * (self.session.scores.practising and not battle) + latest.text

    def _advice(self) -> str | None:
        return None if self.session.lesson else super()._advice()

    def _skip_lesson(self) -> None:
        self.session.lesson.clear()
        self.rebuild()

    def _award(self) -> None:
        first = not self.session.awarded
        self._stack.sounds.play("victory" if first else "milestone")
        veterans = None
        with toasting(self._stack, "The campaign was not saved."):
            veterans = self.session.award()
        self.rebuild()
        stars = pickers.count(self.session.awarded, "star")
        if not first:
            self._stack.toast(f"That is {stars}!")
            return
        squad = self.session.squad
        work = f"{clock_time(squad.ticks)} of training and {squad.population.births:,} births"
        text = f"You have {stars}, after {work} in all."
        if self.session.awarded < STARS:
            text += f" For another: {self.mission.goal(self.session.awarded + 1)}."
        if veterans:
            text += f"\nA copy of the squad is under Teams, as “{veterans}”."
        title, onwards = "Mission complete", "Next mission"
        if self._last:
            title, onwards = "The last boss is beaten!", "To the campaign"
            text = f"“{squad.name}” began as fifty random brains. {text}"
        choices = {onwards: partial(self.before_leaving, self._move_on)}
        celebration = _Celebration(self._stack, title, text, choices, dismiss="Stay")
        celebration.stars = self.session.awarded
        celebration.show()

    def _brief(self) -> None:
        self._briefed, mission = True, self.mission
        text = f"{mission.spec.briefing}\n\nGoal: {mission.goal()}."
        Dialog(self._stack, mission.level.name, text, dismiss="Go", width=580).show()

    def _hint_dialog(self) -> None:
        hints = self.mission.spec.hints
        self._hints = min(self._hints + 1, len(hints))
        more = {"Another": self._hint_dialog} if self._hints < len(hints) else {}
        text = "\n\n".join(hints[: self._hints])
        Dialog(self._stack, "Hints", text, more, dismiss="Close", width=580).show()

    def _fight(self) -> None:
        def again() -> None:
            self._stack.go_home()
            self._fight()

        self._stop_interacting()
        recorder = self.session.start_battle(self._stack.rng.spawn(1)[0])
        self._stack.visit(BattleScreen(self._stack, recorder, again, neutral=False))

    def _mix_army(self) -> None:
        def lead(path: Path) -> None:
            self._stack.go_home()
            self._load_from(path)

        self._stop_interacting()
        self._stack.visit(TeamsScreen(self._stack, lead))

    def _load_from(self, path: Path) -> None:
        """The team's soldiers take the squad's places, and the mission goes on."""

        def enlist(team: Team) -> None:
            self._change(partial(self.session.enlist, team))
            self._stack.toast(f"“{team.name}” is now the squad. Ctrl+Z brings the old one back.")

        pickers.open_team(self._stack, path, enlist)
