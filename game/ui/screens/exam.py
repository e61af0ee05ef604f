"""The test on screen: the whole squad with evolution off, and then where it went wrong."""

from collections.abc import Iterator

import numpy as np
from pygame import FRect

from game.play.session import TrainingSession
from game.play.watched_exam import Failure, WatchedExam
from game.training.drills.field import DrillField
from game.training.evaluation import bot_speed
from game.training.score import percent
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import SPEEDS, Pace, time_controls, time_keys
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen, side_panel, status_bar, top_bar
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground, draw_plan
from game.ui.views.hud import draw_banner, draw_meter
from game.ui.views.melee import MeleeView
from game.ui.views.sprites import sprite
from game.ui.widgets.base import Cutter, Picture, Widget, columns
from game.ui.widgets.controls import Button, aside, label
from game.ui.widgets.layer import Help, Shortcuts
from game.worlds.levels import MeleeLevel
from game.worlds.measures import SKILLS

_FIRST_LIFE, _LATER_LIVES = SPEEDS[1], SPEEDS[2]
_MOST_PATHS, _MOST_CROSSES, _NAMED = 40, 500, 3
_LEGEND = "Each line is a failed life, and a cross is where one ended"
_KILLED = "  ·  A large orange cross is a soldier shot down"
_ABOUT = (
    "Every soldier, newborns included, has several lives with evolution off. The panel, the "
    "missions and the report card run this same test off screen. Training waits meanwhile."
)


