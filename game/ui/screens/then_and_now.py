"""The "Then and now" screen, on which an earlier squad and the current one take the same exam."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from pygame import FRect

from game.control.brains import fill_slots
from game.control.reflexes import plain_words
from game.play.session import TrainingSession
from game.training.evaluation import Exam, full_test
from game.training.rolling_exams import sampled
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import pick
from game.ui.views.arena import ArenaView
from game.ui.views.melee import MeleeView, view_of
from game.ui.views.motion_policy import MotionPolicy
from game.ui.widgets.base import LayoutPart, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Column, Grid, Stretch
from game.ui.widgets.listing import ListItem
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph, note
from game.ui.widgets.time_controls import TIME_KEYS, time_controls, time_keys
from game.worlds.levels import Level


class _Past(NamedTuple):
    """An earlier version of the squad, and the level that goes with it."""

    title: str
    team: Team
    level: Level


class _Half:
    """One half of the screen, which shows one team's exam and restarts it whenever it ends."""

    view: ArenaView | MeleeView

    def __init__(self, team: Team, level: Level, motion_policy: MotionPolicy, seed: int) -> None:
        self.team, self._motion_policy, self.reading = team, motion_policy, "Testing…"
        self._level, self._seed = level, seed
        self._exam, self._rounds = self._begin(), 0
        self._field: object = None
        self.tick()

    def tick(self) -> None:
        """Advance the exam by one tick, and keep the view and the reading up to date."""
        if next(self._exam.ticks, True):
            self._exam = self._begin()
            next(self._exam.ticks)
        exam = self._exam
        if len(exam.rounds) > self._rounds:
            self._rounds, readings = len(exam.rounds), exam.score.readings
            self.reading = readings[0].text if readings else ""
        if exam.field is not self._field:
            view = view_of(exam.field, self._motion_policy)
            if self._field:
                view.ground = self.view.ground
            if isinstance(view, ArenaView):
                roster = exam.team.profiles_in_order()
                view.families = [roster[number].family for number in exam.soldiers]
            self._field, self.view = exam.field, view

    def _begin(self) -> Exam:
        rng = np.random.default_rng(self._seed)
        return Exam(sampled(self.team), self._level, rng, full_test(self._level))

    def paint(self, canvas: Canvas, rect: FRect) -> None:
        """Draw the exam so that it fills `rect`."""
        self.view.show(canvas, rect)
        canvas.box(rect, None, theme.PANEL, 0, 3)


class ThenAndNowScreen(Screen):
    """A screen that shows an earlier squad beside the current one.

    The earlier squad is either a milestone's soldiers, or the squad as it was when it was opened.
    """

    def __init__(self, stack: ScreenStack, session: TrainingSession) -> None:
        super().__init__(stack)
        self.pace, self._now = Pace(), session.drill.team()
        self._today, now = session.drill.as_tested(), self._now
        first = replace(session.first_team, rivals=now.rivals)
        self._pasts = [
            _Past("when you opened it" if first.births else "as recruits", first, self._today)
        ]
        for number, milestone in enumerate(now.milestones, 1):
            genomes = tuple(fill_slots(len(now.genomes), milestone.ancestors.pool))
            team = replace(now, genomes=genomes, profiles=milestone.profiles)
            self._pasts.append(_Past(f"at milestone {number}", team, milestone.level))
        self._compare(self._pasts[-1], self._today)

    def help(self) -> Help:
        about = "Both take the same test, with the same luck and with evolution off."
        return Help(about, TIME_KEYS)

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | time_keys(self.pace, self._tick)

    def update(self, seconds: float) -> None:
        self.pace.run(seconds, self._tick)
        for half in self.halves:
            half.view.update(seconds)

    def build(self, canvas: Canvas) -> LayoutPart:
        titles = f"Then: {self._past.title}", "Now"
        panels = Grid(map(_caption, titles, self.halves), gap=theme.PAD)
        views = Grid((Picture(half.paint) for half in self.halves), gap=theme.PAD)
        choose = Button("Compare with…", self._choose, size="small") if self._pasts[1:] else None
        body = Column(Stretch(views), panels, gap=theme.PAD)
        title = f"Then and now, on {self._level.name}"
        return self.page(title, body, choose, time_controls(self.pace, self._tick))

    def _tick(self) -> None:
        for half in self.halves:
            half.tick()

    def _compare(self, past: _Past, level: Level) -> None:
        self._past, self._level, seed = past, level, self._now.births
        motion_policies = MotionPolicy(self.pace), self._stack.motion_policy(self.pace)
        teams = zip((past.team, self._now), motion_policies, strict=True)
        self.halves = [_Half(team, level, motion_policy, seed) for team, motion_policy in teams]
        self.rebuild()

    def _choose(self) -> None:
        items = [
            ListItem(
                f"The squad {past.title}", f"On {level.name}", partial(self._compare, past, level)
            )
            for past in reversed(self._pasts)
            for level in [self._today, *[past.level] * (past.level.name != self._today.name)]
        ]
        pick(self._stack, "Compare today's squad with", items)


def _caption(title: str, half: _Half) -> LayoutPart:
    words = f"{half.team.profiles_in_order(1)[0].name}: {plain_words(half.team.genomes[0])}"
    score = Paragraph(lambda: half.reading, 15, theme.YELLOW, bold=True)
    return Panel(
        Column(Label(title, theme.HEADING, bold=True), score, note(words, theme.BODY), gap=3)
    )
