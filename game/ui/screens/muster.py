"""Setting up a battle or a sparring match."""

from collections.abc import Callable, Iterator
from functools import partial

import pygame
from pygame import FRect

from game.scenarios.battle import SIDE, Battle
from game.scenarios.crew import first
from game.scenarios.recording import Recording
from game.scenarios.sparring import Sparring
from game.scenarios.team import Team
from game.storage.levels import built_in_level
from game.storage.library import built_in_teams
from game.storage.teams import load_team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.host import Host
from game.ui.screens import pickers
from game.ui.screens.battle import BattleScreen
from game.ui.screens.sparring import SparringScreen
from game.ui.views.ground import Ground, draw_map
from game.ui.widgets.base import Cutter, Picture, Widget, columns
from game.ui.widgets.controls import Button, Slider, Switch, heading, label
from game.ui.widgets.layer import Key, Layer


class Muster(Layer):
    """For a battle, `teams` are the two sides. For sparring, the opponents and the allies."""

    def __init__(self, host: Host, sparring: bool) -> None:
        super().__init__()
        self._host, self._sparring = host, sparring
        shipped = built_in_teams()
        self.teams = [load_team(shipped[name]) for name in ("chargers", "marksmen")]
        self.counts = [3, 0] if sparring else [SIDE, SIDE]
        self.level = built_in_level("pillars")
        self.evolving = False
        self._ground = Ground()

    def shortcuts(self) -> dict[Key, Callable[[], object]]:
        return {Key(pygame.K_ESCAPE): self._host.go_home}

    def layout(self, canvas: Canvas) -> None:
        super().layout(canvas)
        self.focus = self.focus or self.find("Start")

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        frame = FRect(0, 0, 860, 500)
        frame.center = canvas.rect.center
        page = Cutter(frame)
        yield label(page.top(44), "Sparring" if self._sparring else "Battle", 32, bold=True)
        about = (
            "You against a team, alone or with help."
            if self._sparring
            else "Two teams, one life each, and no learning."
        )
        yield label(page.top(24, 18), about, 15, theme.MUTED)
        buttons = Cutter(page.bottom(38, 16))
        sides, ground = map(Cutter, columns(page.rest, 2, 40))
        titles = ("Opponents", "Your allies") if self._sparring else ("Blue", "Orange")
        for side, title in enumerate(titles):
            yield heading(sides.top(20, 4), title)
            yield Button(
                sides.top(36, 8),
                self.teams[side].name,
                partial(self._pick_team, side),
                name=title,
                tip="Choose a team",
            )
            yield Slider(
                sides.top(33, 22),
                "Soldiers",
                partial(self.counts.__getitem__, side),
                partial(self._set_count, side),
                (0 if self._sparring and side else 1, SIDE if self._sparring else 2 * SIDE),
                1,
                lambda count: f"{count:g}" if count else "None: you fight alone",
                name=f"{title}: soldiers",
                tip="A team with too few brains fields them again from the top.",
            )
        if self._sparring:
            yield Switch(
                sides.top(28),
                "They evolve against you",
                lambda: self.evolving,
                partial(setattr, self, "evolving"),
            )
        yield heading(ground.top(20, 4), "Map")
        yield Button(
            ground.top(36, 10), self.level.name, self._pick_map, name="Map", tip=self.level.about
        )
        yield Picture(
            ground.rest, lambda canvas, rect: draw_map(canvas, rect, self.level, self._ground)
        )
        yield Button(buttons.left(160, 10), "Start", self.start, primary=True)
        yield Button(buttons.left(100), "Back", self._host.go_home)

    def _set_count(self, side: int, count: float) -> None:
        self.counts[side] = int(count)

    def _pick_team(self, side: int) -> None:
        def take(team: Team) -> None:
            self.teams[side] = team
            self.counts[side] = self.counts[side] or 3
            self.rebuild()

        pickers.pick_team(
            self._host, "Choose a team", lambda path: pickers.open_team(self._host, path, take)
        )

    def _pick_map(self) -> None:
        def take(level: pickers.Chosen) -> None:
            self.level = level.level
            self.rebuild()

        pickers.pick_level(self._host, take, maps_only=True)

    def start(self) -> None:
        """Begin, with a new draw of luck each time."""
        host, (one, other), (count, other_count) = self._host, self.teams, self.counts
        rng = host.rng.spawn(1)[0]
        if self._sparring:
            host.show(
                SparringScreen(
                    host, Sparring(self.level, one, count, rng, other, other_count, self.evolving)
                )
            )
        else:
            battle = Battle(
                self.level, first(count, one.genomes), first(other_count, other.genomes), rng
            )
            host.show(
                BattleScreen(host, Recording.of(battle, (one.name, other.name)), battle, self.start)
            )
