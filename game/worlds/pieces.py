"""What can stand in an arena's level."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from evolution.bounds import check_range
from game.records import FileRecord
from game.worlds.arena.rules import MAX_SOLDIERS, PLAYER, SOLDIER, Loadout
from game.worlds.geometry import Point

MAX_SIDE = 10_000
_TEAM_SIZE = 10

SELF_PLAY = "self"
"""As an enemy's team: the squad's own earlier champions."""


class EnemyKind(StrEnum):
    """A level file's word for a loadout together with who commands it."""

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


class Post(FileRecord, frozen=True):
    """Something that stands at a place, or somewhere within `scatter` of it."""

    at: Point
    scatter: float = 0.0

    def __post_init__(self) -> None:
        check_range("scatter", self.scatter, 0, MAX_SIDE)


class Spawn(Post, frozen=True):
    """Where soldiers start each life."""


class Flag(Post, frozen=True):
    """A place to run to."""


class ControlPoint(Post, frozen=True):
    """A place to take and hold, in a territory battle."""


class Enemy(Post, frozen=True, kw_only=True):
    """One opponent, or `count` soldiers of a team, and where they start."""

    kind: EnemyKind
    team: str | None = None  # a name or a path, or SELF_PLAY
    count: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.kind != EnemyKind.TEAM and (self.team, self.count) != (None, None):
            raise ValueError('team and count are only for kind = "team"')
        if self.kind == EnemyKind.TEAM and self.team is None:
            raise ValueError(f'say which team: team = "NAME", or "{SELF_PLAY}" for self-play')
        check_range("count", self.size, 1, MAX_SOLDIERS)

    @property
    def size(self) -> int:
        """How many units it is."""
        usual = _TEAM_SIZE if self.kind == EnemyKind.TEAM else 1
        return usual if self.count is None else self.count


class Wall(FileRecord, frozen=True, rename={"start": "from", "end": "to"}):
    """A straight wall with rounded ends."""

    start: Point
    end: Point

    def __post_init__(self) -> None:
        if self.start == self.end:
            raise ValueError("the wall has no length: from and to are the same point")


Piece = Spawn | Flag | ControlPoint | Enemy | Wall


class Placement(NamedTuple):
    """One unit of an arena: where it starts, and what it is."""

    post: Post
    loadout: Loadout


Sides = tuple[Sequence[Placement], Sequence[Placement]]
