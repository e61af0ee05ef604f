"""The screen that shows an exam: a test of the whole squad, with evolution off.

Each soldier gets several lives (runs of the level). At the end, the screen shows where they failed.
"""

from collections.abc import Iterator

import numpy as np
from pygame import FRect

from game.play.session import TrainingSession
from game.play.watched_exam import FailedLife, WatchedExam
from game.training.evaluation import bot_speed
from game.training.exam_results import percent
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.pace import SPEEDS, Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen, hint_line, over
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.ui.views.hud import Banner, overhead
from game.ui.views.melee import MeleeView, view_of
from game.ui.views.props import draw_plan
from game.ui.widgets.base import LayoutPart, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Grid, Overlay, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph, heading, note, title
from game.ui.widgets.time_controls import TIME_KEYS, time_controls, time_keys
from game.worlds.levels import Level, MeleeLevel
from game.worlds.measures import SKILLS

_FIRST_LIFE_SPEED, _LATER_LIVES_SPEED = SPEEDS[1], SPEEDS[2]
_MOST_PATHS, _MOST_CROSSES, _MOST_NAMED = 40, 500, 3
_CROSS_GAP = 14  # layout units; nearer crosses would merge into a blot
_LEGEND = "Each line is a failed life, and a cross is where one ended"
_KILLED = "  ·  A large red cross is a soldier shot down"
_ABOUT = (
    "Every soldier, newborns included, has several lives with evolution off. The panel, the "
    "missions and the report card run this same test off screen. Training waits meanwhile."
)


