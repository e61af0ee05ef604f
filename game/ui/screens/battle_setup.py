"""The screen for setting up any kind of battle: a card for each team, and the map between them."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from game.errors import InputError
from game.modes.commands import Commander
from game.modes.match import Match
from game.modes.plans import Plan
from game.modes.playback import Playback
from game.modes.recording import Recorder
from game.modes.sparring import Sparring
from game.modes.spec import MatchSpec, battle_map
from game.modes.stations import CENTRE, STATIONS, station_post
from game.play.moments import drill_of_moment
from game.play.session import TrainingSession
from game.storage.catalogue import EASY_TEAM
from game.storage.levels import built_in_map
from game.storage.library import built_in_teams
from game.storage.roster import latest_squad
from game.storage.teams import load_team
from game.training.coach import battle_warning
from game.training.lessons import BattleLesson
from game.training.sparring_partners import SparringPartners
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import level_pickers, pickers
from game.ui.screens.battle import BattleScreen, Practice
from game.ui.screens.chrome import Screen
from game.ui.screens.commanders import COMMANDERS, pick_commander, with_openings_chosen
from game.ui.screens.dialogs import pick
from game.ui.screens.kit_choice import NO_KITS, kit_buttons
from game.ui.screens.plan import PlanScreen, save_plan
from game.ui.screens.sharing import paste_team
from game.ui.screens.sparring import SparringScreen
from game.ui.views.ground import Ground
from game.ui.views.map_preview import MapPreview
from game.ui.views.showcase import team_preview
from game.ui.widgets.base import LayoutPart
from game.ui.widgets.cards import Gallery
from game.ui.widgets.controls import Button, switch_for
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Column, Grid, Row, Stretch
from game.ui.widgets.listing import ListItem
from game.ui.widgets.panel import Panel
from game.ui.widgets.slider import Slider, SliderScale
from game.ui.widgets.text import Paragraph, heading, note
from game.worlds.arena.kits import RIFLE
from game.worlds.arena.rules import TACTICAL_SIDE
from game.worlds.levels import BattleMap, Level

_MOST_GROUPS = 6
_PAPERS_RULES = "By its rules, shots land at once and kits count for nothing."
_MOST_SOLDIERS, _MOST_IN_SPARRING = 100, 50

Train = Callable[[Team, Path | None, Level], TrainingSession]
"""Opens a drill screen for a team, which may have a file, on a level, and returns its session."""


class _Mode(NamedTuple):
    """The wording and the defaults for one kind of battle. Each pair has an entry for each side."""

    title: str
    about: str
    sides: tuple[str, str]
    teams: tuple[str, str]
    counts: tuple[int, int]
    level: str
    ours: int = 0  # the index of the player's side


_EVEN = TACTICAL_SIDE, TACTICAL_SIDE
_MODES = {
    "battle": _Mode(
        "Battle",
        "The brains do the fighting, and you decide where.",
        ("Blue", "Orange"),
        ("flankers", "kiters"),
        _EVEN,
        "depot",
    ),
    "sparring": _Mode(
        "Spar",
        "You against a team, alone or with help.",
        ("Opponents", "Your allies"),
        (EASY_TEAM, "rifles"),
        (3, 0),
        "depot",
        ours=1,
    ),
    "territory": _Mode(
        "Territory",
        "Send your fire teams to take and hold the points.",
        ("Your army", "The enemy"),
        ("wardens", "wardens"),
        _EVEN,
        "outposts",
    ),
}


def _next_opponent(team: Team) -> str:
    """Return the built-in team that a squad's last rating put next, or else a middling one."""
    next_up = team.ratings[-1].next_up if team.ratings else None
    return next_up if next_up in built_in_teams() and next_up else "stormers"


