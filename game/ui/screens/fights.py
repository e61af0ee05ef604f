"""The menu of the modes in which the player fights, commands or watches a fight."""

from collections.abc import Callable
from functools import partial

from game.storage.levels import built_in_level
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.battle_setup import BattleSetupScreen
from game.ui.screens.chrome import Screen
from game.ui.screens.drill.screen import train_team
from game.ui.screens.duel.lobby import open_duel
from game.ui.screens.melee_match import choose_opponent
from game.ui.screens.nemesis import open_nemesis
from game.ui.views.showcase import (
    DrillShow,
    ShadowBoxingShow,
    cached_team,
    level_preview,
    team_preview,
)
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.cards import Gallery
from game.ui.widgets.layer import Help
from game.ui.widgets.listing import ListItem, Preview


class FightMenu(Screen):
    """A menu with a card for each fighting mode."""

    starts_focused = True

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)

        def set_up(mode: str) -> Callback:
            return lambda: stack.visit(BattleSetupScreen(stack, mode, partial(train_team, stack)))

        def on(level: str) -> Callable[[], Preview]:
            return lambda: level_preview(built_in_level(level), close_up=True)

        def pack(team: str, level: str) -> Callable[[], Preview]:
            return lambda: DrillShow(cached_team(team), built_in_level(level), ours=1)

        def spar() -> Preview:
            return team_preview(cached_team("brutes"), theme.THEIRS)

        modes: list[tuple[str, str, str, Callback, Callable[[], Preview]]] = [
            (
                "Battle",
                "You command",
                "Plan the attack, and lead three fire teams.",
                set_up("battle"),
                on("depot"),
            ),
            ("Spar", "You play", "Take any kit against any team.", set_up("sparring"), spar),
            (
                "Territory",
                "You command",
                "Send three fire teams to take and hold the points.",
                set_up("territory"),
                on("outposts"),
            ),
            (
                "Nemesis",
                "You play",
                "Wave after wave, from a squad that studies how you play.",
                partial(open_nemesis, stack),
                pack("jackals", "fight"),
            ),
            (
                "Fight or Flight",
                "You play",
                "Beat a pack of four with a bat, and then escape it without one.",
                partial(choose_opponent, stack),
                pack("wolves", "flight"),
            ),
            (
                "Duel",
                "You play",
                "One on one, against a friend, a bot or a network.",
                partial(open_duel, stack),
                ShadowBoxingShow,
            ),
        ]
        cards = [
            ListItem(name, about, go, preview=show, badge=role)
            for name, role, about, go, show in modes
        ]
        self._cards = Gallery("List", cards, 3, 2)

    def help(self) -> Help:
        return Help("Any team that you have trained and saved can take part in all but the duel.")

    def build(self, canvas: Canvas) -> LayoutPart:
        return self.page("Fight", self._cards)
