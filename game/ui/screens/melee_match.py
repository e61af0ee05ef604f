"""The screen on which the player plays Fight or Flight against a team."""

from functools import partial
from pathlib import Path

from game.control.person import PlayerIntent
from game.modes.pack_match import ROUNDS, WINS, PackMatch, PackRound, RoundOutcome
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
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph, aside
from game.worlds.melee.state import NPCS, Task

_BRIEFS = {
    Task.FIGHT: "Fight: down all four, and keep them from getting behind you.",
    Task.FLIGHT: "Flight: get out of the green box, which moves with them. You are faster.",
}
_RULES = (
    f"The rounds are Fight and Flight in turn, and you must win {WINS} of {ROUNDS}. The number "
    "beside each of the pack is its tactic, or mode: the part of its network that is steering it."
)
_TIPS = {
    Task.FIGHT: "The bat guards only your front. Back away, so that they come at you one by one.",
    Task.FLIGHT: "Draw them to one side, and then turn for the gap that they leave.",
}
_WINS = {Task.FIGHT: "You downed them all", Task.FLIGHT: "You escaped"}
_LOSSES = {RoundOutcome.LOST: "They got you", RoundOutcome.OUT_OF_TIME: "Out of time"}
_VIEW_MARGIN = 50  # arena units that are in view beyond the NPCs' starting places


class MeleeMatchScreen(PlayingScreen):
    """A screen for playing matches of Fight or Flight against a team.

    `path` is the team's file. If that changes, the next match is against the team as it is then.
    """

    def __init__(self, stack: ScreenStack, team: Team, path: Path) -> None:
        super().__init__(stack)
        self._next_team, self._path = team, path
        self._ladder = OpponentLadder(stack, "pack")
        self._new_match()

    @property
    def round(self) -> PackRound:
        """The round that is being played, or has just ended."""
        return self.match.rounds[-1]

    @property
    def over(self) -> bool:
        return self.round.outcome is not None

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
        self.round.person.intent = intent
        self.round.tick()

    def finish(self) -> None:
        if won := self.round.outcome == RoundOutcome.WON:
            _rounds_won(self._stack, self.round.task).record_win(self._rung, self.round.score)
        if self.match.won:
            self._ladder.record_win(self._rung, self.match.score)
        self._stack.sounds.play("victory" if won else "defeat")
        self.rebuild()
        self.focus = self.first_choice()

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"r": self._new_match}

    def build(self, canvas: Canvas) -> LayoutPart:
        now, match = self.round, self.match
        stage = f"Round {len(match.rounds)} of {ROUNDS}: {now.task.name.title()}"
        health = vitals(
            lambda: now.health,
            now.terms.health,
            lambda: f"{stage}  ·  {match.wins} won  ·  {now.seconds_left} s left",
        )
        change = partial(choose_opponent, self._stack)
        opponent = Button(
            f"Against {self._team.name[:16]}", change, size="small", name="Change opponent"
        )
        card = self._card(now.outcome) if now.outcome else None
        verb = "swings" * (now.task == Task.FIGHT)
        modes = (
            aside("Each number is the tactic in use  ·")
            if len(self._team.genomes[0].modes) > 1
            else None
        )
        tools = filter(None, [opponent, modes])
        return self.field(Panel(health, 10), verb, *tools, brief=_BRIEFS[now.task], card=card)

    def help(self) -> Help:
        return Help(_RULES, self.keys_of_play | {"R": "Start the match again"})

    def _card(self, outcome: RoundOutcome) -> LayoutPart:
        now, match, won = self.round, self.match, outcome == RoundOutcome.WON
        downed = f"You downed {now.downed} of {NPCS}. " * (now.task == Task.FIGHT)
        touches, seconds = pickers.count(now.trial.touches, "time"), now.trial.tick / now.terms.rate
        story = Paragraph(f"{downed}They touched you {touches} in {seconds:.1f} seconds.", 15)
        title = _WINS[now.task] if won else _LOSSES[outcome]
        tip = None if won else Paragraph(_TIPS[now.task])
        again = partial(Button, "New match (R)", self._new_match)
        done = Button("Done", self.leave)
        if not match.over:
            standing = f"You have won {match.wins} of {len(match.rounds)}, and need {WINS}."
            onward = Button(f"Next: {match.next_task.name.title()}", self._go_on, primary=True)
            lines = [story, Paragraph(standing, 15, theme.YELLOW, bold=True)]
            return result_card(title, int(not won), [*lines, tip], [onward, again(), done])
        ladder = self._ladder
        parts = [
            Paragraph(
                f"{title}. You won {match.wins} and lost {len(match.rounds) - match.wins}.",
                15,
            ),
            Label(f"Score {match.score}", 24, theme.YELLOW, bold=True),
            None if self._rung in ladder.rungs else aside("They are not on the ladder:"),
            ladder.strip(self._rung, self._climb),
        ]
        buttons = [again(primary=True), done]
        if match.won and (above := ladder.above(self._rung)):
            climb = partial(self._climb, above)
            buttons = [Button(f"Next: {ladder.rungs[above]}", climb, primary=True), again(), done]
        title = "You win the match" if match.won else "They win the match"
        return result_card(title, int(not match.won), parts, buttons)

    def _new_match(self) -> None:
        self._team = self._next_team
        self.match = PackMatch(self._team.genomes[0], self._stack.rng)
        self._show_round()

    def _go_on(self) -> None:
        self.match.go_on()
        self._show_round()

    def _show_round(self) -> None:
        terms = self.round.terms
        self.view = view = MeleeView(self.round, self._motion_policy, ours=1)
        view.viewport.span = 2 * (terms.start_distance + terms.escape_margin + _VIEW_MARGIN)
        self.pace.rate = terms.rate
        self.line_up()

    def _climb(self, rung: str) -> None:
        self._next_team, self._path = library.built_in_team(rung), library.built_in_teams()[rung]
        self._new_match()


def _rounds_won(stack: ScreenStack, task: Task) -> OpponentLadder:
    """Return the record of the packs against which the player has won a round of one task."""
    return OpponentLadder(stack, task.name.lower())


def choose_opponent(stack: ScreenStack) -> None:
    """Ask the player for a team, and start a match against it."""

    def play(path: Path, team: Team) -> None:
        go = stack.show if isinstance(stack.layers[0], MeleeMatchScreen) else stack.visit
        go(MeleeMatchScreen(stack, team, path))

    def load(path: Path) -> None:
        pickers.open_team(stack, path, partial(play, path))

    built_in, cards = library.built_in_teams().values(), pickers.team_items(load, for_melee=True)
    wins = {each: _rounds_won(stack, each).best for each in Task}
    for path in cards.keys() & built_in:
        if beaten := [each.name.title() for each in Task if path.stem in wins[each]]:
            cards[path] = cards[path]._replace(title=f"{cards[path].title}  ✓ {', '.join(beaten)}")
    text = "Start with the jackals: each win offers the next rung. Your teams appear here too."
    pick(stack, "Choose an opponent", list(cards.values()), text=text)
