"""The duel's lobby, where the player chooses who fights, or which fighter to train."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.control.duel.contenders import Contender, ContenderKind
from game.errors import InputError
from game.modes.duel import BOTS, FightTerms, warm_up_duel
from game.storage import fighters
from game.storage.catalogue import DUELLISTS, OpponentLabel
from game.storage.moves import load_moves
from game.training.trainers.duel.kinds import DUEL_TRAINERS, trainer_of
from game.training.trainers.duel.trainer import FighterPopulation
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import errors_in_dialog, errors_in_toast, pick
from game.ui.screens.duel.fight import FightScreen
from game.ui.screens.duel.training import DuelTrainingScreen
from game.ui.screens.ladder import OpponentLadder
from game.ui.screens.loading import LoadingScreen
from game.ui.views.showcase import DuelShow, ShadowBoxingShow
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.cards import Gallery
from game.ui.widgets.controls import Button, switch_for
from game.ui.widgets.layer import Help
from game.ui.widgets.layout import Column, FixedWidth, Grid, Row, Stretch
from game.ui.widgets.listing import ListItem, Preview
from game.ui.widgets.panel import Panel
from game.ui.widgets.slider import Slider, SliderScale

_PERSON = OpponentLabel("A person", "By keyboard or gamepad.")
_OWN = OpponentLabel("Yours", "A network that you trained.")
_TRAINERS = {
    "annbot": ("A small brain", "Seven senses and three outputs, bred for four goals at once."),
    "champion": ("A contender", "Richer senses, bred against the bots and its own hall of fame."),
    "grandmaster": ("A prizefighter", "A contender that also hunts for the habits that beat it."),
}


def open_duel(stack: ScreenStack) -> None:
    """Go to the lobby by way of a loading screen, which compiles the duel's kernels if need be."""
    work = warm_up_duel(load_moves(), watched=True)
    stack.visit(LoadingScreen(stack, work, 1, lambda: stack.show(DuelLobby(stack))))


