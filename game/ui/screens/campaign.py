"""The list of missions. None is locked."""

import contextlib
from functools import partial
from pathlib import Path

from game.errors import InputError
from game.play.campaign import MissionSession
from game.storage import campaign, files, library
from game.training.missions import STARS, Mission
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import Dialog, discard, toasting
from game.ui.screens.mission import MissionScreen
from game.ui.widgets.base import Callback, Part
from game.ui.widgets.cards import Gallery
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help
from game.ui.widgets.text import Label

_ABOUT = (
    "One squad carries through from mission to mission, and is saved whenever you leave one. Play "
    "them in any order, and come back for more stars. Nothing else in the game waits on them."
)


def play_on(stack: ScreenStack) -> None:
    """Open the campaign: at its first mission for a newcomer, and at the list for anyone else."""
    try:
        stars = campaign.load_stars()
    except InputError as error:
        _offer_trash(stack, error, campaign.progress_path(), partial(play_on, stack))
        return
    stack.show(CampaignScreen(stack, stars))
    if not stars:
        start_mission(stack, campaign.missions()[0])


def start_mission(stack: ScreenStack, mission: Mission) -> None:
    """Open a mission with the campaign's squad, or say why the squad cannot be loaded."""
    try:
        team = campaign.load_squad()
    except InputError as error:
        _offer_trash(stack, error, campaign.squad_path(), partial(start_mission, stack, mission))
        return
    session = MissionSession(mission, team, stack.rng)
    later = campaign.missions()[campaign.missions().index(mission) + 1 :]

    def move_on() -> None:
        stack.go_home()
        if later:
            start_mission(stack, later[0])

    stack.visit(MissionScreen(stack, session, move_on, last=not later))
    if team:
        pickers.warn(stack, team)


def _offer_trash(stack: ScreenStack, error: InputError, path: Path, retry: Callback) -> None:
    text = f"{error}\nThe file has not been changed. It can be moved to the trash folder."
    choices = {"Go on without it": partial(discard, stack, path, retry)}
    Dialog(stack, "The campaign cannot be opened", text, choices).show()


class CampaignScreen(Screen):
    """The first mission without a star is the one on offer."""

    starts_focused = True

    def __init__(self, stack: ScreenStack, stars: dict[str, int]) -> None:
        super().__init__(stack)
        self.stars = stars

    def help(self) -> Help:
        return Help(_ABOUT)

    def layout(self, canvas: Canvas) -> None:
        with contextlib.suppress(InputError):
            self.stars = campaign.load_stars()
        super().layout(canvas)
        self._cards.show(self._upcoming)

    def build(self, canvas: Canvas) -> Part:
        missions, cards = campaign.missions(), []
        stars = [self.stars.get(mission.key, 0) for mission in missions]
        upcoming = stars.index(0) if 0 in stars else None
        for index, mission in enumerate(missions):
            start, badge = (
                partial(start_mission, self._stack, mission),
                "Next" * (index == upcoming),
            )
            card = pickers.level_item(mission.level, start, badge, mission.rivals)
            cards.append(card._replace(title=f"{index + 1}. {card.title}", stars=stars[index]))
        self._cards = Gallery("List", cards, 5, 3)
        self._upcoming = upcoming or 0
        tip = "Start the missions with recruits. Your stars stay, and the squad goes to the trash."
        total = Label(
            f"{sum(stars)} of {STARS * len(missions)} stars", colour=theme.YELLOW, bold=True
        )
        recruit = Button("New squad", self._ask_new_squad, tip=tip, size="small")
        return self.page("Campaign", self._cards, total, Part(), recruit)

    def _ask_new_squad(self) -> None:
        def retire() -> None:
            with toasting(self._stack):
                if files.is_file(campaign.squad_path()):
                    library.discard(campaign.squad_path())
                self._stack.toast("The next mission will start with recruits.")

        text = "The present one goes to the trash, under Teams. Your stars stay."
        Dialog(self._stack, "Start a new squad?", text, {"New squad": retire}).show()
