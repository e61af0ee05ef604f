"""Playing Fight or Flight against a team."""

from functools import partial

from game.control.person import Intent
from game.modes.melee import MeleeMatch, Outcome
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.playing import PlayingScreen
from game.ui.views.hud import vitals
from game.ui.views.melee import MeleeView
from game.ui.views.result import result_card
from game.ui.widgets.base import Part
from game.ui.widgets.controls import Button, option
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph, note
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
        self._stack.sounds.play("victory" if match.outcome == Outcome.WON else "defeat")
        self.rebuild()
        self.focus = self.first_choice()

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"r": self._retry, "t": self._switch_task}

    def build(self, canvas: Canvas) -> Part:
        match = self.match
        health = vitals(
            lambda: match.health,
            RULES.health,
            lambda: f"Score {match.score}  ·  {match.seconds_left} s left",
        )
        tasks = (
            option(
                task.name.title(),
                task,
                lambda: match.task,
                self._start,
                tip=_BRIEFS[task],
                size="small",
            )
            for task in Task
        )
        change = partial(choose_opponent, self._stack, match.task)
        opponent = Button(
            f"v {self._team.name[:16]}…", change, size="small", name="Change opponent"
        )
        card, verb = (
            self._card(match.outcome) if match.outcome else None,
            "swings" * (match.task == Task.FIGHT),
        )
        return self.field(
            Panel(health, 10), verb, *tasks, opponent, brief=_BRIEFS[match.task], card=card
        )

    def help(self) -> Help:
        more = {"R": "Retry", "T": "Switch between Fight and Flight"}
        return Help(_BRIEFS[self.match.task], self.keys_of_play | more)

    def _card(self, outcome: Outcome) -> Part:
        match, won = self.match, outcome == Outcome.WON
        downed = f"You downed {match.downed} of {NPCS}. " * (match.task == Task.FIGHT)
        touches = pickers.count(match.trial.touches, "time")
        parts = [
            Paragraph(
                f"{downed}{self._team.name} touched you {touches}.",
                15,
            ),
            Label(f"Score {match.score}", 24, theme.YELLOW, bold=True),
            note(f"Your best so far: {self._best[match.task]}"),
        ]
        buttons = [
            Button("Retry (R)", self._retry, primary=True),
            Button(f"Play {Task(1 - match.task).name.title()} (T)", self._switch_task),
            Button("Done", self.leave),
        ]
        return result_card(
            _WINS[match.task] if won else _LOSSES[outcome], int(not won), parts, buttons
        )

    def _start(self, task: Task) -> None:
        self.match = MeleeMatch(self._team.genomes[0], task, self._stack.rng)
        self.view = MeleeView(self.match, self._audience, ours=1)
        self.line_up()

    def _retry(self) -> None:
        self._start(self.match.task)

    def _switch_task(self) -> None:
        self._start(Task(1 - self.match.task))


def choose_opponent(stack: ScreenStack, task: Task = Task.FIGHT) -> None:
    """Ask for a team, and play against it."""

    def play(team: Team) -> None:
        go = stack.show if isinstance(stack.layers[0], MeleeMatchScreen) else stack.visit
        go(MeleeMatchScreen(stack, team, task))

    load = partial(pickers.open_team, stack, then=play)
    pickers.pick_team(stack, "Choose an opponent", load, for_melee=True)
