"""Playing Fight or Flight against a team."""

from collections.abc import Iterator
from functools import partial

from pygame import FRect

from game.control.person import Intent
from game.modes.melee import MeleeMatch, Outcome
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.player_input import AimingField
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import status_bar, top_bar
from game.ui.screens.playing import PlayingScreen
from game.ui.views.hud import draw_banner, draw_hud, result_card
from game.ui.views.melee import MeleeView
from game.ui.widgets.base import Cutter, Picture, Widget, columns
from game.ui.widgets.controls import Button, label, option
from game.ui.widgets.layer import Help, Shortcuts
from game.worlds.melee.state import NPCS, RULES, Task

_BRIEFS = {
    Task.FIGHT: "Down all four with the bat. Five touches and you are out.",
    Task.FLIGHT: "You have no bat. Cross the green line before they touch you five times.",
}
_WINS = {Task.FIGHT: "You downed them all", Task.FLIGHT: "You escaped"}
_LOSSES = {Outcome.LOST: "They got you", Outcome.OUT_OF_TIME: "Out of time"}


class MeleeMatchScreen(PlayingScreen):
    """One task against one team, as often as the player likes."""

    def __init__(self, stack: ScreenStack, team: Team, task: Task = Task.FIGHT) -> None:
        super().__init__(stack)
        self._team = team
        self._best: dict[Task, int] = {}
        self._start(task)

    @property
    def over(self) -> bool:
        return self.match.outcome is not None

    def tick(self, intent: Intent) -> None:
        self.match.person.intent = intent
        self.match.tick()

    def finish(self) -> None:
        match = self.match
        self._best[match.task] = max(self._best.get(match.task, 0), match.score)
        if match.outcome == Outcome.WON:
            self._stack.sounds.play("milestone")
        self.rebuild()
        self.focus = self.find("Retry (R)")

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"r": self._retry, "t": self._switch_task}

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(canvas.rect)
        row = yield from top_bar(page, self.leave, "Menu")
        status = page.bottom(28)
        self._field = page.rest.inflate(-16, -16)
        for task in Task:
            cell, name = row.left(70, 4), task.name.title()
            yield option(cell, name, task, lambda: self.match.task, self._start, tip=_BRIEFS[task])
        row.left(12)
        change = partial(choose_opponent, self._stack, self.match.task)
        yield Button(row.right(150), "Change opponent", change)
        yield label(row.rest, f"against {self._team.name}", 15, bold=True)
        yield Picture(self._field, self._paint_field)
        if outcome := self.match.outcome:
            yield from self._result(outcome)
        else:
            yield AimingField(self._field, self.player_input)
        verb = "swings" * (self.match.task == Task.FIGHT)
        yield from status_bar(self._stack, status, self.hints(verb, "R retries", "T switches task"))

    def help(self) -> Help:
        more = {"R": "Retry", "T": "Switch between Fight and Flight"}
        return Help(_BRIEFS[self.match.task], self.keys_of_play | more)

    def _result(self, outcome: Outcome) -> Iterator[Widget]:
        match, frame = self.match, FRect(0, 0, 440, 170)
        frame.midbottom = self._field.centerx, self._field.bottom - 16
        ink = theme.GREEN if outcome == Outcome.WON else theme.ORANGE
        title = _WINS[match.task] if outcome == Outcome.WON else _LOSSES[outcome]
        score = f"Score {match.score}  ·  best so far {self._best[match.task]}"
        inside = yield from result_card(frame, theme.PANEL, title, ink, score)
        downed = f"{match.downed} of {NPCS} downed  ·  " * (match.task == Task.FIGHT)
        touches = pickers.count(match.trial.touches, "time")
        details = f"{downed}touched {touches}  ·  {match.seconds_left} s left"
        yield label(inside.top(22), details, colour=theme.MUTED)
        retry, switch = columns(inside.bottom(34), 2, 8)
        yield Button(retry, "Retry (R)", self._retry, primary=True)
        yield Button(switch, f"Play {Task(1 - match.task).name.title()} (T)", self._switch_task)

    def _paint_field(self, canvas: Canvas, rect: FRect) -> None:
        match = self.match
        self.view.show(canvas, rect, self.pace.blend)
        score = f"Score {match.score}  ·  {match.seconds_left} s left"
        draw_hud(canvas, (rect.centerx, rect.top + 10), match.health, RULES.health, score)
        if self.pace.paused and match.outcome is None:
            draw_banner(canvas, (rect.centerx, rect.top + 52), _BRIEFS[match.task])
        self.draw_prompt(canvas, (rect.centerx, rect.bottom - 60), begun=match.trial.tick > 0)

    def _start(self, task: Task) -> None:
        self.match = MeleeMatch(self._team.genomes[0], task, self._stack.rng)
        self.view = MeleeView(self.match)
        self.line_up()

    def _retry(self) -> None:
        self._start(self.match.task)

    def _switch_task(self) -> None:
        self._start(Task(1 - self.match.task))


def choose_opponent(stack: ScreenStack, task: Task = Task.FIGHT) -> None:
    """Ask for a team, and play against it."""

    def play(team: Team) -> None:
        stack.show(MeleeMatchScreen(stack, team, task))

    load = partial(pickers.open_team, stack, then=play)
    pickers.pick_team(stack, "Choose an opponent", load, for_melee=True)