class ExamScreen(Screen):
    """The field on the left, and the score so far on the right."""

    _view: ArenaView | MeleeView

    def __init__(self, stack: ScreenStack, session: TrainingSession) -> None:
        super().__init__(stack)
        self._session, self._ground = session, Ground()
        self._start()

    def update(self, seconds: float) -> None:
        exam = self.watched.exam
        if not exam.finished:
            self.pace.run(seconds, self.watched.tick)
        self._follow_exam()
        sounds = self._stack.sounds if self.pace.audible and not exam.finished else None
        if isinstance(view := self._view, MeleeView):  # on to another trial when this one ends
            live = view.melee.world.trials["live"]
            view.update(
                seconds,
                sounds,
                view.field if live[view.field] or not live.any() else int(live.argmax()),
            )
        else:
            view.update(seconds, sounds)

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | time_keys(self.pace, self._step)

    def help(self) -> Help:
        return Help(_ABOUT, {"Space, .": "Pause; advance one tick", "1 2 3 4": "Speed"})

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page, exam = Cutter(canvas.rect), self.watched.exam
        row = yield from top_bar(page, self.leave)
        yield label(row.rest, f"Testing {exam.team.name} on {exam.level.name}", 15, bold=True)
        status = page.bottom(28, 1)
        side = yield from side_panel(page)
        middle = Cutter(page.rest, 8)
        strip = Cutter(middle.bottom(30, 8))
        yield Picture(middle.rest, self._paint_field)
        if exam.finished:
            yield Button(side.bottom(34, 8), "Back to training", self.leave, primary=True)
            again, inspect = columns(side.bottom(30, 8), 2, 6)
            yield Button(again, "Test again", self._start)
            tip, failed = (
                "Go back, with the soldier who fails most selected",
                bool(self.watched.lacking),
            )
            yield Button(inspect, "Show the worst", self._show_worst, tip=tip, enabled=failed)
        else:
            yield from time_controls(strip, self.pace, self._step)
        if exam.finished and self.watched.lacking:
            yield aside(
                strip.rest, _LEGEND + _KILLED * ("survive" in self.watched.lacking), "center"
            )
        yield Picture(side.rest, self._paint_score)
        hints = (
            "Esc goes back to training"
            if exam.finished
            else "4 hurries  ·  Space pauses  ·  Esc stops the test"
        )
        yield from status_bar(self._stack, status, hints)

    def _start(self) -> None:
        self._slots = self._session.squad.ranking()
        self._newborn = self._session.drill.newborn()
        self.watched, self.pace = WatchedExam(self._session.scores.start_exam()), Pace(_FIRST_LIFE)
        self._score = self.watched.exam.score
        self._field: object = None
        self._follow_exam()
        self.rebuild()

    def _show_worst(self) -> None:
        [(place, _)] = self.watched.weakest(1)
        self._session.selected = self._slots[place]
        self.leave()

    def _step(self) -> None:
        self.pace.paused = True
        self.watched.tick()

    def _follow_exam(self) -> None:
        exam = self.watched.exam
        if exam.field is not self._field:
            if (
                self._field
                and self.pace.speed == _FIRST_LIFE
                and (len(self.watched.sittings) or len(exam.rounds)) == 1
            ):
                self.pace.speed = _LATER_LIVES
            self._field = field = exam.field
            self._view = (
                ArenaView(field.world) if isinstance(field, DrillField) else MeleeView(field)
            )
        if len(exam.rounds) > len(self._score.rounds):
            self._score = exam.score
            if exam.finished:
                self._session.scores.end_exam(exam)
                self._stack.sounds.play("milestone" if self._score.met else "saved")
                self.rebuild()

    def _paint_field(self, canvas: Canvas, rect: FRect) -> None:
        view, evidence = self._view, self.watched.evidence()
        if isinstance(view, MeleeView):
            view.show(canvas, rect, self.pace.blend)
            draw_banner(
                canvas,
                (rect.centerx, rect.top + 12),
                f"Team {self._slots[view.field] + 1}",
                rect.width,
            )
            return
        camera = view.camera(rect)
        if self.watched.exam.finished and evidence:
            draw_plan(canvas, camera, evidence.level, self._ground, scatters=False)
            _draw_failures(canvas, camera, evidence.failures, paths=True)
            if evidence.level.shuffle and evidence.failures:
                draw_banner(
                    canvas, (rect.centerx, rect.top + 12), "The layout that went worst", rect.width
                )
            return
        colours = [theme.GREEN if passing else theme.BLUE for passing in self.watched.passing()]
        view.draw(canvas, camera, self.pace.blend, colours)
        if evidence and not evidence.level.shuffle:
            _draw_failures(canvas, camera, evidence.failures, paths=False)

    def _paint_score(self, canvas: Canvas, rect: FRect) -> None:
        exam, score, rows = self.watched.exam, self._score, Cutter(rect)

        def say(text: str, colour: theme.Colour = theme.TEXT, gap: float = 4) -> None:
            height = canvas.paragraph_height(text, rect.width)
            if height <= rows.rest.height:
                canvas.paragraph(text, rows.top(height, gap), colour=colour)

        done = len(score.rounds)
        lives = f"{exam.lives} lives each" if exam.finished else f"Life {done + 1} of {exam.lives}"
        canvas.text(lives, rows.top(20, 4).midleft, colour=theme.MUTED)
        draw_meter(canvas, rows.top(4, 14), done / exam.lives, theme.BLUE)
        if not done:
            say(
                "A soldier turns green while it is passing." if exam.level.goal else "Testing…",
                theme.MUTED,
            )
            return
        if score.share is not None:
            ink = theme.GREEN if score.met else theme.ORANGE
            headline = f"{'✓ ' * score.met}{percent(score.share)} pass"
            canvas.text(headline, rows.top(44, 4).midleft, 30, ink, bold=True)
            say(score.verdict() or "", theme.MUTED, 14)
        if isinstance(exam.level, MeleeLevel):
            speed = bot_speed(exam.level)
            say(f"The squad's mean in a trial, with the bot at {speed:.0%} speed:", theme.MUTED)
        for reading in score.readings:
            say(reading.text)
        rows.top(12)
        for skill, count in self.watched.lacking.most_common():
            say(
                f"{count:,} {'life' if count == 1 else 'lives'} did not {SKILLS[skill].phrase}",
                theme.ORANGE if skill == "survive" else theme.PINK,
            )
        if weakest := self.watched.weakest(_NAMED):
            rows.top(12)
            say("Who fails most", theme.MUTED)
        for place, count in weakest:
            slot = self._slots[place]
            name = f"Soldier {slot + 1}{' (newborn)' * self._newborn[slot]}"
            say(f"{name}: {count} of {max(count, done)}")


def _draw_failures(canvas: Canvas, camera: Camera, failures: list[Failure], paths: bool) -> None:
    def spread(most: int) -> list[Failure]:
        return failures[:: max(1, -(-len(failures) // most))]

    with canvas.clipped(camera.rect):
        for failure in spread(_MOST_PATHS) if paths else ():
            points = np.asarray(failure.path) * camera.zoom + camera.rect.topleft
            canvas.path(points.tolist(), theme.mix(theme.PINK, theme.FLOOR, 0.55), 0.8)
        for failure in spread(_MOST_CROSSES):
            ink, size = (theme.ORANGE, 6) if failure.fell else (theme.PINK, 4)
            sprite(canvas, "cross", ink, camera.to_screen(*failure.path[-1].tolist()), size)
