"""Free training: any drill, with new recruits or a saved team."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from game.play.session import TrainingSession, new_squad
from game.storage.levels import built_in_level
from game.storage.roster import BATTLE_MAPS
from game.training.team import Team
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import Screen, status_bar, top_bar
from game.ui.screens.drill.screen import DrillScreen
from game.ui.widgets.base import Cutter, Widget, centred, grid
from game.ui.widgets.cards import Card
from game.ui.widgets.controls import Button, label
from game.ui.widgets.layer import Help, Shortcuts


def train_new(stack: ScreenStack, chosen: pickers.Chosen) -> None:
    """Open the drill screen with recruits."""
    drill = new_squad(chosen.level, stack.rng, chosen.rivals)
    stack.show(DrillScreen(stack, TrainingSession(drill)))


def train_saved(stack: ScreenStack, path: Path, recovered: bool = False) -> None:
    """Open the drill screen with the team in a file, or say why not."""

    def show(team: Team) -> None:
        session = TrainingSession.resumed(team, stack.rng, path, recovered)
        stack.show(DrillScreen(stack, session))

    pickers.open_team(stack, path, show)


def choose_saved(stack: ScreenStack) -> None:
    """Ask for a team to train."""
    pickers.pick_team(stack, "Load a team", partial(train_saved, stack))


class Drills(Screen):
    """A card for each built-in drill, or for a `scrimmage` on each battle map."""

    starts_focused = True

    def __init__(self, stack: ScreenStack, scrimmage: bool = False) -> None:
        super().__init__(stack)
        self._scrimmage = scrimmage
        maps = map(built_in_level, BATTLE_MAPS)
        self._drills = list(maps) if scrimmage else pickers.built_in_drills()

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"ctrl+o": partial(choose_saved, self._stack)}

    def help(self) -> Help:
        about = "Each drill starts fifty recruits. Once there, its tabs move them to any other."
        return Help(about, {"Ctrl+O": "Load a team"})

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page, stack = Cutter(canvas.rect), self._stack
        row = yield from top_bar(page, stack.go_home, "Menu")
        more, load = row.right(110, 6), row.right(110, 6)
        yield Button(load, "Load a team", partial(choose_saved, stack))
        pick = partial(pickers.pick_level, stack, partial(train_new, stack))
        yield Button(more, "More drills", pick, tip="Your own levels, and self-play on battle maps")
        title = "Train a new squad" + " in small battles" * self._scrimmage
        yield label(row.rest, title, 15, bold=True)
        status = page.bottom(28)
        frame = centred(page.rest, 990, 396)
        cells = grid(frame, 3, 2) if self._scrimmage else grid(frame, 4, 3)
        for index, (cell, level) in enumerate(zip(cells, self._drills, strict=True)):
            # The first drill starts unrewarded, as setting its slider is the first thing to learn.
            first = index == 0 and not self._scrimmage
            chosen = pickers.Chosen(level.changed(rewards={}) if first else level, {})
            start = partial(train_new, stack, chosen)
            yield Card(cell, level.name, level, start, "Start here" * (index == 0))
        yield from status_bar(stack, status, "Tab or the arrows choose  ·  Enter starts")