class ExamScreen(Screen):
    """A screen with the exam in play on the left, and the score so far on the right."""

    _view: ArenaView | MeleeView

    def __init__(
        self, stack: ScreenStack, session: TrainingSession, level: Level | None = None
    ) -> None:
        super().__init__(stack)
        self._session, self._level, self.pace = session, level, Pace()
        self._field: object = None
        self._start()

    def update(self, seconds: float) -> None:
        exam = self.watched.exam
        if not exam.finished:
            self.pace.run(seconds, self.watched.tick)
        self._follow_exam()
        if isinstance(view := self._view, MeleeView):  # show another trial when this one ends
            live = view.melee.world.trials["live"]
            stay = view.field < len(live) and (live[view.field] or not live.any())
            view.field = view.field if stay else int(live.argmax())
        view.update(seconds)

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | time_keys(self.pace, self.watched.tick)

    def help(self) -> Help:
        return Help(_ABOUT, TIME_KEYS)

    def build(self, canvas: Canvas) -> LayoutPart:
        exam, lacking = self.watched.exam, self.watched.lacking
        tools: LayoutPart = time_controls(self.pace, self.watched.tick)
        if exam.finished:
            tools = self._next_steps()
        legend = (
            hint_line(_LEGEND + _KILLED * ("survive" in lacking))
            if exam.finished and lacking
            else None
        )
        action = Overlay(self._view.viewport, Pinned("midbottom", legend))
        view_area = Column(overhead(Banner(self._caption)), Stretch(action))
        header = self.toolbar(Stretch(title(f"Test on {exam.level.name}", 15)))
        side = Column(
            header, Panel(Column(*self._findings(), gap=5)), Stretch(), Panel(tools, theme.GAP)
        )
        return over(
            Picture(self._paint_field), Stretch(Row(Stretch(view_area), FixedWidth(290, side)))
        )

    def _next_steps(self) -> LayoutPart:
        """Return the buttons that are shown once the exam is over."""
        tip, failed = "Go back, with the soldier who fails most selected", self.watched.lacking
        worst = Button("Show the worst", self._show_worst, tip=tip, enabled=bool(failed))
        back = Button("Back to training", self.leave, primary=True)
        again = Button("Test again", self._start)
        return Column(Grid([again, worst]) if self.watched.exam.level.goal else again, back)

    def _start(self) -> None:
        self._slots = self._session.squad.ranking()
        self._newborn = self._session.drill.newborn()
        self.watched = WatchedExam(self._session.scores.start_exam(self._level))
        self._score = self.watched.exam.score
        self._follow_exam()
        self.pace.choose(_FIRST_LIFE_SPEED)
        self.rebuild()

    def _show_worst(self) -> None:
        [(place, _)] = self.watched.weakest(1)
        self._session.selected = self._slots[place]
        self.leave()

    def _follow_exam(self) -> None:
        """Update the view and the score, and give the session the result when the exam ends."""
        exam = self.watched.exam
        if exam.field and exam.field is not self._field:
            view = view_of(exam.field, self._stack.motion_policy(self.pace))
            if self._field:
                view.ground, view.viewport.room = self._view.ground, self._view.viewport.room
                second = (len(self.watched.sittings) or len(exam.rounds)) == 1
                if second and self.pace.speed == _FIRST_LIFE_SPEED:
                    self.pace.speed = _LATER_LIVES_SPEED
            self._field, self._view = exam.field, view
        if len(exam.rounds) > len(self._score.rounds):
            self._score = exam.score
            if exam.finished:
                self._session.scores.end_exam(exam)
                self._stack.sounds.play("milestone" if self._score.met else "saved")
            self.rebuild()

    def _caption(self) -> str:
        if isinstance(self._view, MeleeView):
            return f"Team {self._slots[self._view.field] + 1}"
        evidence = self.watched.evidence() if self.watched.exam.finished else None
        return (
            "The layout that went worst"
            if evidence and evidence.level.shuffle and evidence.failures
            else ""
        )

    def _paint_field(self, canvas: Canvas, rect: FRect) -> None:
        view, evidence, finished = self._view, self.watched.evidence(), self.watched.exam.finished
        camera = view.viewport.camera.showing(rect)
        if finished and evidence and evidence.level.goal:
            draw_plan(canvas, camera, evidence.level, view.ground)
            _draw_failures(canvas, camera, evidence.failures, paths=True)
            return
        if isinstance(view, ArenaView):
            view.paints = [
                theme.GREEN if passing else theme.OURS for passing in self.watched.passing()
            ]
        view.draw(canvas, rect)
        if evidence and not evidence.level.shuffle:
            _draw_failures(canvas, camera, evidence.failures, paths=False)

    def _findings(self) -> Iterator[LayoutPart]:
        """Yield the contents of the side panel: the progress, the score and the failures."""
        exam, score, done = self.watched.exam, self._score, len(self._score.rounds)
        yield heading(
            f"{exam.lives} lives each" if exam.finished else f"Life {done + 1} of {exam.lives}"
        )
        yield Picture(
            lambda canvas, rect: canvas.meter(rect, done / exam.lives, theme.BLUE), (0, 5)
        )
        if not done:
            yield note(
                "A soldier turns green while it is passing." if exam.level.goal else "Testing…"
            )
            return
        if score.share is not None:
            ink = theme.GREEN if score.met else theme.ORANGE
            yield Label(f"{'✓ ' * score.met}{percent(score.share)} pass", 30, ink, bold=True)
            yield note((score.verdict() or "") * exam.finished)
        if isinstance(exam.level, MeleeLevel):
            yield note(
                f"The squad's mean in a trial, with the bot at {bot_speed(exam.level):.0%} speed:"
            )
        headline = f"{percent(score.share or 0.0)} pass"
        yield from (Paragraph(each.text) for each in score.readings if each.text != headline)
        if score.share is None and (interval_text := score.interval_text("win")):
            yield note(
                "The first figure is the share of soldiers whose side downs every enemy in this "
                f"short practice. It is most likely {interval_text}."
            )
        for skill, count in self.watched.lacking.most_common():
            text = f"{count:,} {'life' if count == 1 else 'lives'} did not {SKILLS[skill].phrase}"
            yield Paragraph(text, colour=theme.PINK)
        if weakest := self.watched.weakest(_MOST_NAMED):
            yield heading("Who fails most")
        for slot, count in ((self._slots[place], count) for place, count in weakest):
            name = self._session.squad.roster[slot].name + " (newborn)" * self._newborn[slot]
            yield Label(f"{name}: {count} of {max(count, done)}")


def _draw_failures(canvas: Canvas, camera: Camera, failures: list[FailedLife], paths: bool) -> None:
    """Draw a cross where each failed life ended, and with `paths` the route that it took.

    If there are too many failures to draw, an evenly spaced sample is drawn.
    """

    def spread(most: int) -> list[FailedLife]:
        return failures[:: max(1, -(-len(failures) // most))]

    for failure in spread(_MOST_PATHS) if paths else ():
        points = (np.asarray(failure.path) - camera.origin) * camera.zoom + camera.rect.topleft
        canvas.path(points.tolist(), theme.HOVER, 0.8)
    ends = (
        (camera.to_screen(*each.path[-1].tolist()), each.fell) for each in spread(_MOST_CROSSES)
    )
    apart = {(x // _CROSS_GAP, y // _CROSS_GAP, fell): (x, y) for (x, y), fell in ends}
    for (*_, fell), at in apart.items():
        ink, size = (theme.RED, 15) if fell else (theme.INK, 10)
        art.icon(canvas, "cross", at, size, ink)
