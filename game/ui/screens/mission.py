"""A mission: the drill screen, with a goal across the top of the arena."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pygame import FRect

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
from game.ui.views.sprites import sprite
from game.ui.widgets.base import Callback, Cutter, Picture, Widget
from game.ui.widgets.controls import Button, box
from game.worlds.geometry import Point


def draw_stars(canvas: Canvas, first: Point, earned: int, size: float) -> None:
    """A row of three stars from `first`. Unearned ones are smaller as well as grey."""
    for star in range(STARS):
        ink, radius = (theme.YELLOW, size) if star < earned else (theme.HOVER, 0.7 * size)
        sprite(canvas, "star", ink, (first[0] + 2.7 * size * star, first[1]), radius)


class MissionScreen(DrillScreen):
    """The squad is the campaign's, and is saved on the way out without a question."""

    session: MissionSession

    def __init__(self, stack: ScreenStack, session: MissionSession, move_on: Callback) -> None:
        super().__init__(stack, session)
        self.mission, self._move_on = session.mission, move_on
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

    def _above_arena(self, middle: Cutter) -> Iterator[Widget]:
        strip = middle.top(72, 8)
        yield box(strip, theme.PANEL, theme.YELLOW, 8)
        inside = Cutter(strip, 8)
        if self.session.lesson:
            yield Button(inside.right(56, 8).inflate(0, -26), "Skip", self._skip_lesson)
            yield Picture(inside.rest.inflate(-8, 0), self._paint_instruction)
            return
        buttons = Cutter(inside.bottom(26, 2))
        actions: dict[str, Callback] = {"Briefing": self._brief, "Hint": self._hint_dialog}
        if self.mission.opponent:
            actions |= {"Army": self._mix_army, "To battle": self._fight}
        if self.session.awarded:
            actions["Next"] = partial(self.before_leaving, self._move_on)
        main = "Next" if self.session.awarded else "To battle"
        for name, action in actions.items():
            yield Button(buttons.left(78, 5), name, action, primary=name == main)
        self._buttons_width = 83 * len(actions)
        yield Picture(strip.inflate(-24, -16), self._paint_goal)

    def _advice(self) -> str | None:
        return None if self.session.lesson else super()._advice()

    def _paint_instruction(self, canvas: Canvas, rect: FRect) -> None:
        text = "".join(each.text for each in self.session.lesson[:1])
        text = text.format(moving=self._stack.keys.moving, attack=self._stack.keys.name("attack"))
        spare = rect.height - canvas.paragraph_height(text, rect.width)
        canvas.paragraph(text, rect.move(0, spare / 2), colour=theme.YELLOW)

    def _paint_goal(self, canvas: Canvas, rect: FRect) -> None:
        attempt, y = self.session.attempt, rect.top + 13
        goal = self.mission.goal(min(attempt.stars + 1, STARS))
        canvas.text(goal, (rect.left, y), bold=True, width=rect.width - 70)
        draw_stars(canvas, (rect.right - 52, y), attempt.stars, 8)
        if attempt.latest and not (self.mission.opponent and self.session.awarded):
            at = rect.right, rect.bottom - 13
            elsewhere = self.session.scores.practising and not self.mission.opponent
            text = "Mission's arena: " * elsewhere + attempt.latest.text
            canvas.text(
                text,
                at,
                colour=theme.MUTED,
                anchor="midright",
                width=rect.width - self._buttons_width,
            )

    def _skip_lesson(self) -> None:
        self.session.lesson.clear()
        self.rebuild()

    def _award(self) -> None:
        first = not self.session.awarded
        self._stack.sounds.play("milestone")
        veterans = None
        with toasting(self._stack, "The campaign was not saved."):
            veterans = self.session.award()
        self.rebuild()
        stars = pickers.count(self.session.awarded, "star")
        if not first:
            self._stack.toast(f"That is {stars}!")
            return
        text = f"You have {stars}."
        if self.session.awarded < STARS:
            text += f" For another: {self.mission.goal(self.session.awarded + 1)}."
        if veterans:
            text += f"\nA copy of the squad is under Teams, as “{veterans}”."
        choices = {"Next mission": partial(self.before_leaving, self._move_on)}
        Dialog(self._stack, "Mission complete", text, choices, dismiss="Stay").show()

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
        self._stack.visit(BattleScreen(self._stack, recorder, again))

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
