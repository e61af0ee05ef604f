"""The menu: pick a drill, load a team, or recover one."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from game.arena.level import Level
from game.scenarios.team import Team
from game.storage import autosave, replays
from game.storage.levels import built_in_level
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.host import Host
from game.ui.screens import pickers
from game.ui.screens.barracks import Barracks
from game.ui.screens.battle import open_replay, pick_replay
from game.ui.screens.dialogs import Dialog
from game.ui.screens.drill.screen import DrillScreen
from game.ui.screens.drill.workshop import Workshop
from game.ui.screens.duel.lobby import open_duel
from game.ui.screens.match import choose_opponent
from game.ui.screens.muster import Muster
from game.ui.views.ground import Ground, draw_map
from game.ui.widgets.base import Cutter, Look, Widget, columns
from game.ui.widgets.controls import Button, heading, label
from game.ui.widgets.layer import Key, Layer

_SELF_PLAY = ("pillars",)
_CARDS_ACROSS = 4
_CARD_HEIGHT = 116


class Card(Button):
    """A drill, with its map."""

    def __init__(
        self, rect: FRect, level: Level, action: Callable[[], object], first: bool
    ) -> None:
        super().__init__(rect, level.name, action, primary=first)
        self._level = level
        self._ground = Ground()

    def draw(self, canvas: Canvas, look: Look) -> None:
        outline = theme.BLUE if self.primary else theme.LINE
        fill = theme.CONTROL if look.hovered else theme.PANEL
        canvas.box(self.rect, fill, outline, radius=10, weight=1 + self.primary)
        inside = Cutter(self.rect, theme.PAD)
        draw_map(canvas, inside.left(inside.rest.height, 10), self._level, self._ground)
        title = inside.top(20, 2)
        canvas.text(self._level.name, title.midleft, 14, bold=True, width=title.width)
        canvas.paragraph(self._level.about, inside.rest, theme.SMALL)
        if self.primary:
            canvas.text("Start here", inside.bottom(16).midleft, colour=theme.BLUE, bold=True)


class Menu(Layer):
    """The first screen."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._drills = pickers.built_in_drills() + list(map(built_in_level, _SELF_PLAY))
        self._orphans = autosave.recoverable()

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        rows = -(-len(self._drills) // _CARDS_ACROSS)
        frame = FRect(0, 0, 960, 210 + rows * (_CARD_HEIGHT + 12))
        frame.center = canvas.rect.center
        page = Cutter(frame)
        yield label(page.top(56), "Drillyard", theme.TITLE, bold=True)
        pitch = "Fifty soldiers, fifty neural networks. You set the rewards, and they evolve."
        yield label(page.top(26, 22), pitch, 15, theme.MUTED)
        yield heading(page.top(20, 6), "Train a new squad")
        cells = [
            c for _ in range(rows) for c in columns(page.top(_CARD_HEIGHT, 12), _CARDS_ACROSS, 12)
        ]
        for index, level in enumerate(self._drills):
            start = partial(self._start, level, first=index == 0)
            yield Card(cells[index], level, start, first=index == 0)
        page.top(8)
        row = Cutter(page.top(38, 12))
        host = self._host
        places: dict[str, Callable[[], object]] = {
            "Battle": lambda: host.show(Muster(host, sparring=False)),
            "Spar": lambda: host.show(Muster(host, sparring=True)),
            "Play Fight or Flight": partial(choose_opponent, host),
            "Duel": partial(open_duel, host),
            "Load a team": self._load,
            "Teams": lambda: host.show(Barracks(host, self._resume)),
            "Replays": partial(pick_replay, host),
            "More drills": partial(pickers.pick_level, host, self._open_level),
        }
        for index, (name, action) in enumerate(places.items()):
            width = max(canvas.text_width(name, bold=True) + 36, 96)
            yield Button(row.left(width, 22 if index == 2 else 8), name, action, primary=index < 3)
        yield Button(row.right(70), "Quit", host.quit)
        keys = "Tab or the arrows choose  ·  Enter starts  ·  Ctrl+O loads a team"
        yield label(page.top(20), keys, theme.SMALL, theme.MUTED)

    def layout(self, canvas: Canvas) -> None:
        super().layout(canvas)
        self.focus = self.focus or self.find(self._drills[0].name)

    def shortcuts(self) -> dict[Key, Callable[[], object]]:
        return {Key(pygame.K_o, command=True): self._load}

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.DROPFILE and event.file.lower().endswith(replays.SUFFIX):
            open_replay(self._host, Path(event.file))
        elif event.type == pygame.DROPFILE:
            pickers.open_dropped(self._host, Path(event.file), self._resume, self._open_level)
        else:
            super().handle(event)

    def update(self, seconds: float) -> None:
        if self._orphans:
            entry = self._orphans.pop(0)
            choices: dict[str, Callable[[], object]] = {
                "Recover": partial(self._resume, entry.path, recovered=True),
                "Discard": partial(autosave.discard, entry.path),
            }
            name = entry.summary.name if entry.summary else entry.path.name
            text = f"The game ended before “{name}” was saved.\n{pickers.describe(entry)}"
            self._host.open(
                Dialog(self._host, "Recover your squad?", text, choices, dismiss="Later")
            )

    def _start(self, level: Level, first: bool = False) -> None:
        self._host.show(DrillScreen(self._host, Workshop.fresh(level, self._host.rng, first)))

    def _open_level(self, chosen: pickers.Chosen) -> None:
        workshop = Workshop.fresh(chosen.level, self._host.rng, rivals=chosen.rivals)
        self._host.show(DrillScreen(self._host, workshop))

    def _load(self) -> None:
        pickers.pick_team(self._host, "Load a team", self._resume)

    def _resume(self, path: Path, recovered: bool = False) -> None:
        def show(team: Team) -> None:
            workshop = Workshop.resumed(team, self._drills[0], self._host.rng, path, recovered)
            self._host.show(DrillScreen(self._host, workshop))

        pickers.open_team(self._host, path, show)