class DuelLobby(Screen):
    """The screen that sets up a duel, with a card for each side's fighter.

    A fighter's file that is dropped on the window becomes the fighter on the right.
    """

    starts_focused = True

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self._ladder = OpponentLadder(stack, "duel")
        self.sides: list[Contender] = []
        # For each side: a built-in opponent's key, a saved fighter's file, or "" for a person.
        self._sources: list[str | Path] = []
        self._take_rung(self._ladder.next_rung)
        self.knock_out = True

    def open_file(self, path: Path) -> None:
        self._open(path, lambda fighter: self._choose_side(1, path, fighter.contender))

    def shown_files(self) -> list[Path]:
        return [source for source in self._sources if isinstance(source, Path)]

    def reload(self, path: Path) -> None:
        with errors_in_toast(self._stack, "That fighter stays as it was."):
            contender = fighters.load_fighter(path).contender
            for side in (side for side in (0, 1) if self._sources[side] == path):
                self.sides[side] = contender

    def help(self) -> Help:
        about = "Either side can be a person, a bot or a network. Two people share the keyboard."
        return Help(f"{about} To fight a friend's network, drop its file on this window.")

    def build(self, canvas: Canvas) -> LayoutPart:
        tip = "On: 400 damage ends a round. Off: whoever takes less damage in 60 s wins it."
        fight = Button("Fight", self._fight, primary=True, size="large")
        launch = Panel(Column(switch_for("Knock-outs", self, "knock_out", tip), Stretch(), fight))
        sides = Stretch(Grid(map(self._side_card, (0, 1)), gap=theme.PAD))
        ladder = Panel(self._ladder.strip(self._rung(), self._take_rung))
        body = Column(
            sides, Row(Stretch(ladder), FixedWidth(260, launch), gap=theme.PAD), gap=theme.PAD
        )
        train = Button("Train a fighter", self._choose_trainer, size="small")
        return self.page(
            "Duel",
            body,
            train,
            hints="Climb the ladder, or press a card to change a fighter.",
        )

    def _side_card(self, side: int) -> LayoutPart:
        """Return one side's card, with a slider for the iterations if it is a tree search bot."""
        title, contender = ("Left", "Right")[side], self.sides[side]
        label = DUELLISTS[str(key)][1] if (key := self._sources[side]) in DUELLISTS else _OWN
        preview: Callable[[], Preview] = partial(DuelShow, contender, side)
        if contender.style == ContenderKind.PERSON:
            label, preview = _PERSON, partial(ShadowBoxingShow, side)
        card = ListItem(
            contender.name, label.about, partial(self._choose, side), False, preview, label.rank
        )
        slider = None
        if contender.style in (ContenderKind.MCTS, ContenderKind.RANGED_MCTS):
            slider = Slider(
                "Futures it tries before each move",
                lambda: self.sides[side].iterations,
                partial(self._set_iterations, side),
                SliderScale(4, 1_000, 4),
                tip="The iterations of its tree search. More make it stronger.",
                name=f"{title}: iterations",
            )
        return Column(Stretch(Gallery(title, [card], 1, 1)), slider and Panel(slider))

    def _choose(self, side: int) -> None:
        """Open the dialog that picks the fighter for one side."""

        def take(source: str | Path, contender: Contender) -> None:
            built_in = isinstance(source, str) and source and _duellist(source)
            self._choose_side(side, source, built_in or contender)

        person = partial(take, "", Contender("", ContenderKind.PERSON))
        items: dict[str | Path, ListItem] = {
            "": ListItem(*_PERSON, person, preview=ShadowBoxingShow)
        }
        items |= {
            key: _card(DUELLISTS[key], partial(take, key, bot), partial(DuelShow, bot))
            for key, bot in BOTS.items()
        }
        items |= self._networks(lambda source, fighter: take(source, fighter.contender))
        sources = list(dict.fromkeys(["", *DUELLISTS, *items]))
        start = sources.index(self._sources[side]) if self._sources[side] in items else 0
        pick(self._stack, "Who fights?", [items[source] for source in sources], start=start)

    def _networks(
        self, on_choice: Callable[[str | Path, FighterPopulation], object]
    ) -> dict[str | Path, ListItem]:
        """Return a card for each network, under a built-in one's key or a saved one's path.

        Choosing a card calls `on_choice` with that key or path, and the loaded fighter.
        """
        own = ((path, path) for path in fighters.saved_fighters().values())
        paths: list[tuple[str | Path, Path]] = [*fighters.built_in_fighters().items(), *own]
        return {
            source: _card(
                DUELLISTS[source] if isinstance(source, str) else _own_label(path),
                partial(self._open, path, partial(on_choice, source)),
                partial(_preview, path),
            )
            for source, path in paths
        }

    def _open(self, path: Path, on_choice: Callable[[FighterPopulation], object]) -> None:
        """Load a fighter's file and pass the fighter to `on_choice`, or show why that failed."""
        with errors_in_dialog(self._stack, "That fighter cannot be opened"):
            on_choice(fighter := fighters.load_fighter(path))
            if senses := fighters.unknown_senses(fighter):
                self._stack.toast(f"These senses are unknown, and read 0: {', '.join(senses[:8])}")

    def _choose_side(self, side: int, source: str | Path, contender: Contender) -> None:
        self._sources[side], self.sides[side] = source, contender
        people = [n for n in (0, 1) if self.sides[n].style == ContenderKind.PERSON]
        for n in people:
            name = f"Player {n + 1}" if len(people) > 1 else "You"
            self.sides[n] = self.sides[n]._replace(name=name)
        self.rebuild()

    def _set_iterations(self, side: int, iterations: float) -> None:
        self.sides[side] = self.sides[side]._replace(iterations=int(iterations))

    def _fight(self) -> None:
        left, right = self.sides
        terms = FightTerms(knock_out=self.knock_out)
        self._stack.visit(FightScreen(self._stack, (left, right), terms, self._won))

    def _rung(self) -> str:
        """Return the key of the built-in opponent that a person is set to fight.

        The key is empty if no person plays, or if the opponent is not a built-in one at its
        standard strength.
        """
        [person, other] = sorted(self.sides, key=lambda side: side.style != ContenderKind.PERSON)
        rungs = (key for key in DUELLISTS if key in self._sources and other == _duellist(key))
        return next(rungs, "") if person.style == ContenderKind.PERSON else ""

    def _take_rung(self, key: str) -> None:
        self.sides = [Contender("You", ContenderKind.PERSON), _duellist(key)]
        self._sources = ["", key]
        self.rebuild()

    def _won(self, lead: int) -> Button | None:
        """Record a win on the ladder, and return a button for the next opponent if there is one."""

        def fight_on(key: str) -> None:
            self._stack.go_home()
            self._take_rung(key)
            self._fight()

        self._ladder.record_win(rung := self._rung(), lead)
        self.rebuild()
        if above := self._ladder.above(rung):
            return Button(f"Next: {DUELLISTS[above][0]}", partial(fight_on, above), primary=True)
        return None

    def _choose_trainer(self) -> None:
        def further(_: str | Path, fighter: FighterPopulation) -> None:
            self._train(trainer_of(fighter), fighter)

        items = [ListItem(*_TRAINERS[name], partial(self._train, name)) for name in DUEL_TRAINERS]
        cards = self._networks(further).values()
        items += [each._replace(title=f"Train on: {each.title}", preview=None) for each in cards]
        pick(self._stack, "Train a fighter", items)

    def _train(self, trainer: str, start: FighterPopulation | None = None) -> None:
        chosen = DUEL_TRAINERS[trainer](load_moves(), self._stack.new_seed(), start=start)
        self._stack.visit(DuelTrainingScreen(self._stack, chosen, _TRAINERS[trainer][0]))


def _duellist(key: str) -> Contender:
    """Return a built-in opponent, under the name that the window shows for it."""
    return fighters.contender_named(key)._replace(name=DUELLISTS[key][0])


def _own_label(path: Path) -> tuple[str, OpponentLabel]:
    """Return a saved fighter's name and label.

    Two fighters may have the same name, so the label says how far this one was trained.
    """
    try:
        fighter = fighters.load_fighter(path)
    except InputError:  # the error is shown if the player chooses this fighter
        return path.stem, _OWN
    return fighter.name, _OWN._replace(about=f"The best of {fighter.evaluations:,} networks tried.")


def _card(
    name_and_label: tuple[str, OpponentLabel],
    on_choice: Callback,
    preview: Callable[[], Preview | None],
) -> ListItem:
    name, label = name_and_label
    return ListItem(name, label.about, on_choice, preview=preview, badge=label.rank)


def _preview(path: Path) -> Preview | None:
    try:
        return DuelShow(fighters.load_fighter(path).contender)
    except InputError:  # the error is shown if the player chooses this fighter
        return None
