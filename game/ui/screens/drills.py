"""Free training: any drill, with new recruits or a saved team."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from game.arena.level import Level
from game.scenarios.team import Team
from game.storage.levels import built_in_level
from game.ui.canvas import Canvas
from game.ui.host import Host
from game.ui.screens import pickers
from game.ui.screens.chrome import status_bar, top_bar
from game.ui.screens.drill.screen import DrillScreen
from game.ui.screens.drill.workshop import Workshop
from game.ui.widgets.base import Cutter, Widget, grid
from game.ui.widgets.cards import Card
from game.ui.widgets.controls import Button, label
from game.ui.widgets.layer import Help, Key, Layer


def train_new(host: Host, chosen: pickers.Chosen) -> None:
    """Open the drill screen with recruits."""
    host.show(DrillScreen(host, Workshop.fresh(chosen.level, host.rng, rivals=chosen.rivals)))


def train_saved(host: Host, path: Path, recovered: bool = False) -> None:
    """Open the drill screen with the team in a file, or say why not."""

    def show(team: Team) -> None:
        workshop = Workshop.resumed(team, built_in_level("flag"), host.rng, path, recovered)
        host.show(DrillScreen(host, workshop))

    pickers.open_team(host, path, show)


def choose_saved(host: Host) -> None:
    """Ask for a team to train."""
    pickers.pick_team(host, "Load a team", partial(train_saved, host))


class Drills(Layer):
    """A card for each built-in drill."""

    starts_focused = True

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._drills = host, pickers.built_in_drills()

    def shortcuts(self) -> dict[Key, Callable[[], object]]:
        load = partial(choose_saved, self._host)
        return {Key(pygame.K_ESCAPE): self._host.go_home, Key(pygame.K_o, command=True): load}

    def help(self) -> Help:
        about = "Each drill starts fifty recruits. Once there, its tabs move them to any other."
        return Help(about, {"Ctrl+O": "Load a team"})

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page, host = Cutter(canvas.rect), self._host
        row = yield from top_bar(page, host.go_home, "Menu")
        more, load = row.right(110, 6), row.right(110, 6)
        yield Button(load, "Load a team", partial(choose_saved, host))
        pick = partial(pickers.pick_level, host, partial(train_new, host))
        yield Button(more, "More drills", pick, tip="Your own levels, and self-play on battle maps")
        yield label(row.rest, "Train a new squad", 15, bold=True)
        status, frame = page.bottom(28), FRect(0, 0, 990, 396)
        frame.center = page.rest.center
        for index, (cell, level) in enumerate(zip(grid(frame, 4, 3), self._drills, strict=True)):
            start = partial(self._start, level, first=index == 0)
            yield Card(cell, level.name, level, start, "Start here" * (index == 0))
        yield from status_bar(host, status, "Tab or the arrows choose  ·  Enter starts")

    def _start(self, level: Level, first: bool) -> None:
        self._host.show(DrillScreen(self._host, Workshop.fresh(level, self._host.rng, first)))
