"""Animations that are only decoration: the previews on cards, and the title screen's battle.

Each has its own random generator, so that looking at a menu cannot change a seeded game.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from pygame import FRect

from game.control.brains import Soldier
from game.control.duel.contenders import Contender
from game.errors import InputError
from game.modes.duel import BOTS, Duel, FightTerms
from game.modes.match import Match
from game.modes.spec import MatchSpec, Side
from game.storage.catalogue import EASY_TEAM
from game.storage.library import built_in_team
from game.storage.moves import load_moves
from game.training.drills.starting import start_drill
from game.training.squad import Squad
from game.training.team import Rivals, Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.ui.views.duel import DuelView, draw_stage, stage_camera
from game.ui.views.figure import JointedFigure, sparring
from game.ui.views.ground import Ground
from game.ui.views.melee import MeleeView, view_of
from game.ui.views.motion_policy import MotionPolicy
from game.ui.views.props import draw_plan
from game.ui.views.viewport import MARGIN
from game.ui.widgets.listing import Preview
from game.worlds.duel.state import FRAMES_PER_SECOND, HEIGHT, WIDTH
from game.worlds.levels import ArenaLevel, BattleMap, Level, MeleeLevel
from game.worlds.pieces import Crate, Pit, Spawn, Wall

_RINGSIDE = FRect(WIDTH / 2 - 300, HEIGHT - 290, 600, 360)  # parts of the duel's stage
_WHOLE_RING = FRect(0, HEIGHT - 290, WIDTH, 380)
_MOST_ITERATIONS = 24  # a limit on a duel bot's search, so that eight previews run in one frame
_SOLDIERS = 6  # soldiers in the preview of an arena drill
_HEAD_START = 45  # ticks played in advance, so that a preview opens with something happening
_PEN = BattleMap(  # the small map on which teams are previewed
    name="Pen",
    size=(640.0, 520.0),
    spawn=(Spawn((110.0, 260.0), 45.0), Spawn((540.0, 260.0), 60.0)),
    lifetime=30.0,
    crate=(Crate((250.0, 190.0)), Crate((350.0, 340.0))),
)
# A map's name selects its terrain, so these names give each kit a different ground.
_PEN_NAMES = {"long-gun": "Range", "bat": "Parade ground"}
_TITLE_YARD = BattleMap(
    name="Title",
    closing=False,
    size=(960.0, 560.0),
    spawn=(Spawn((170.0, 280.0), 120.0), Spawn((790.0, 280.0), 120.0)),
    lifetime=30.0,
    wall=(Wall((270.0, 130.0), (270.0, 210.0)), Wall((690.0, 350.0), (690.0, 430.0))),
    crate=(Crate((400.0, 340.0)), Crate((590.0, 210.0)), Crate((760.0, 150.0))),
    pit=(Pit((90.0, 430.0), (190.0, 500.0)),),
)

cached_team = cache(built_in_team)
"""Return a built-in team by name, loading each team only once."""


class DrillShow:
    """A preview in which a team's best soldiers play a drill over and over, without evolving."""

    def __init__(
        self, team: Team, level: Level, rivals: Rivals | None = None, ours: int = 0
    ) -> None:
        few = replace(team.settings, population=1 if isinstance(level, MeleeLevel) else _SOLDIERS)
        team = replace(team, settings=few, milestones=(), rivals=team.rivals | (rivals or {}))
        self.drill = start_drill(Squad(team, np.random.default_rng(0)), level, False)
        self._pace = Pace()
        self._view = view_of(self.drill.simulation, MotionPolicy(self._pace), ours)
        if isinstance(self._view, MeleeView):
            self._view.viewport.span = 170
        else:
            self._view.viewport.framing, self._view.viewport.elbow_room = True, 70
            self._view.framed = slice(_SOLDIERS)
        self._view.update(0.0)

    def update(self, seconds: float) -> None:
        """Advance the animation by `seconds`."""
        self._pace.run(seconds, self.drill.tick)
        self._view.update(seconds)

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        """Draw the preview so that it fills `rect`."""
        self._view.show(canvas, rect)


class BattleShow:
    """A preview of one silent battle after another. The side `ours` has the player's colour."""

    def __init__(self, spec: MatchSpec, ours: int = 0) -> None:
        seeds = itertools.count(2)
        self._begin: Callable[[], Match] = lambda: Match(spec.with_seed(next(seeds)))
        self._battle, self._pace = self._begin(), Pace()
        for _ in range(_HEAD_START):
            self._battle.tick()
        self.view = ArenaView(self._battle.world, MotionPolicy(self._pace), ours)
        self.view.flags_shown, self.view.viewport.framing = False, True
        self.view.viewport.elbow_room, self._aimed = 50, False

    @classmethod
    def between(
        cls, level: BattleMap, first: Sequence[Soldier], second: Sequence[Soldier], ours: int = 0
    ) -> "BattleShow":
        """Return a preview of two line-ups that have no orders."""
        return cls(MatchSpec(level, (Side("", tuple(first)), Side("", tuple(second))), 0), ours)

    def update(self, seconds: float) -> None:
        """Advance the animation by `seconds`."""
        self._pace.run(seconds, self._battle.tick)
        self.view.update(seconds)
        if self._battle.over:
            self._battle = self._begin()
            self.view.watch(self._battle.world)

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        """Draw the preview so that it fills `rect`."""
        if not self._aimed:  # start with the camera on the action, not slowly zooming towards it
            self.view.viewport.room, self._aimed = rect, True
            self.view.update(60.0)
        self.view.show(canvas, rect)


