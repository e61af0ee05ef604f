"""The list of missions. None is locked."""

import contextlib
from collections.abc import Iterator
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
from game.ui.screens.chrome import Screen, status_bar, top_bar
from game.ui.screens.dialogs import Dialog, discard, toasting
from game.ui.screens.mission import MissionScreen, draw_stars
from game.ui.widgets.base import Callback, Cutter, Look, Widget, centred, grid
from game.ui.widgets.cards import Card
from game.ui.widgets.controls import Button, label
from game.ui.widgets.layer import Help

_ABOUT = (
    "One squad carries through from mission to mission, and is saved whenever you leave one. Play "
    "them in any order, and come back for more stars. Nothing else in the game waits on them."
)


class _MissionCard(Card):
    stars = 0

    def draw(self, canvas: Canvas, look: Look) -> None:
        super().draw(canvas, look)
        draw_stars(canvas, (self.rect.right - 62, self.rect.bottom - 19), self.stars, 7)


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

    stack.visit(MissionScreen(stack, session, move_on))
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

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page, missions = Cutter(canvas.rect), campaign.missions()
        row = yield from top_bar(page, self.leave, "Menu")
        tip = "Start the missions with recruits. Your stars stay, and the squad goes to the trash."
        yield Button(row.right(110, 12), "New squad", self._ask_new_squad, tip=tip)
        earned = sum(self.stars.get(mission.key, 0) for mission in missions)
        total = f"{earned} of {STARS * len(missions)} stars"
        yield label(row.right(140), total, colour=theme.YELLOW, anchor="midright", bold=True)
        yield label(row.rest, "Campaign", 15, bold=True)
        status = page.bottom(28)
        frame = centred(page.rest, 990, 530)
        upcoming = next((each for each in missions if not self.stars.get(each.key)), None)
        for number, (cell, mission) in enumerate(zip(grid(frame, 4, 4), missions, strict=False), 1):
            start = partial(start_mission, self._stack, mission)
            title = f"{number}. {mission.level.name}"
            card = _MissionCard(cell, title, mission.level, start, "Next" * (mission is upcoming))
            card.stars = self.stars.get(mission.key, 0)
            yield card
        yield from status_bar(self._stack, status, "Tab or the arrows choose  ·  Enter starts")

    def _ask_new_squad(self) -> None:
        def retire() -> None:
            with toasting(self._stack):
                if files.is_file(campaign.squad_path()):
                    library.discard(campaign.squad_path())
                self._stack.toast("The next mission will start with recruits.")

        text = "The present one goes to the trash, under Teams. Your stars stay."
        Dialog(self._stack, "Start a new squad?", text, {"New squad": retire}).show()
