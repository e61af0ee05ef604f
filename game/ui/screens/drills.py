"""The menu for free training, in which any drill can be run with a new squad or a saved team."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from game.play.session import TrainingSession, new_squad
from game.storage.catalogue import EASY_TEAM, SCRIMMAGE_MAPS
from game.storage.levels import built_in_level
from game.training.team import Rivals, Team
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import level_pickers, pickers
from game.ui.screens.chrome import Screen
from game.ui.screens.drill.screen import DrillScreen
from game.ui.views.showcase import cached_team
from game.ui.widgets.base import LayoutPart
from game.ui.widgets.cards import Gallery
from game.ui.widgets.controls import Button, option
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.listing import ListItem
from game.worlds.levels import Level


def train_new(stack: ScreenStack, chosen: level_pickers.ChosenLevel) -> None:
    """Open the drill screen on the chosen level, with a new, untrained squad."""
    drill = new_squad(chosen.level, stack.rng, chosen.rivals)
    stack.show(DrillScreen(stack, TrainingSession(drill)))


def train_saved(stack: ScreenStack, path: Path, recovered: bool = False) -> None:
    """Open the drill screen with the team in a file, or show why it cannot be opened.

    `recovered` means that the file is an autosave, left by a game that ended without saving.
    """

    def show(team: Team) -> None:
        session = TrainingSession.resumed(team, stack.rng, path, recovered)
        stack.show(DrillScreen(stack, session))

    pickers.open_team(stack, path, show)


def choose_saved(stack: ScreenStack) -> None:
    """Ask the player for a team, and open the drill screen with it."""
    pickers.pick_team(stack, "Load a team", partial(train_saved, stack))


class DrillMenu(Screen):
    """A menu with three pages of cards: built-in drills, scrimmages and all levels."""

    starts_focused = True

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self._open = "Drills"

        def cards(levels: Iterable[Level], rivals: Rivals) -> list[ListItem]:
            starts = (
                (level, partial(train_new, stack, level_pickers.ChosenLevel(level, dict(rivals))))
                for level in levels
            )
            return [level_pickers.level_item(*each) for each in starts]

        # The first drill starts with no rewards, as the player's first lesson is to set a slider.
        first, *rest = level_pickers.built_in_drills()
        opener, *drills = cards([first.changed(rewards={}), *rest], {})
        # Scrimmages get a fixed opponent. A squad's own past champions improve as it does, so its
        # score against them alone would not show that it is learning.
        easy = cached_team(EASY_TEAM)
        maps = (built_in_level(name).changed(against=(easy.name,)) for name in SCRIMMAGE_MAPS)
        self._pages = {
            "Drills": Gallery("List", [opener._replace(badge="Start here"), *drills], 5, 3),
            "Scrimmage": Gallery("List", cards(maps, {easy.name: easy.fighters}), 4, 2),
            "All levels": Gallery(
                "List", level_pickers.level_items(stack, partial(train_new, stack)), 4, 3
            ),
        }

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"ctrl+o": partial(choose_saved, self._stack)}

    def help(self) -> Help:
        about = (
            "Each card starts fifty recruits, who can then be moved to any other. A drill teaches "
            "one skill. A scrimmage trains them in small battles."
        )
        return Help(about, {"Ctrl+O": "Load a team"})

    def build(self, canvas: Canvas) -> LayoutPart:
        tabs = (
            option(name, name, lambda: self._open, self._turn_to, size="small")
            for name in self._pages
        )
        load = Button("Load a team", partial(choose_saved, self._stack), size="small")
        title = "Train a new squad" + " in small battles" * (self._open == "Scrimmage")
        return self.page(title, self._pages[self._open], *tabs, LayoutPart(), load)

    def _turn_to(self, page: str) -> None:
        self._open = page
        self.rebuild()