class PlanShow:
    """A still preview of a level, since a player's own level may hold too many units to run."""

    def __init__(self, level: ArenaLevel) -> None:
        self._level, self._ground = level, Ground()

    def update(self, seconds: float) -> None:
        """Do nothing, as the preview is still."""

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        """Draw the preview so that it fills `rect`."""
        draw_plan(canvas, Camera.fitting(self._level.size, rect, MARGIN), self._level, self._ground)


class ShadowBoxingShow:
    """A preview of two robots shadow-boxing on the duel's stage. It needs no compiled kernels."""

    def __init__(self, ours: int = 0) -> None:
        self._figures = [JointedFigure(theme.ARMOUR[side != ours]) for side in (0, 1)]
        self._time = 0.0

    def update(self, seconds: float) -> None:
        """Advance the animation by `seconds`."""
        self._time += seconds
        for side, figure in enumerate(self._figures):
            figure.update(sparring(self._time + side), seconds)

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        """Draw the preview so that it fills `rect`."""
        draw_stage(canvas, camera := stage_camera(rect, _RINGSIDE))
        for figure, facing in zip(self._figures, (1, -1), strict=True):
            figure.draw(
                canvas, camera.to_screen(WIDTH / 2 - 80 * facing, HEIGHT), camera.zoom, facing
            )


class DuelShow:
    """A preview of `fighter`, on `side` and in that side's colour, duelling the random bot."""

    def __init__(self, fighter: Contender, side: int = 1) -> None:
        fighter = fighter._replace(iterations=min(fighter.iterations, _MOST_ITERATIONS))
        self._sides = (BOTS["random"], fighter) if side else (fighter, BOTS["random"])
        self._pace = Pace(rate=FRAMES_PER_SECOND)
        self._begin()

    def update(self, seconds: float) -> None:
        """Advance the animation by `seconds`."""
        self._pace.run(seconds, self._view.duel.tick)
        self._view.update(seconds)
        if self._view.duel.over:
            self._begin()

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        """Draw the preview so that it fills `rect`."""
        self._view.draw(canvas, rect, _WHOLE_RING)

    def _begin(self) -> None:
        self._view = DuelView(
            Duel(load_moves(), self._sides, FightTerms(rounds=1), 0), MotionPolicy(self._pace)
        )


def team_preview(team: Team, paint: theme.Colour = theme.OURS) -> Preview:
    """Return a preview of three of `team`, in this colour, against three of the easy team."""
    pen = _PEN.changed(name=_PEN_NAMES.get(team.kit, _PEN.name))
    foes = cached_team(EASY_TEAM).line_up(3)
    try:
        show = BattleShow.between(pen, team.line_up(3), foes, paint != theme.OURS)
    except InputError:  # the reason is shown if the player starts a battle with this team
        return PlanShow(pen)
    show.view.framed, show.view.viewport.elbow_room = slice(3), 36
    return show


def level_preview(level: Level, rivals: Rivals | None = None, close_up: bool = False) -> Preview:
    """Return a preview of a suitable built-in team playing `level`.

    A battle map is shown whole, unless `close_up` makes the camera follow the action.
    """
    if isinstance(level, MeleeLevel):
        return DrillShow(cached_team("wolves"), level)
    if isinstance(level, BattleMap):
        names = ("wardens", "wardens") if level.point else ("flankers", "rifles")
        first, second = (cached_team(name).line_up(6) for name in names)
        show = BattleShow.between(level, first, second)
        show.view.viewport.framing = close_up
        return show
    return DrillShow(cached_team("wardens" if level.flag else "stormers"), level, rivals)


def title_battle() -> BattleShow:
    """Return the title screen's battle, between two armies that each have all three kits."""
    ours, theirs = (
        [soldier for name, count in army.items() for soldier in cached_team(name).line_up(count)]
        for army in (
            {"flankers": 6, "bats": 2, "long-guns": 3},
            {"rifles": 5, "brutes": 2, "lurkers": 3},
        )
    )
    show = BattleShow.between(_TITLE_YARD, ours, theirs)
    show.view.viewport.framing = False
    return show
