"""The list of missions. None is locked."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from game.errors import InputError
from game.scenarios.campaign import STARS, Mission
from game.storage import campaign, files, library
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.host import Host
from game.ui.screens.chrome import status_bar, top_bar
from game.ui.screens.dialogs import Dialog
from game.ui.screens.drill.workshop import Workshop
from game.ui.screens.mission import MissionScreen, draw_stars
from game.ui.widgets.base import Cutter, Look, Widget, grid
from game.ui.widgets.cards import Card
from game.ui.widgets.controls import Button, label
from game.ui.widgets.layer import Help, Key, Layer

_ABOUT = (
    "One squad carries through from mission to mission, and is saved whenever you leave one. Play "
    "them in any order, and come back for more stars. Nothing else in the game waits on them."
)


class _MissionCard(Card):
    stars = 0

    def draw(self, canvas: Canvas, look: Look) -> None:
        super().draw(canvas, look)
        draw_stars(canvas, (self.rect.right - 62, self.rect.bottom - 19), self.stars, 7)


def play_on(host: Host) -> None:
    """The one obvious way in: the first lesson for a newcomer, and the list for anyone else."""
    try:
        stars = campaign.load_stars()
    except InputError as error:
        _offer_trash(host, error, campaign.progress_path(), partial(play_on, host))
        return
    host.show(CampaignScreen(host, stars))
    if not stars:
        start_mission(host, campaign.missions()[0])


def start_mission(host: Host, mission: Mission) -> None:
    """Take the campaign's squad there."""
    try:
        team = campaign.load_squad()
    except InputError as error:
        _offer_trash(host, error, campaign.squad_path(), partial(start_mission, host, mission))
        return
    workshop = Workshop.enlisted(team, mission.drill, host.rng, mission.rivals)
    later = campaign.missions()[campaign.missions().index(mission) + 1 :]

    def move_on() -> None:
        host.go_home()
        if later:
            start_mission(host, later[0])

    host.visit(MissionScreen(host, workshop, mission, move_on))


def _offer_trash(host: Host, error: InputError, path: Path, retry: Callable[[], object]) -> None:
    def set_aside() -> None:
        try:
            library.discard(path)
        except InputError as failure:
            host.toast(str(failure))
        else:
            retry()

    text = f"{error}\nThe file has not been changed. It can be moved to the trash folder."
    host.open(Dialog(host, "The campaign cannot be opened", text, {"Go on without it": set_aside}))


class CampaignScreen(Layer):
    """The first mission without a star is the one on offer."""

    starts_focused = True

    def __init__(self, host: Host, stars: dict[str, int]) -> None:
        super().__init__()
        self.stars = stars
        self._host = host

    def shortcuts(self) -> dict[Key, Callable[[], object]]:
        return {Key(pygame.K_ESCAPE): self._host.go_home}

    def help(self) -> Help:
        return Help(_ABOUT)

    def layout(self, canvas: Canvas) -> None:
        with contextlib.suppress(InputError):
            self.stars = campaign.load_stars()
        super().layout(canvas)

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page, missions = Cutter(canvas.rect), campaign.missions()
        row = yield from top_bar(page, self._host.go_home, "Menu")
        tip = "Start the missions with recruits. Your stars stay, and the squad goes to the trash."
        yield Button(row.right(110, 12), "New squad", self._ask_new_squad, tip=tip)
        earned = sum(self.stars.get(mission.key, 0) for mission in missions)
        total = f"{earned} of {STARS * len(missions)} stars"
        yield label(row.right(140), total, colour=theme.YELLOW, anchor="midright", bold=True)
        yield label(row.rest, "Campaign", 15, bold=True)
        status, frame = page.bottom(28), FRect(0, 0, 990, 530)
        frame.center = page.rest.center
        upcoming = next((each for each in missions if not self.stars.get(each.key)), None)
        for number, (cell, mission) in enumerate(zip(grid(frame, 4, 4), missions, strict=False), 1):
            start, title = (
                partial(start_mission, self._host, mission),
                f"{number}. {mission.level.name}",
            )
            card = _MissionCard(cell, title, mission.level, start, "Next" * (mission is upcoming))
            card.stars = self.stars.get(mission.key, 0)
            yield card
        yield from status_bar(self._host, status, "Tab or the arrows choose  ·  Enter starts")

    def _ask_new_squad(self) -> None:
        def retire() -> None:
            try:
                if files.is_file(campaign.squad_path()):
                    library.discard(campaign.squad_path())
                self._host.toast("The next mission will start with recruits.")
            except InputError as error:
                self._host.toast(str(error))

        text = "The present one goes to the trash folder. Your stars stay."
        self._host.open(Dialog(self._host, "Start a new squad?", text, {"New squad": retire}))
