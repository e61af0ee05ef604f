"""The pieces that an arena level can hold: spawns, flags, points, enemies, walls and terrain."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from evolution.bounds import check_range
from game.limits import RawName
from game.records import FileRecord
from game.worlds.arena.kits import PLAYER, SOLDIER, Loadout
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.geometry import Point

MAX_SIDE = 10_000  # the greatest width or height of an arena
SMALLEST_PIT = 20
CRATE_HALF = 15.0  # half of a crate's side
ARMOURY_RADIUS, SUITS = 60.0, 4  # how near a soldier must come, and the suits that one holds
_TEAM_SIZE = 10

SELF_PLAY = "self"
"""The enemy team name that stands for the squad's own earlier champions."""


class EnemyKind(StrEnum):
    """A level file's word for a kind of enemy. It decides both the loadout and the controller."""

    DUMMY = "dummy"
    RUNNER = "runner"
    TURRET = "turret"
    ROVER = "rover"
    PLAYER = "player"
    TEAM = "team"
    STAND_IN = "stand_in"


ENEMY_LOADOUTS = {
    EnemyKind.DUMMY: Loadout("dummy", "idle_gun"),
    EnemyKind.RUNNER: Loadout("runner", "idle_gun"),
    EnemyKind.TURRET: Loadout("turret", "enemy_gun"),
    EnemyKind.ROVER: Loadout("rover", "enemy_gun"),
    EnemyKind.PLAYER: PLAYER,
    EnemyKind.STAND_IN: PLAYER,
    EnemyKind.TEAM: SOLDIER,
}


class ScatteredPoint(FileRecord, frozen=True):
    """A piece that is placed at `at`, or at random within the distance `scatter` of it."""

    at: Point
    scatter: float = 0.0

    def __post_init__(self) -> None:
        check_range("scatter", self.scatter, 0, MAX_SIDE)


class Spawn(ScatteredPoint, frozen=True):
    """Where soldiers start each life."""


class Flag(ScatteredPoint, frozen=True):
    """A place to run to."""


class ControlPoint(ScatteredPoint, frozen=True):
    """A place to take and hold, in a territory battle."""


class Enemy(ScatteredPoint, frozen=True, kw_only=True):
    """One opponent, or `count` soldiers of a team, and where they start."""

    kind: EnemyKind
    team: RawName | None = None  # a name or a path, or SELF_PLAY
    count: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.kind != EnemyKind.TEAM and (self.team, self.count) != (None, None):
            raise ValueError('team and count are only for kind = "team"')
        if self.kind == EnemyKind.TEAM and not self.team:
            raise ValueError(f'say which team: team = "NAME", or "{SELF_PLAY}" for self-play')
        check_range("count", self.size, 1, MAX_SOLDIERS)

    @property
    def size(self) -> int:
        """The number of units that this entry stands for."""
        usual = _TEAM_SIZE if self.kind == EnemyKind.TEAM else 1
        return usual if self.count is None else self.count


class Wall(FileRecord, frozen=True, rename={"start": "from", "end": "to"}):
    """A straight wall with rounded ends."""

    start: Point
    end: Point

    def __post_init__(self) -> None:
        if self.start == self.end:
            raise ValueError("the wall has no length: from and to are the same point")


class Crate(FileRecord, frozen=True):
    """A box that stops bolts, and slides when it is pushed or hit."""

    at: Point


class Pit(FileRecord, frozen=True, rename={"start": "from", "end": "to"}):
    """A rectangular hole, given by two opposite corners. Soldiers fall in only if knocked."""

    start: Point
    end: Point

    def __post_init__(self) -> None:
        if min(abs(a - b) for a, b in zip(self.start, self.end, strict=True)) < SMALLEST_PIT:
            raise ValueError(f"a pit must be at least {SMALLEST_PIT} units each way")

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The pit's left, top, right and bottom."""
        (left, right), (top, bottom) = map(sorted, zip(self.start, self.end, strict=True))
        return left, top, right, bottom

    @property
    def edges(self) -> list[Wall]:
        """The pit's four sides, for code that treats them as walls."""
        left, top, right, bottom = self.bounds
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        return [Wall(corners[number - 1], corners[number]) for number in range(4)]


class Armoury(FileRecord, frozen=True):
    """A place that doubles the health of the first `SUITS` soldiers who come."""

    at: Point


Piece = Spawn | Flag | ControlPoint | Enemy | Wall | Crate | Pit | Armoury


class Placement(NamedTuple):
    """Where one unit of an arena starts each life (its `post`), and its body and weapon."""

    post: ScatteredPoint
    loadout: Loadout
    facing: Point | None = None  # the point that it starts facing; with None, a random heading


Sides = tuple[Sequence[Placement], Sequence[Placement]]
