"""Playing Fight or Flight against a team."""

from collections.abc import Iterator
from functools import partial

import pygame
from pygame import FRect

from game.modes.melee_match import MeleeMatch, Outcome
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import status_bar, top_bar
from game.ui.screens.playing import PlayingScreen
from game.ui.views.hud import draw_banner, draw_hud
from game.ui.views.melee import MeleeView
from game.ui.widgets import Button, Cutter, Help, Key, Picture, Shortcuts, Widget, columns, label
from game.ui.widgets.aiming import AimingField
from game.worlds.melee.state import NPCS, RULES, Task

_BRIEFS = {
    Task.FIGHT: "Down all four with the bat. Five touches and you are out.",
    Task.FLIGHT: "You have no bat. Cross the green line before they touch you five times.",
}
_TITLES = {
    (Task.FIGHT, Outcome.WON): "You downed them all",
    (Task.FLIGHT, Outcome.WON): "You escaped",
    (Task.FIGHT, Outcome.LOST): "They got you",
    (Task.FLIGHT, Outcome.LOST): "They got you",
    (Task.FIGHT, Outcome.OUT_OF_TIME): "Out of time",
    (Task.FLIGHT, Outcome.OUT_OF_TIME): "Out of time",
}


class MeleeMatchScreen(PlayingScreen):
    """One task against one team, as often as the player likes."""

    def __init__(self, stack: ScreenStack, team: Team, task: Task = Task.FIGHT) -> None:
        super().__init__(stack)
        self._team = team
        self._best: dict[Task, int] = {}
        self._field = FRect()
        self._start(task)

    @property
    def over(self) -> bool:
        return self.match.outcome is not None

    def tick(self) -> None:
        self.match.person.intent = self.player_input.intent(self.view.camera(self._field))
        self.match.tick()

    def finish(self) -> None:
        match = self.match
        self._best[match.task] = max(self._best.get(match.task, 0), match.score)
        if match.outcome == Outcome.WON:
            self._stack.sounds.play("milestone")
        self.rebuild()
        self.focus = self.find("Retry (R)")

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self.view.update(seconds, self._stack.sounds)

    def shortcuts(self) -> Shortcuts:
        return {
            Key(pygame.K_r): self._retry,
            Key(pygame.K_t): self._switch_task,
            Key(pygame.K_p): self.let_go,
            Key(pygame.K_ESCAPE): self.leave,
        }

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(canvas.rect)
        row = yield from top_bar(page, self.leave, "Menu")
        status = page.bottom(28)
        self._field = page.rest.inflate(-16, -16)
        for task in Task:
            name, start = task.name.title(), partial(self._start, task)
            yield Button(
                row.left(70, 4), name, start, tip=_BRIEFS[task], selected=task == self.match.task
            )
        row.left(12)
        yield Button(row.right(150), "Change opponent", self._pick_team)
        yield label(row.rest, f"against {self._team.name}", 15, bold=True)
        if self.over:
            yield Picture(self._field, self._paint_field)
        else:
            yield AimingField(self._field, self._paint_field, self.player_input)
        yield Picture(self._field, self._paint_hud)
        if outcome := self.match.outcome:
            yield from self._result(outcome)
        verb = "swings" * (self.match.task == Task.FIGHT)
        yield from status_bar(self._stack, status, self.hints(verb, "R retries", "T switches task"))

    def help(self) -> Help:
        more = {"R": "Retry", "T": "Switch between Fight and Flight"}
        return Help(_BRIEFS[self.match.task], self.keys_of_play | more)

    def _result(self, outcome: Outcome) -> Iterator[Widget]:
        match, frame = self.match, FRect(0, 0, 440, 170)
        frame.midbottom = self._field.centerx, self._field.bottom - 16
        yield Picture(frame, lambda canvas, rect: canvas.box(rect, theme.PANEL, theme.LINE, 12))
        inside = Cutter(frame, 20)
        ink = theme.GREEN if outcome == Outcome.WON else theme.ORANGE
        yield label(inside.top(30, 6), _TITLES[match.task, outcome], 22, ink, bold=True)
        yield label(
            inside.top(22), f"Score {match.score}  ·  best so far {self._best[match.task]}", 15
        )
        downed = f"{match.downed} of {NPCS} downed  ·  " * (match.task == Task.FIGHT)
        touched = (
            f"touched {pickers.count(match.trial.touches, 'time')}  ·  {match.seconds_left} s left"
        )
        yield label(inside.top(22), downed + touched, colour=theme.MUTED)
        retry, switch = columns(inside.bottom(34), 2, 8)
        yield Button(retry, "Retry (R)", self._retry, primary=True)
        yield Button(switch, f"Play {Task(1 - match.task).name.title()} (T)", self._switch_task)

    def _paint_hud(self, canvas: Canvas, rect: FRect) -> None:
        match, hud = self.match, FRect(rect.centerx - 200, rect.top + 10, 400, 30)
        score = f"Score {match.score}  ·  {match.seconds_left} s left"
        draw_hud(canvas, hud, match.health, RULES.health, score)
        if self.pace.paused and match.outcome is None:
            draw_banner(canvas, (rect.centerx, rect.top + 52), _BRIEFS[match.task])
        self.draw_prompt(canvas, (rect.centerx, rect.bottom - 60), begun=match.trial.tick > 0)

    def _start(self, task: Task) -> None:
        self.match = MeleeMatch(self._team.genomes[0], task, self._stack.rng)
        self.view = MeleeView(self.match)
        self.line_up()

    def _paint_field(self, canvas: Canvas, rect: FRect) -> None:
        self.view.show(canvas, rect, self.pace.blend)

    def _retry(self) -> None:
        self._start(self.match.task)

    def _switch_task(self) -> None:
        self._start(Task(1 - self.match.task))

    def _pick_team(self) -> None:
        choose_opponent(self._stack, self.match.task)


def choose_opponent(stack: ScreenStack, task: Task = Task.FIGHT) -> None:
    """Ask for a team, and play against it."""

    def play(team: Team) -> None:
        stack.show(MeleeMatchScreen(stack, team, task))

    pickers.pick_team(
        stack,
        "Choose an opponent",
        lambda path: pickers.open_team(stack, path, play),
        for_melee=True,
    )
