"""A level: what stands where, and what is rewarded. Every instance is valid."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Self

import msgspec
import numpy as np
from msgspec.structs import replace

from evolution.bounds import check_range
from evolution.kernels import Floats
from game.control import habits
from game.errors import check_choice
from game.worlds.arena.rules import MAX_SOLDIERS, RULE_SETS, TICKS_PER_SECOND
from game.worlds.measures import REWARDS, SKILLS, Life
from game.worlds.melee.state import RULES, Task

MAX_OBJECTS = 2_000
MAX_SIDE = 10_000
MIN_SIDE = 50
LIFETIMES = (0.1, 600)  # seconds
_LIFETIME = 10.0
_TEAM_SIZE = 10

SELF_PLAY = "self"
"""As an enemy's team: the squad's own earlier champions."""

SCENARIOS: dict[str, tuple[Task, ...]] = {
    "drill": (),
    "battle": (),
    "territory": (),
    "duel": (),
    "fight": (Task.FIGHT,),
    "flight": (Task.FLIGHT,),
    "fight-or-flight": (Task.FIGHT, Task.FLIGHT),
}
"""Each scenario's tasks of Fight or Flight."""

Point = tuple[float, float]


class FileRecord(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The base of everything that is stored in a file."""


class EnemyKind(StrEnum):
    """Who gives an enemy its orders."""

    DUMMY = "dummy"
    RUNNER = "runner"
    TURRET = "turret"
    ROVER = "rover"
    PLAYER = "player"
    TEAM = "team"
    STAND_IN = "stand_in"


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
        return (
            (_TEAM_SIZE if self.kind == EnemyKind.TEAM else 1) if self.count is None else self.count
        )


class Wall(FileRecord, frozen=True, rename={"start": "from", "end": "to"}):
    """A straight wall with rounded ends."""

    start: Point
    end: Point

    def __post_init__(self) -> None:
        if self.start == self.end:
            raise ValueError("the wall has no length: from and to are the same point")


Piece = Spawn | Flag | ControlPoint | Enemy | Wall
_GROUPS: dict[type, str] = {
    Spawn: "spawn",
    Flag: "flag",
    ControlPoint: "point",
    Enemy: "enemy",
    Wall: "wall",
}


class Goal(FileRecord, frozen=True):
    """The pass mark: `share` of the squad shows all of `skills` within one life."""

    skills: tuple[str, ...]
    share: float = 0.8

    def __post_init__(self) -> None:
        check_range("share", self.share, 0, 1)
        if not self.skills:
            raise ValueError("skills is empty")
        for skill in self.skills:
            check_choice("skill", skill, SKILLS)

    def passed_by(self, life: Life) -> bool:
        """Whether one life meets the mark."""
        return all(SKILLS[skill].shown_by(life) for skill in self.skills)


class Level(FileRecord, frozen=True, kw_only=True):
    """The fields are the keys of a level file."""

    name: str
    about: str = ""
    size: Point = (800.0, 800.0)
    scenario: str = "drill"
    rules: str = "drill"
    lifetime: float = _LIFETIME  # seconds
    bot_speed: float | None = None  # of Fight or Flight; without it the bot climbs the ladder
    rewards: dict[str, float] = {}
    goal: Goal | None = None
    spawn: tuple[Spawn, ...] = ()
    flag: tuple[Flag, ...] = ()
    point: tuple[ControlPoint, ...] = ()
    enemy: tuple[Enemy, ...] = ()
    wall: tuple[Wall, ...] = ()
    stand_in: tuple[float, ...] = ()  # the habits of its stand-ins, or of its bot

    def __post_init__(self) -> None:
        for side in self.size:
            check_range("each side of size", side, MIN_SIDE, MAX_SIDE)
        check_choice("scenario", self.scenario, SCENARIOS)
        check_choice("rule set", self.rules, RULE_SETS)
        check_range("lifetime", self.lifetime, *LIFETIMES)
        for name, weight in self.rewards.items():
            check_choice("reward", name, REWARDS)
            check_range(f"the reward {name}", weight, -1, 1)
        self._check_stand_in()
        if self.tasks or self.scenario == "duel":
            self._check_bouts()
        elif self.bot_speed is not None:
            raise ValueError("bot_speed is only for Fight or Flight")
        elif not self.spawn:
            raise ValueError("the level needs a [[spawn]]")
        elif self.two_sided and len(self.spawn) != 2:
            raise ValueError("a battle map needs two [[spawn]] tables, one for each side")
        elif (self.scenario == "territory") != bool(self.point):
            raise ValueError(
                'a map has [[point]] tables if, and only if, its scenario is "territory"'
            )
        check_range(
            "the number of enemies", sum(enemy.size for enemy in self.enemy), 0, MAX_SOLDIERS
        )
        if (count := sum(1 for _ in self.pieces())) > MAX_OBJECTS:
            raise ValueError(f"{count:,} objects are more than the limit of {MAX_OBJECTS:,}")
        for group in _GROUPS.values():
            for number, piece in enumerate(getattr(self, group), 1):
                self._check_inside(f"{group} {number}", piece)

    @property
    def tasks(self) -> tuple[Task, ...]:
        """The tasks of Fight or Flight that it sets; none for a drill."""
        return SCENARIOS[self.scenario]

    @property
    def two_sided(self) -> bool:
        """Whether it is a map for two teams."""
        return self.scenario in ("battle", "territory")

    @property
    def life_ticks(self) -> int:
        """The lifetime in ticks. In Fight or Flight, that of one full trial of each task."""
        return len(self.tasks) * RULES.time_limit or round(self.lifetime * TICKS_PER_SECOND)

    @property
    def habits(self) -> Floats | None:
        """`stand_in`, as the kernels take it."""
        return np.array(self.stand_in, float).reshape(habits.BANDS, -1) if self.stand_in else None

    def pieces(self) -> Iterator[Piece]:
        """Everything that stands in the level."""
        for group in _GROUPS.values():
            yield from getattr(self, group)

    def roster(self) -> list[Enemy]:
        """An entry for each enemy unit, so a team is there several times."""
        return [enemy for enemy in self.enemy for _ in range(enemy.size)]

    def layout(self) -> dict[str, object]:
        """The fields that hold the pieces, for `changed`."""
        return {group: getattr(self, group) for group in _GROUPS.values()}

    def swap(self, old: Piece | None, new: Piece | None) -> Self:
        """This level with `old` replaced by `new`. Either may be None, to add or to delete."""
        group = _GROUPS[type(old or new)]
        pieces = list(getattr(self, group))
        index = len(pieces) if old is None else pieces.index(old)
        pieces[index : index + 1] = [] if new is None else [new]
        return self.changed(**{group: tuple(pieces)})

    def changed(self, **fields: object) -> Self:
        """This level with other values in some fields, checked again."""
        level = replace(self, **fields)
        level.__post_init__()
        return level

    def _check_stand_in(self) -> None:
        wanted = any(enemy.kind == EnemyKind.STAND_IN for enemy in self.enemy)
        if (wanted or self.stand_in) and len(self.stand_in) != habits.SIZE:
            raise ValueError(f"stand_in must be the {habits.SIZE} numbers that the game fits")
        for value in self.stand_in:
            check_range("each number of stand_in", value, -500, 500)

    def _check_bouts(self) -> None:
        if self.bot_speed is not None:
            check_range("bot_speed", self.bot_speed, 0, 1)
        if any(self.pieces()) or self.goal or (self.rules, self.lifetime) != ("drill", _LIFETIME):
            raise ValueError(
                f"{self.scenario} is played on open ground by the paper's rules, "
                "so it takes no objects, goal, rules or lifetime"
            )

    def _check_inside(self, label: str, piece: Piece) -> None:
        width, height = self.size
        for x, y in (piece.start, piece.end) if isinstance(piece, Wall) else (piece.at,):
            if not (0 <= x <= width and 0 <= y <= height):
                raise ValueError(
                    f"{label}: [{x:g}, {y:g}] is outside the {width:g} by {height:g} arena"
                )
