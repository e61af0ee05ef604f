"""The screen on which the player plays Fight or Flight against a team."""

from functools import partial
from pathlib import Path

from game.control.person import PlayerIntent
from game.modes.melee import MeleeOutcome, PlayerMelee
from game.storage import library
from game.storage.teams import load_team
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.dialogs import errors_in_toast, pick
from game.ui.screens.ladder import OpponentLadder
from game.ui.screens.playing import PlayingScreen
from game.ui.views.hud import vitals
from game.ui.views.melee import MeleeView
from game.ui.views.result import result_card
from game.ui.widgets.base import LayoutPart
from game.ui.widgets.controls import Button, option
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph, aside
from game.worlds.melee.state import NPCS, RULES, Task
from game.worlds.world import TICKS_PER_SECOND

_BRIEFS = {
    Task.FIGHT: "Down all four: back away as you swing. Five touches and you are out.",
    Task.FLIGHT: "You have no bat. Cross the green line before they touch you five times.",
}
_WINS = {Task.FIGHT: "You downed them all", Task.FLIGHT: "You escaped"}
_LOSSES = {MeleeOutcome.LOST: "They got you", MeleeOutcome.OUT_OF_TIME: "Out of time"}


class MeleeMatchScreen(PlayingScreen):
    """A screen for playing one task, Fight or Flight, against a team, with any number of retries.

    `path` is the team's file. If that changes, the next round is against the team as it is then.
    """

    def __init__(self, stack: ScreenStack, team: Team, task: Task, path: Path) -> None:
        super().__init__(stack)
        self._next_team, self._path = team, path
        self._ladders = {each: OpponentLadder(stack, each.name.lower()) for each in Task}
        self._start(task)

    @property
    def over(self) -> bool:
        return self.match.outcome is not None

    @property
    def _rung(self) -> str:
        """The team's key on the ladders of opponents if it is built in, or else ""."""
        return self._path.stem * (self._path in library.built_in_teams().values())

    def shown_files(self) -> list[Path]:
        return [self._path]

    def reload(self, path: Path) -> None:
        with errors_in_toast(self._stack, "You go on against the team as it was."):
            self._next_team = load_team(path)

    def tick(self, intent: PlayerIntent) -> None:
        self.match.person.intent = intent
        self.match.tick()

    def finish(self) -> None:
        match = self.match
        if match.outcome == MeleeOutcome.WON:
            self._ladders[match.task].record_win(self._rung, match.score)
        self._stack.sounds.play("victory" if match.outcome == MeleeOutcome.WON else "defeat")
        self.rebuild()
        self.focus = self.first_choice()

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"r": self._retry, "t": self._switch_task}

    def build(self, canvas: Canvas) -> LayoutPart:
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
            f"Against {self._team.name[:16]}", change, size="small", name="Change opponent"
        )
        card = self._card(match.outcome) if match.outcome else None
        verb = "swings" * (match.task == Task.FIGHT)
        return self.field(
            Panel(health, 10), verb, *tasks, opponent, brief=_BRIEFS[match.task], card=card
        )

    def help(self) -> Help:
        more = {"R": "Retry", "T": "Switch between Fight and Flight"}
        return Help(_BRIEFS[self.match.task], self.keys_of_play | more)

    def _card(self, outcome: MeleeOutcome) -> LayoutPart:
        match, won = self.match, outcome == MeleeOutcome.WON
        downed = f"You downed {match.downed} of {NPCS}. " * (match.task == Task.FIGHT)
        ladder = self._ladders[match.task]
        touches = pickers.count(match.trial.touches, "time")
        seconds, off_ladder = match.trial.tick / TICKS_PER_SECOND, self._rung not in ladder.rungs
        win = "The last one gave up" if match.routed else _WINS[match.task]
        parts = [
            Paragraph(
                f"{downed}{self._team.name} touched you {touches} in {seconds:.1f} seconds.",
                15,
            ),
            Label(f"Score {match.score}", 24, theme.YELLOW, bold=True),
            aside(f"They are not on the ladder for {match.task.name.title()}:")
            if off_ladder
            else None,
            ladder.strip(self._rung, self._climb),
        ]
        above = ladder.above(self._rung) if won else None
        onward = (
            [Button(f"Next: {ladder.rungs[above]}", partial(self._climb, above), primary=True)]
            if above
            else []
        )
        buttons = [
            *onward,
            Button("Retry (R)", self._retry, primary=not above),
            Button(f"Play {Task(1 - match.task).name.title()} (T)", self._switch_task),
            Button("Done", self.leave),
        ]
        return result_card(win if won else _LOSSES[outcome], int(not won), parts, buttons)

    def _start(self, task: Task) -> None:
        self._team = self._next_team
        self.match = PlayerMelee(self._team.genomes[0], task, self._stack.rng)
        self.view = MeleeView(self.match, self._motion_policy, ours=1)
        self.line_up()

    def _climb(self, rung: str) -> None:
        self._next_team, self._path = library.built_in_team(rung), library.built_in_teams()[rung]
        self._retry()

    def _retry(self) -> None:
        self._start(self.match.task)

    def _switch_task(self) -> None:
        self._start(Task(1 - self.match.task))


def choose_opponent(stack: ScreenStack, task: Task = Task.FIGHT) -> None:
    """Ask the player for a team, and start a match against it."""

    def play(path: Path, team: Team) -> None:
        go = stack.show if isinstance(stack.layers[0], MeleeMatchScreen) else stack.visit
        go(MeleeMatchScreen(stack, team, task, path))

    def load(path: Path) -> None:
        pickers.open_team(stack, path, partial(play, path))

    built_in, cards = library.built_in_teams().values(), pickers.team_items(load, for_melee=True)
    wins = {each: OpponentLadder(stack, each.name.lower()).best for each in Task}
    for path in cards.keys() & built_in:
        if beaten := [each.name.title() for each in Task if path.stem in wins[each]]:
            cards[path] = cards[path]._replace(title=f"{cards[path].title}  ✓ {', '.join(beaten)}")
    text = (
        "Start with the cubs: each win offers the next rung. Teams that you save appear here too."
    )
    pick(stack, "Choose an opponent", list(cards.values()), text=text)
