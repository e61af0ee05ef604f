"""Setting up a battle of any kind."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from game.control.brains import fill_slots
from game.modes.battle import SIDE, Battle
from game.modes.recording import Recorder
from game.modes.sparring import Sparring
from game.modes.territory import Territory
from game.storage.levels import built_in_level
from game.storage.library import built_in_teams
from game.storage.teams import load_team
from game.training.sparring_partners import SparringPartners
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.battle import BattleScreen
from game.ui.screens.chrome import Screen
from game.ui.screens.sparring import SparringScreen
from game.ui.screens.territory import TerritoryScreen
from game.ui.views.ground import Ground, draw_map
from game.ui.widgets.base import Cutter, Picture, Widget, centred, columns
from game.ui.widgets.controls import Button, heading, label, switch_for
from game.ui.widgets.layer import Help
from game.ui.widgets.slider import Scale, Slider
from game.worlds.levels import BattleMap, Level


class _Mode(NamedTuple):
    about: str
    sides: tuple[str, str]
    teams: tuple[str, str]
    counts: tuple[int, int]
    level: str


_MODES = {
    "battle": _Mode(
        "Two teams, one life each, and no learning.",
        ("Blue", "Orange"),
        ("chargers", "marksmen"),
        (SIDE, SIDE),
        "field",
    ),
    "sparring": _Mode(
        "You against a team, alone or with help.",
        ("Opponents", "Your allies"),
        ("chargers", "marksmen"),
        (3, 0),
        "pillars",
    ),
    "territory": _Mode(
        "Move your platoons' flags to take and hold the points.",
        ("Your army", "The enemy"),
        ("sentinels", "sentinels"),
        (24, 24),
        "three-hills",
    ),
}


class BattleSetup(Screen):
    """Chooses two teams, their sizes and a map. `mode` is battle, sparring or territory."""

    starts_focused = True

    def __init__(self, stack: ScreenStack, mode: str, level: BattleMap | None = None) -> None:
        super().__init__(stack)
        self._name, self._mode = mode, _MODES[mode]
        self._sparring = mode == "sparring"
        self.teams = [load_team(built_in_teams()[name]) for name in self._mode.teams]
        self.counts = list(self._mode.counts)
        self._take_map(level or built_in_level(self._mode.level))
        self.evolving = False
        self._ground = Ground()

    def help(self) -> Help:
        return Help(f"{self._mode.about} Press a team's or the map's name to change it.")

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(centred(canvas.rect, 860, 500))
        yield label(page.top(44), self._name.title(), 32, bold=True)
        yield label(page.top(24, 18), self._mode.about, 15, theme.MUTED)
        buttons = Cutter(page.bottom(38, 16))
        sides, ground = map(Cutter, columns(page.rest, 2, 40))
        most = SIDE if self._sparring else 2 * SIDE
        for side, title in enumerate(self._mode.sides):
            yield heading(sides.top(20, 4), title)
            name, choose = self.teams[side].name, partial(self._pick_team, side)
            yield Button(sides.top(36, 8), name, choose, name=title, tip="Choose a team")
            fewest = 0 if self._sparring and side else 1
            yield Slider(
                sides.top(33, 22),
                "Soldiers",
                partial(self.counts.__getitem__, side),
                partial(self._set_count, side),
                Scale(fewest, most, 1, lambda n: f"{n:g}" if n else "None: you fight alone"),
                name=f"{title}: soldiers",
                tip="A team with too few brains fields them again from the top.",
            )
        if self._sparring:
            yield switch_for(sides.top(28), "They evolve against you", self, "evolving")
        yield heading(ground.top(20, 4), "Map")
        cell, level = ground.top(36, 10), self.level
        yield Button(cell, level.name, self._pick_map, name="Map", tip=level.about)
        yield Picture(ground.rest, partial(draw_map, level=level, ground=self._ground))
        yield Button(buttons.left(160, 10), "Start", self.start, primary=True)
        yield Button(buttons.left(100), "Back", self.leave)

    def _set_count(self, side: int, count: float) -> None:
        self.counts[side] = int(count)

    def _pick_team(self, side: int) -> None:
        def take(team: Team) -> None:
            self.teams[side] = team
            self.counts[side] = self.counts[side] or 3
            self.rebuild()

        load = partial(pickers.open_team, self._stack, then=take)
        pickers.pick_team(self._stack, "Choose a team", load)

    def _pick_map(self) -> None:
        def take(chosen: pickers.Chosen) -> None:
            self._take_map(chosen.level)

        pickers.pick_level(self._stack, take, "Choose a map", self.level.scenario)

    def _take_map(self, level: Level) -> None:
        assert isinstance(level, BattleMap)
        self.level: BattleMap = level
        self.rebuild()

    def start(self) -> None:
        """Begin, with a new draw of luck each time."""
        stack, (one, other), (count, other_count) = self._stack, self.teams, self.counts
        rng = stack.rng.spawn(1)[0]
        names = one.name, other.name
        sides = fill_slots(count, one.genomes), fill_slots(other_count, other.genomes)
        if self._sparring:
            partners = SparringPartners(one, count, rng, self.evolving)
            sparring = Sparring(self.level, partners, sides[1], rng)
            stack.show(SparringScreen(stack, sparring, partners))
        elif self._name == "territory":
            territory = Territory.between(self.level, *sides, rng)
            stack.show(TerritoryScreen(stack, territory, ("You", other.name), self.start))
        else:
            recorder = Recorder(Battle.between(self.level, *sides, rng), names)
            stack.show(BattleScreen(stack, recorder, self.start))
