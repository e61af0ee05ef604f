"""Setting up a battle of any kind."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple, cast

from pygame import FRect

from game.modes.battle import SIDE, TACTICAL_SIDE, Battle, Group, usual_side
from game.modes.recording import Recorder
from game.modes.sparring import Sparring
from game.modes.stations import CENTRE, STATIONS, station_post
from game.modes.territory import Territory
from game.storage.levels import built_in_level
from game.storage.library import built_in_teams
from game.storage.roster import EASY_TEAM
from game.storage.teams import load_team
from game.training.sparring_partners import SparringPartners
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.battle import BattleScreen
from game.ui.screens.chrome import Screen
from game.ui.screens.kit_choice import kit_buttons
from game.ui.screens.sparring import SparringScreen
from game.ui.screens.territory import TerritoryScreen
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground, draw_map
from game.ui.widgets.base import Cutter, Picture, Widget, centred, columns, grid
from game.ui.widgets.controls import Button, heading, label, paragraph, switch_for
from game.ui.widgets.layer import Help
from game.ui.widgets.slider import Scale, Slider
from game.worlds.arena.kits import RIFLE, kits
from game.worlds.arena.rules import TACTICS
from game.worlds.geometry import Point
from game.worlds.levels import BattleMap, Level
from game.worlds.pieces import Spawn

_MOST_GROUPS = 6
_OLD_RULES = "It keeps the old rules: shots land at once, and kits count for nothing."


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
        ("stormers", "rifles"),
        (TACTICAL_SIDE, TACTICAL_SIDE),
        "depot",
    ),
    "sparring": _Mode(
        "You against a team, alone or with help.",
        ("Opponents", "Your allies"),
        (EASY_TEAM, "rifles"),
        (3, 0),
        "depot",
    ),
    "territory": _Mode(
        "Move your platoons' flags to take and hold the points.",
        ("Your army", "The enemy"),
        ("wardens", "wardens"),
        (TACTICAL_SIDE, TACTICAL_SIDE),
        "outposts",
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
        self.kit = RIFLE
        self.stations: tuple[dict[str, str], dict[str, str]] = {}, {}
        """For each side, where each of its groups starts."""
        self.level: BattleMap = cast(BattleMap, built_in_level(self._mode.level))
        self._take_map(level or self.level)
        self.evolving = False
        self._ground = Ground()

    def help(self) -> Help:
        return Help(f"{self._mode.about} Press a team's or the map's name to change it.")

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(centred(canvas.rect, 940, 590))
        yield label(page.top(44), self._name.title(), 32, bold=True)
        yield label(page.top(24, 18), self._mode.about, 15, theme.MUTED)
        buttons = Cutter(page.bottom(38, 16))
        sides, ground = map(Cutter, columns(page.rest, 2, 40))
        most = SIDE if self._sparring else 2 * SIDE
        for side, title in enumerate(self._mode.sides):
            yield heading(sides.top(20, 4), title)
            name, choose = self._describe(side), partial(self._pick_team, side)
            yield Button(sides.top(32, 6), name, choose, name=title, tip="Choose a team")
            fewest = 0 if self._sparring and side else 1
            yield Slider(
                sides.top(33, 6),
                "Soldiers",
                partial(self.counts.__getitem__, side),
                partial(self._set_count, side),
                Scale(fewest, most, 1, lambda n: f"{n:g}" if n else "None: you fight alone"),
                name=f"{title}: soldiers",
                tip="A team with too few brains fields them again from the top.",
            )
            if self._name == "battle":
                yield from self._station_buttons(sides.top(88), side)
            sides.top(10)
        if self._sparring:
            yield heading(sides.top(20, 4), "Your kit")
            carry = partial(setattr, self, "kit")
            yield from kit_buttons(sides.top(32, 14), lambda: self.kit, carry, "Your kit")
            yield switch_for(sides.top(28), "They evolve against you", self, "evolving")
        yield heading(ground.top(20, 4), "Map")
        cell, level = ground.top(32, 10), self._as_played()
        yield Button(cell, level.name, self._pick_map, name="Map", tip=level.about)
        old = "" if level.rule_set.tactical else _OLD_RULES
        yield paragraph(ground.bottom(54, 8), f"{level.about} {old}")
        posts = {
            (side, group): station_post(level, side, self._station(side, group))
            for side in (0, 1)
            for group in self._groups(side)
        }
        yield Picture(ground.rest, partial(self._paint_map, level, posts))
        yield Button(buttons.left(160, 10), "Start", self.start, primary=True)
        yield Button(buttons.left(100), "Back", self.leave)

    def _as_played(self) -> BattleMap:
        """Only a battle that is watched can be fought by a released map's own rules."""
        if self._name != "battle":
            return self.level.changed(rules=TACTICS)
        return self.level.under(any(team.kit for team in self.teams))

    def _describe(self, side: int) -> str:
        carried = dict.fromkeys(soldier.kit or RIFLE for soldier in self.teams[side].soldiers)
        labels = ", ".join(kits()[kit].label.lower() for kit in carried)
        return self.teams[side].name + f"  ·  {labels}" * self._as_played().rule_set.tactical

    def _groups(self, side: int) -> list[str]:
        """Those that can be given a station."""
        team = self.teams[side]
        soldiers = team.line_up(len(team.genomes)) if self._name == "battle" else ()
        return list(dict.fromkeys(each.group for each in soldiers))[:_MOST_GROUPS]

    def _station(self, side: int, group: str) -> str:
        return self.stations[side].get(group, CENTRE)

    def _station_buttons(self, rect: FRect, side: int) -> Iterator[Widget]:
        def move_on(group: str) -> None:
            order = [*STATIONS, CENTRE]
            self.stations[side][group] = order[order.index(self._station(side, group)) + 1]
            self.rebuild()

        groups, tip = self._groups(side), "Where this group starts. Press it for the next place."
        cells = grid(rect, 1 + (len(groups) > 3), 3, 4)
        for number, (cell, group) in enumerate(zip(cells, groups, strict=False), 1):
            title = f"{number}. {group[:18]}: {STATIONS[self._station(side, group)].label}"
            name = f"{self._mode.sides[side]}: start {number}"
            yield Button(cell, title, partial(move_on, group), tip=tip, name=name)

    def _paint_map(
        self, level: BattleMap, posts: Mapping[tuple[int, str], Spawn], canvas: Canvas, rect: FRect
    ) -> None:
        draw_map(canvas, rect, level, self._ground)
        camera, sharing = Camera.fitting(level.size, rect), Counter[Point]()
        for (side, group), post in posts.items():
            x, y = camera.to_screen(*post.at)
            at = x, y + 19 * (sharing[post.at] - ([*posts.values()].count(post) - 1) / 2)
            sharing[post.at] += 1
            canvas.disc(at, 9, theme.SIDE_COLOURS[side])
            number = str(self._groups(side).index(group) + 1)
            canvas.text(number, at, theme.SMALL, theme.BACKDROP, anchor="center", bold=True)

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
        usual, self.level = usual_side(self._as_played()), level
        if self.counts == [usual, usual]:
            self.counts = [usual_side(self._as_played())] * 2
        self.rebuild()

    def start(self) -> None:
        """Begin, with a new draw of luck each time."""
        stack, (one, other), (count, other_count) = self._stack, self.teams, self.counts
        rng = stack.rng.spawn(1)[0]
        names = one.name, other.name
        level, sides = self._as_played(), (one.line_up(count), other.line_up(other_count))
        if self._sparring:
            partners = SparringPartners(one, count, rng, self.evolving)
            sparring = Sparring(level, partners, sides[1], rng, self.kit)
            stack.show(SparringScreen(stack, sparring, partners))
        elif self._name == "territory":
            territory = Territory.between(level, *sides, rng)
            stack.show(TerritoryScreen(stack, territory, ("You", other.name), self.start))
        else:
            first, second = map(Group.of, sides, self.stations)
            recorder = Recorder(Battle(level, [first], [second], rng), names)
            stack.show(BattleScreen(stack, recorder, self.start))