class BattleSetupScreen(Screen):
    """A screen for choosing two teams, their sizes and a map.

    `mode` is "battle", "sparring" or "territory". `train` takes a team back to training. The first
    side starts as the squad that was trained last, unless `teams` are given for the first sides.
    """

    starts_focused = True

    def __init__(
        self,
        stack: ScreenStack,
        mode: str,
        train: Train,
        level: BattleMap | None = None,
        teams: Sequence[Team] = (),
    ) -> None:
        super().__init__(stack)
        self._mode = _MODES[mode]
        self._sparring = mode == "sparring"
        self._train = train
        usual = [built_in_teams()[name] for name in self._mode.teams]
        self._paths: list[Path | None] = list(usual)  # None for a team that has no file
        self.teams = list(map(load_team, usual))
        with contextlib.suppress(InputError):  # its card in the list of teams says what is wrong
            if not teams and (latest := latest_squad()):
                self.teams[0], self._paths[0] = load_team(latest), latest
                if mode == "battle":
                    self._paths[1] = path = built_in_teams()[_next_opponent(self.teams[0])]
                    self.teams[1] = load_team(path)
        self.teams[: len(teams)], self._paths[: len(teams)] = teams, [None] * len(teams)
        self._cards = [self._card(side) for side in (0, 1)]
        self.counts = list(self._mode.counts)
        self.kit = RIFLE
        self.stations: tuple[dict[str, str], dict[str, str]] = {}, {}
        """For each side, the name of the station (starting place) of each group of soldiers."""
        self.level: BattleMap = built_in_map(self._mode.level)
        self._take_map(level or self.level)
        self.evolving = False
        self.commanders = [Commander.PLAYER, Commander.CORPORAL]
        self._ground = Ground()

    def help(self) -> Help:
        return Help(
            f"{self._mode.about} Press a card to change that team, or the map.",
            {"Ctrl+V": "Fight the team whose code you have copied"},
        )

    def shortcuts(self) -> Shortcuts:
        enemy = 1 - self._mode.ours
        return super().shortcuts() | {
            "ctrl+v": partial(paste_team, self._stack, partial(self._load, enemy))
        }

    def shown_files(self) -> list[Path]:
        return [path for path in self._paths if path]

    def reload(self, path: Path) -> None:
        for side in (side for side in (0, 1) if self._paths[side] == path):
            try:
                self._field(side, path, load_team(path))
            except InputError as error:
                gone, usual = self.teams[side].name, built_in_teams()[self._mode.teams[side]]
                self._field(side, usual, load_team(usual))
                self._stack.toast(f"“{gone}” can no longer be opened. {error}")

    def build(self, canvas: Canvas) -> LayoutPart:
        level = self.level
        tokens = tuple(
            (side, number, station_post(level, side, self._station(side, group)).at)
            for side in (0, 1)
            for number, group in enumerate(self._groups(side), 1)
        )
        ours = None if self._sparring else self.teams[0].plans.get(level.name)
        plan = MapPreview(level, self._mode.ours, tokens, self._ground, ours)
        about = f"{level.about} {_PAPERS_RULES * (not level.rule_set.tactical)}"
        card = ListItem(level.name, about, self._pick_map, preview=lambda: plan, badge="Map")
        warning = battle_warning(level)
        start = Button("Start", self.start, primary=True, size="large")
        launch = Panel(Column(Paragraph(warning, colour=theme.ORANGE) if warning else None, start))
        middle = Column(Stretch(Gallery("Map", [card], 1, 1)), launch, gap=theme.PAD)
        body = Row(
            Stretch(self._side(0)), Stretch(middle, 1.5), Stretch(self._side(1)), gap=theme.PAD
        )
        return self.page(
            self._mode.title, body, hints=f"{self._mode.about} Press a card to change it."
        )

    def start(self) -> None:
        """Start a fight, with a new random seed. Leaving the fight returns to this screen."""
        stack, (one, other), (count, other_count) = self._stack, self.teams, self.counts
        if self._sparring:
            rng, allies = stack.rng.spawn(1)[0], other.line_up(other_count)
            partners = SparringPartners(one, count, rng, self.evolving)
            names = [profile.name for profile in other.profiles_in_order(other_count)]
            sparring = Sparring(self.level, partners, allies, rng, self.kit, names)
            stack.visit(SparringScreen(stack, sparring, partners))
        else:
            with_openings_chosen(stack, self._spec(stack.new_seed()), self._fight)

    def _spec(self, seed: int) -> MatchSpec:
        first, second = (
            replace(team.side(count, stations, self.level), commander=commander)
            for team, count, stations, commander in zip(
                self.teams, self.counts, self.stations, self.commanders, strict=True
            )
        )
        return MatchSpec(self.level, (first, second), seed)

    def _fight(self, spec: MatchSpec) -> None:
        stack = self._stack

        def again() -> None:
            stack.go_home()
            self.start()

        def drill(moment: Playback, side: int) -> None:
            moment_drill = drill_of_moment(spec, moment, side)
            self._practise(spec, side, lambda session: session.practise(moment_drill))
            stack.toast("They are practising that moment. Save them to keep what they learn.")

        def learn(lesson: BattleLesson, side: int) -> None:
            self._practise(spec, side, lambda session: session.study(lesson))
            stack.toast(lesson.about)

        watching = self.commanders[0] != Commander.PLAYER
        practice = Practice(None if self.level.point else drill, learn)
        screen = BattleScreen(stack, Recorder(Match(spec)), again, watching, practice)
        screen.pace.paused = not watching  # for the first orders
        stack.visit(screen)

    def _draw_plan(self, side: int) -> None:
        def keep(plan: Plan | None) -> None:
            path, team = self._paths[side], self.teams[side].with_plan(self.level, plan)
            self.teams[side] = team
            self.rebuild()
            save_plan(self._stack, path, self.level, plan)

        self._stack.visit(PlanScreen(self._stack, self._spec(0), side, keep))

    def _practise(
        self, spec: MatchSpec, side: int, begin: Callable[[TrainingSession], object]
    ) -> None:
        """Leave a battle for the drill that `begin` sets up for one side's team."""
        self._stack.go_home()
        session = self._train(self.teams[side], self._paths[side], spec.level)
        session.scores.forecast_rematch(spec, side)
        begin(session)

    def _field(self, side: int, path: Path, team: Team) -> None:
        """Make `team`, which was read from `path`, the team of one side."""
        self._paths[side], self.teams[side] = path, team
        self._cards[side] = self._card(side)

    def _card(self, side: int) -> Gallery:
        paint, title = theme.ARMOUR[side != self._mode.ours], self._mode.sides[side]
        team, path, change = self.teams[side], self._paths[side], partial(self._pick_team, side)
        known = ListItem(team.name, "Your squad trains against them.", change, badge="Opponent")
        if team.ticks or not side:
            known = ListItem(
                team.name, pickers.kit_and_time(team).capitalize(), change, badge="In training"
            )
        known = pickers.team_items(lambda _: change()).get(path, known) if path else known
        item = known._replace(
            preview=partial(team_preview, self.teams[side], paint),
            badge=f"{title}  ·  {known.badge}",
        )
        card = Gallery(title, [item], 1, 1)
        card.paint = paint
        return card

    def _side(self, side: int) -> LayoutPart:
        fewest = 0 if self._sparring and side else 1
        most = _MOST_IN_SPARRING if self._sparring else _MOST_SOLDIERS
        parts: list[LayoutPart] = [
            Slider(
                "Allies" if fewest == 0 else "Soldiers",
                partial(self.counts.__getitem__, side),
                lambda count: self.counts.__setitem__(side, int(count)),
                SliderScale(fewest, most, 1, lambda n: f"{n:g}" if n else "None: you fight alone"),
                name=f"{self._mode.sides[side]}: soldiers",
                tip="A team with too few brains fields them again from the top.",
            )
        ]
        if self._sparring and side:
            parts += [
                heading("Your own kit"),
                kit_buttons(lambda: self.kit, partial(setattr, self, "kit"), "Your kit")
                if self.level.rule_set.tactical
                else note(NO_KITS),
            ]
        elif self._sparring:
            parts.append(switch_for("They evolve against you", self, "evolving"))
        else:
            groups = enumerate(self._groups(side), 1)
            stations = (self._station_button(side, *each) for each in groups)
            parts.append(Grid([*stations, *self._command_buttons(side)], 1, 4))
        controls = Panel(Column(*parts), outline=theme.SIDE_COLOURS[side != self._mode.ours])
        return Column(Stretch(self._cards[side]), controls, gap=theme.PAD)

    def _command_buttons(self, side: int) -> list[LayoutPart]:
        """Return the buttons for a side's commander and its plan."""

        def appoint(commander: Commander) -> None:
            self.commanders[side] = commander
            self.rebuild()

        title, now = self._mode.sides[side], self.commanders[side]
        choose = partial(pick_commander, self._stack, now, appoint, may_be_you=not side)
        planned = self.level.name in self.teams[side].plans
        return [
            Button(
                f"Commander: {COMMANDERS[now][0].lower()}…",
                choose,
                size="small",
                name=f"{title}: commander",
            ),
            Button(
                "Change the plan…" if planned else "Make a plan…",
                partial(self._draw_plan, side),
                tip="Choose where each fire team goes as the battle starts on this map.",
                size="small",
                name=f"{title}: plan",
            ),
        ]

    def _groups(self, side: int) -> list[str]:
        """Return the names of the side's groups whose starting place the player can choose."""
        team = self.teams[side]
        soldiers = team.line_up(len(team.genomes)) if not self._sparring else ()
        return list(dict.fromkeys(each.group for each in soldiers))[:_MOST_GROUPS]

    def _station(self, side: int, group: str) -> str:
        return self.stations[side].get(group, CENTRE)

    def _station_button(self, side: int, number: int, group: str) -> LayoutPart:
        def move(station: str) -> None:
            self.stations[side][group] = station
            self.rebuild()

        places = [
            ListItem(each.label, each.about, partial(move, name)) for name, each in STATIONS.items()
        ]
        label, alone = STATIONS[self._station(side, group)].label, len(self._groups(side)) == 1
        short = group if len(group) <= 20 else f"{group[:19]}…"
        title = f"{label}…" if alone else f"{number}. {short}: {label.lower()}…"
        choose = partial(pick, self._stack, f"Where does {group} start?", places)
        return Button(title, choose, size="small", name=f"{self._mode.sides[side]}: start {number}")

    def _pick_team(self, side: int) -> None:
        pickers.pick_team(self._stack, "Choose a team", partial(self._load, side))

    def _load(self, side: int, path: Path) -> None:
        def take(team: Team) -> None:
            self._field(side, path, team)
            self.counts[side] = self.counts[side] or 3
            self.rebuild()

        pickers.open_team(self._stack, path, take)

    def _pick_map(self) -> None:
        def take(chosen: level_pickers.ChosenLevel) -> None:
            self._take_map(chosen.level)

        level_pickers.pick_level(
            self._stack, take, "Choose a map", self.level.scenario, self.level.name
        )

    def _take_map(self, level: Level) -> None:
        """Switch to a map. Team sizes that are at the old map's default move to the new one's."""
        level = battle_map(level)
        usual, self.level = self.level.usual_side, level
        if self.counts == [usual, usual]:
            self.counts = [level.usual_side] * 2
        self.rebuild()
