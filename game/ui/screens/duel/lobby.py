"""Choosing who fights a duel, or what to train."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from game.control.duel.contenders import Contender, Style
from game.modes.duel import BOTS, FightTerms, warm_up_duel
from game.storage import fighters
from game.storage.fighters import load_moves
from game.training.trainers.duel import DUEL_TRAINERS, FighterPopulation, trainer_of
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import pick, telling
from game.ui.screens.duel.fight import FightScreen
from game.ui.screens.duel.training import DuelTrainingScreen
from game.ui.screens.loading import Loading
from game.ui.widgets.base import Cutter, Widget, centred, columns
from game.ui.widgets.controls import Button, heading, label, switch_for
from game.ui.widgets.layer import Help
from game.ui.widgets.listing import Item
from game.ui.widgets.slider import Scale, Slider

_ABOUT = {
    "random": "Presses buttons. A good first opponent.",
    "script": "Jumps in and kicks, always the same way.",
    "predictor": "Remembers what you did at each distance, and counters it.",
    "mcts": "Tree search. More iterations make it stronger.",
    "mcts-ranged": "Tree search that picks its moves by distance, and jumps out of corners.",
    "lookahead": "Takes every sure hit. Its model beat the paper's bot 198 times in 200.",
    "annbot": "An evolved network, made as the paper's was.",
    "champion": "An evolved network with richer senses and no search. The hardest.",
}
_TRAINERS = {
    "annbot": ("The paper's ANNBot", "Seven senses, three outputs, and nNEAT on four objectives."),
    "champion": ("Coevolution", "Ours: richer senses, against the bots and its own hall of fame."),
}


def open_duel(stack: ScreenStack) -> None:
    """Go to the lobby, compiling the duel first if this is its first time."""
    work = warm_up_duel(load_moves(), watched=True)
    stack.show(Loading(work, 1, lambda: stack.show(Lobby(stack))))


class Lobby(Screen):
    """A button for each side's fighter. A fighter's file dropped here takes the right side."""

    starts_focused = True

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self.sides = [Contender("You", Style.PERSON), BOTS["random"]]
        self.knock_out = True

    def open_file(self, path: Path) -> None:
        self._open(path, lambda fighter: self._choose_side(1, fighter.contender))

    def help(self) -> Help:
        about = "Either side can be a person, a bot or a network. Two people share the keyboard."
        return Help(f"{about} To fight a friend's network, drop its file on this window.")

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(centred(canvas.rect, 760, 380))
        yield label(page.top(44), "The duel", 32, bold=True)
        yield label(page.top(24, 22), "One against one, over three rounds.", 15, theme.MUTED)
        buttons = Cutter(page.bottom(38, 22))
        scoring = columns(page.bottom(28), 2, 40)[0]
        for side, cell in enumerate(map(Cutter, columns(page.rest, 2, 40))):
            title, contender = ("Left", "Right")[side], self.sides[side]
            yield heading(cell.top(20, 4), title)
            yield Button(cell.top(44, 8), contender.name, partial(self._choose, side), name=title)
            yield label(cell.top(20, 8), _ABOUT.get(contender.name, ""), theme.SMALL, theme.MUTED)
            if contender.style in (Style.MCTS, Style.RANGED_MCTS):
                yield Slider(
                    cell.top(33),
                    "Iterations",
                    partial(lambda side: self.sides[side].iterations, side),
                    partial(self._set_iterations, side),
                    Scale(4, 1_000, 4),
                    tip="How many futures it tries before each move. The paper's has 212.",
                    name=f"{title}: iterations",
                )
        tip = "On: 400 damage ends a round. Off, as in the paper: least damage in 60 s wins it."
        yield switch_for(scoring, "Knock-outs", self, "knock_out", tip)
        yield Button(buttons.left(160, 10), "Fight", self._fight, primary=True)
        yield Button(buttons.left(160, 10), "Train a fighter", self._choose_trainer)
        yield Button(buttons.left(100), "Back", self.leave)

    def _choose(self, side: int) -> None:
        choose = partial(self._choose_side, side)
        person = partial(choose, Contender("", Style.PERSON))
        items = [Item("A person", "By keyboard or gamepad.", person)]
        items += [Item(name, _ABOUT[name], partial(choose, bot)) for name, bot in BOTS.items()]
        items += self._networks(lambda fighter: choose(fighter.contender))
        pick(self._stack, "Who fights?", items, "")

    def _networks(self, then: Callable[[FighterPopulation], object]) -> list[Item]:
        files = [*fighters.built_in_fighters().items(), *fighters.saved_fighters().items()]
        return [
            Item(name, _ABOUT.get(name, "One of yours."), partial(self._open, path, then))
            for name, path in files
        ]

    def _open(self, path: Path, then: Callable[[FighterPopulation], object]) -> None:
        with telling(self._stack, "That fighter cannot be opened"):
            then(fighter := fighters.load_fighter(path))
            if senses := fighters.unknown_senses(fighter):
                self._stack.toast(f"These senses are unknown, and read 0: {', '.join(senses[:8])}")

    def _choose_side(self, side: int, contender: Contender) -> None:
        self.sides[side] = contender
        people = [n for n in (0, 1) if self.sides[n].style == Style.PERSON]
        for n in people:
            name = f"Player {n + 1}" if len(people) > 1 else "You"
            self.sides[n] = self.sides[n]._replace(name=name)
        self.rebuild()

    def _set_iterations(self, side: int, iterations: float) -> None:
        self.sides[side] = self.sides[side]._replace(iterations=int(iterations))

    def _fight(self) -> None:
        left, right = self.sides
        terms = FightTerms(knock_out=self.knock_out)
        self._stack.visit(FightScreen(self._stack, (left, right), terms))

    def _choose_trainer(self) -> None:
        def further(fighter: FighterPopulation) -> None:
            self._train(trainer_of(fighter), fighter)

        items = [Item(*_TRAINERS[name], partial(self._train, name)) for name in DUEL_TRAINERS]
        items += [
            each._replace(title=f"Train on: {each.title}") for each in self._networks(further)
        ]
        pick(self._stack, "Train a fighter", items, "")

    def _train(self, trainer: str, start: FighterPopulation | None = None) -> None:
        chosen = DUEL_TRAINERS[trainer](load_moves(), self._stack.new_seed(), start=start)
        self._stack.visit(DuelTrainingScreen(self._stack, chosen, _TRAINERS[trainer][0]))
