"""The kinds of level. A level file names its kind in the `scenario` key.

Every instance is valid: creating an invalid level raises `ValueError`.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, Self, TypeVar

from msgspec import structs
from msgspec.structs import asdict

from evolution.bounds import check_range
from game.errors import check_choice
from game.limits import (
    MAX_DESCRIPTION,
    MAX_ENTRIES,
    Description,
    RawName,
    Word,
    Words,
    at_most,
    check_count,
)
from game.names import safe_name
from game.records import FileRecord
from game.worlds.arena.kits import SOLDIER, outfit
from game.worlds.arena.rules import MAX_SOLDIERS, RULE_SETS, TACTICS, RuleSet, with_friendly_fire
from game.worlds.arena.sense_groups import SENSE_GROUPS
from game.worlds.geometry import Point
from game.worlds.measures import REWARDS, SKILLS, Life, Needs
from game.worlds.melee.state import RULES, Task
from game.worlds.pieces import (
    ENEMY_LOADOUTS,
    MAX_SIDE,
    SELF_PLAY,
    Armoury,
    ControlPoint,
    Crate,
    Enemy,
    EnemyKind,
    Flag,
    Piece,
    Pit,
    Placement,
    Sides,
    Spawn,
    Wall,
)
from game.worlds.world import TICKS_PER_SECOND

MAX_OBJECTS = 2_000
MAX_RIVALS = 100  # the teams that one level names, each of which is a file to load
MIN_SIDE = 50
LIFETIMES = (0.1, 600)  # the shortest and the longest lifetime, in seconds

STAND_IN_SHAPE = (7, 12)
"""The shape of the weights of a stand-in (a model of a player): (distance bands, traits)."""


Kind = TypeVar("Kind", bound="ArenaLevel")
_Piece = TypeVar("_Piece", bound=Piece)
_Pieces = Annotated[tuple[_Piece, ...], at_most(MAX_OBJECTS)]
_KEY_OF_PIECE: dict[type, str] = {
    Spawn: "spawn",
    Flag: "flag",
    ControlPoint: "point",
    Enemy: "enemy",
    Wall: "wall",
    Crate: "crate",
    Pit: "pit",
    Armoury: "armoury",
}


class Goal(FileRecord, frozen=True):
    """A level's pass mark: `share` of the squad must show all of `skills` within one life."""

    skills: Words
    share: float = 0.8

    def __post_init__(self) -> None:
        check_range("share", self.share, 0, 1)
        if not self.skills:
            raise ValueError("skills is empty")
        for skill in self.skills:
            check_choice("skill", skill, SKILLS)

    @property
    def phrase(self) -> str:
        """The skills in words, to complete a sentence such as "80% must ..."."""
        return " and ".join(SKILLS[skill].phrase for skill in self.skills)

    def passed_by(self, life: Life) -> bool:
        """Return whether one life shows all of the skills."""
        return self.share_of([life]) == 1

    def share_of(self, lives: Sequence[Life]) -> float:
        """Return the share of `lives`, which must not be empty, that show all of the skills."""
        passing = lives
        for skill in self.skills:
            passing = list(filter(SKILLS[skill].shown_by, passing))
        return len(passing) / len(lives)


class _NamedLevel(FileRecord, frozen=True, kw_only=True, tag_field="scenario"):
    """The base of every level. Creating one makes its name a `safe_name`."""

    name: RawName
    about: Description = ""

    def __post_init__(self) -> None:
        structs.force_setattr(self, "name", safe_name(self.name))
        check_count(len(self.about), MAX_DESCRIPTION, "characters of description")


class _SquadLevel(_NamedLevel, frozen=True, kw_only=True):
    """The base of every level that a squad can play. The fields are the keys of a level file."""

    rewards: Annotated[dict[Word, float], at_most(MAX_ENTRIES)] = {}  # noqa: RUF012
    # A model of a player (`PlayerModel.numbers`), which the level's stand-ins or its bot play by.
    stand_in: Annotated[tuple[float, ...], at_most(MAX_ENTRIES)] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, weight in self.rewards.items():
            check_choice("reward", name, REWARDS)
            check_range(f"the reward {name}", weight, -1, 1)
        if self.stand_in:
            self._check_stand_in()

    @property
    def scenario(self) -> str:
        """The word for this kind of level in a file."""
        return str(self.__struct_config__.tag)

    def changed(self, **fields: Any) -> Self:
        """Return a copy of this level with some fields replaced. The copy is validated again."""
        return type(self)(**asdict(self) | fields)

    def _check_stand_in(self) -> None:
        bands, traits = STAND_IN_SHAPE
        if len(self.stand_in) < (size := bands * (traits + 1)):  # a loop of moves may follow
            raise ValueError(f"stand_in must be the {size} or more numbers that the game fits")
        for value in self.stand_in:
            check_range("each number of stand_in", value, -500, 500)


class ArenaLevel(_SquadLevel, frozen=True, kw_only=True, rename={"given": "with"}):
    """A walled arena and what stands in it: a `DrillLevel` or a `BattleMap`."""

    size: Point = (800.0, 800.0)
    rules: Word = TACTICS
    friendly_fire: bool = False
    # Whether the floor closes in. With None, it does in a battle or scrimmage under `tactics`.
    closing: bool | None = None
    lifetime: float = 10.0  # seconds; on a battle map, the time limit
    goal: Goal | None = None
    # How many soldiers share each copy of the enemies. With None, the squad's settings decide.
    # On a battle map, it is the size of a side.
    group: int | None = None
    shuffle: bool = False  # whether a new layout is drawn for each life or battle
    without: Words = ()  # the groups of senses that read 0 here
    given: Words = ()  # groups of senses that a squad is given even if it needs none
    spawn: _Pieces[Spawn] = ()
    flag: _Pieces[Flag] = ()
    point: _Pieces[ControlPoint] = ()
    enemy: _Pieces[Enemy] = ()
    wall: _Pieces[Wall] = ()
    crate: _Pieces[Crate] = ()
    pit: _Pieces[Pit] = ()
    armoury: _Pieces[Armoury] = ()
    # The teams that a scrimmage meets, besides past champions.
    against: Annotated[tuple[RawName, ...], at_most(MAX_RIVALS)] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        for side in self.size:
            check_range("each side of size", side, MIN_SIDE, MAX_SIDE)
        check_choice("rule set", self.rules, RULE_SETS)
        if self.needs_tactics and not self.rule_set.tactical:
            raise ValueError(f'crates, pits, armouries and closing need rules = "{TACTICS}"')
        check_range("lifetime", self.lifetime, *LIFETIMES)
        check_range("group", 1 if self.group is None else self.group, 1, MAX_SOLDIERS)
        for senses in self.without + self.given:
            check_choice("group of senses", senses, SENSE_GROUPS)
        for senses in set(self.without) & set(self.given):
            raise ValueError(f"{senses!r} is in both with and without")
        if any(enemy.kind == EnemyKind.STAND_IN for enemy in self.enemy):
            self._check_stand_in()
        if not self.spawn:
            raise ValueError("the level needs a [[spawn]]")
        if isinstance(self, BattleMap) and len(self.spawn) != 2:
            raise ValueError("a battle map needs two [[spawn]] tables, one for each side")
        if isinstance(self, TerritoryMap) != bool(self.point):
            raise ValueError(
                'a map has [[point]] tables if, and only if, its scenario is "territory"'
            )
        enemies = sum(enemy.size for enemy in self.enemy)
        check_range("the number of enemies", enemies, 0, MAX_SOLDIERS)
        check_count(sum(1 for _ in self.pieces()), MAX_OBJECTS, "objects")
        check_count(max(len(self.rivals), len(self.against)), MAX_RIVALS, "opposing teams")
        for key in _KEY_OF_PIECE.values():
            for number, piece in enumerate(getattr(self, key), 1):
                self._check_inside(f"{key} {number}", piece)

    @property
    def rule_set(self) -> RuleSet:
        """The rule set that the level names, with friendly fire on if the level asks for it."""
        rules = RULE_SETS[self.rules]
        return with_friendly_fire(rules) if self.friendly_fire else rules

    @property
    def needs_tactics(self) -> bool:
        """Whether the level has something that exists only under the `tactics` rules."""
        return bool(self.crate or self.pit or self.armoury or self.closing)

    @property
    def closes(self) -> bool:
        """Whether the safe part of the floor shrinks late in each life."""
        usual = type(self) in (BattleMap, ScrimmageLevel) and self.rule_set.tactical
        return usual if self.closing is None else self.closing

    @property
    def barriers(self) -> list[Wall]:
        """Everything that a unit has to walk round: the walls, and the edges of the pits."""
        return [*self.wall, *(edge for pit in self.pit for edge in pit.edges)]

    @property
    def rivals(self) -> list[str]:
        """The names of the opposing teams, without repeats. `SELF_PLAY` may be among them."""
        return list(
            dict.fromkeys([*(each.team for each in self.enemy if each.team), *self.against])
        )

    @property
    def teams(self) -> list[str]:
        """The names of the opposing teams, apart from `SELF_PLAY`."""
        return [name for name in self.rivals if name != SELF_PLAY]

    @property
    def life_ticks(self) -> int:
        """The lifetime in ticks."""
        return round(self.lifetime * TICKS_PER_SECOND)

    @property
    def features(self) -> Needs:
        """The things in this level that a sense, a reward or a skill may need."""
        return self.features_against(self.sides()[1])

    @property
    def goal_applies(self) -> bool:
        """Whether the level has a goal, and everything that the goal's skills need."""
        return bool(self.goal and all(SKILLS[s].needs in self.features for s in self.goal.skills))

    @property
    def armed(self) -> bool:
        """Whether any of the level's enemies attacks."""
        return self._any_armed(self.sides()[1])

    def features_against(self, foes: Sequence[Placement]) -> Needs:
        """Return the `features` that the level would have with `foes` in place of its enemies."""
        rules = self.rule_set
        present = {
            Needs.FLAG: self.flag,
            Needs.ENEMY: foes,
            Needs.ENEMIES: len(foes) > 1,
            Needs.FRIENDLY_FIRE: rules.friendly_fire,
            Needs.DANGER: self._any_armed(foes) or rules.friendly_fire,
            Needs.GUNS: True,
            Needs.COVER: self.wall or self.crate,
            Needs.TACTICS: rules.tactical,
            Needs.CLOSING: self.closes,
            Needs.BATTLE: isinstance(self, ScrimmageLevel),
        }
        return Needs(sum(feature.value for feature, there in present.items() if there))

    def pit_at(self, place: Point) -> bool:
        """Return whether a place is in a pit."""
        (x, y), pits = place, (pit.bounds for pit in self.pit)
        return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in pits)

    def sides(self, kits: Sequence[str] = ()) -> Sides:
        """Return both sides: a soldier at the first spawn for each of `kits`, and the enemies."""
        enemies = [Placement(enemy, ENEMY_LOADOUTS[enemy.kind]) for enemy in self.enemy_units()]
        return [Placement(self.spawn[0], SOLDIER._replace(kit=kit)) for kit in kits], enemies

    def sensing(self, groups: Sequence[str], sensed: bool) -> Self:
        """Return a copy in which some groups of senses are given if `sensed`, or else removed."""
        without, given = (
            [g for g in each if g not in groups] for each in (self.without, self.given)
        )
        (given if sensed else without).extend(groups)
        return self.changed(without=tuple(without), given=tuple(given))

    def in_groups_of(self, size: int) -> Self:
        """Return a copy in which `size` soldiers share each copy of the enemies."""
        return self.changed(group=size)

    def as_kind(self, kind: type[Kind], **fields: Any) -> Kind:
        """Return this level converted to another kind of arena, with some fields replaced."""
        shared = {name: getattr(self, name) for name in ArenaLevel.__struct_fields__}
        return kind(**shared | fields)

    def pieces(self) -> Iterator[Piece]:
        """Yield every spawn, flag, control point, enemy, wall, crate, pit and armoury."""
        for key in _KEY_OF_PIECE.values():
            yield from getattr(self, key)

    def enemy_units(self) -> list[Enemy]:
        """Return an entry for each enemy unit. A team's entry is repeated for each soldier."""
        return [enemy for enemy in self.enemy for _ in range(enemy.size)]

    def layout(self) -> dict[str, object]:
        """Return the fields that hold the pieces, as keyword arguments for `changed`."""
        return {key: getattr(self, key) for key in _KEY_OF_PIECE.values()}

    def swap(self, old: Piece | None, new: Piece | None) -> Self:
        """Return a copy with `old` replaced by `new`. Either may be None, to add or to delete."""
        key = _KEY_OF_PIECE[type(old or new)]
        pieces = list(getattr(self, key))
        index = len(pieces) if old is None else pieces.index(old)
        pieces[index : index + 1] = [] if new is None else [new]
        return self.changed(**{key: tuple(pieces)})

    def _any_armed(self, foes: Sequence[Placement]) -> bool:
        loadouts = {foe.loadout for foe in foes}
        return any(outfit(self.rule_set, loadout)[1].threatens for loadout in loadouts)

    def _check_inside(self, label: str, piece: Piece) -> None:
        width, height = self.size
        for x, y in (piece.start, piece.end) if isinstance(piece, Wall | Pit) else (piece.at,):
            if not (0 <= x <= width and 0 <= y <= height):
                raise ValueError(
                    f"{label}: [{x:g}, {y:g}] is outside the {width:g} by {height:g} arena"
                )


class DrillLevel(ArenaLevel, frozen=True, tag="drill"):
    """A place for one squad to train."""


class ScrimmageLevel(DrillLevel, frozen=True, tag="scrimmage"):
    """A drill that is made of small battles.

    An enemy team named `SELF_PLAY` is drawn afresh for each battle. If there are several spawns,
    each group's soldiers are assigned to them in turn.
    """

    time_limit: float = 60.0  # the seconds that a whole battle can last, which `lifetime` may cut
    territory: bool = False  # whether the flags are points to hold in a whole battle

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("time_limit", self.time_limit, *LIFETIMES)
        if not self.side:
            raise ValueError(f'a scrimmage needs an [[enemy]] team, such as team = "{SELF_PLAY}"')

    def sides(self, kits: Sequence[str] = ()) -> Sides:
        ours, theirs = super().sides(kits)
        posts = [
            self.spawn[n % (self.group or self.side) % len(self.spawn)] for n in range(len(ours))
        ]
        return (
            [Placement(p, e.loadout, self.enemy[-1].at) for p, e in zip(posts, ours, strict=True)],
            [each._replace(facing=self.spawn[0].at) for each in theirs],
        )

    @property
    def starts_at_spawns(self) -> bool:
        """Whether each side starts from one place, as it does in a whole battle."""
        return len(self.spawn) == len(self.enemy) == 1

    def whole_battle(self) -> "BattleMap | None":
        """Return the map on which these battles are fought in full, if they start at spawns."""
        if not self.starts_at_spawns:
            return None
        points = tuple(ControlPoint(flag.at) for flag in self.flag if self.territory)
        return self.as_kind(
            TerritoryMap if points else BattleMap,
            spawn=(*self.spawn, Spawn(self.enemy[0].at, self.enemy[0].scatter)),
            enemy=(),
            flag=() if points else self.flag,
            point=points,
            closing=self.closes,
            lifetime=self.time_limit,
            rewards={},
            goal=None,
            against=(),
        )

    @property
    def draws_opponents(self) -> bool:
        """Whether each battle draws its opponents from `against` and the squad's past champions."""
        return any(enemy.team == SELF_PLAY for enemy in self.enemy)

    @property
    def side(self) -> int:
        """The number of enemy soldiers in each battle."""
        return sum(enemy.size for enemy in self.enemy if enemy.team)

    def in_groups_of(self, size: int) -> Self:
        enemies = (structs.replace(e, count=size) if e.team == SELF_PLAY else e for e in self.enemy)
        return super().in_groups_of(size).changed(enemy=tuple(enemies))


class BattleMap(ArenaLevel, frozen=True, tag="battle"):
    """A map with a spawn for each of two teams."""

    @property
    def usual_side(self) -> int:
        """The number of soldiers on each side, unless a battle asks for another number."""
        return min(self.group or self.rule_set.usual_side, MAX_SOLDIERS // 2)


class TerritoryMap(BattleMap, frozen=True, tag="territory"):
    """A battle map with points to take and hold."""


class MeleeLevel(_SquadLevel, frozen=True, kw_only=True, tag="fight-or-flight"):
    """Fight or Flight, on open ground and by the Fight or Flight paper's rules.

    A life consists of one trial (a game of four NPCs against the bot) of each task.
    """

    tasks: ClassVar[tuple[Task, ...]] = (Task.FIGHT, Task.FLIGHT)
    goal: ClassVar[None] = None  # the paper's objectives take the place of a goal
    goal_applies: ClassVar[bool] = False
    shuffle: ClassVar[bool] = False
    enemy: ClassVar[tuple[Enemy, ...]] = ()
    teams: ClassVar[tuple[str, ...]] = ()
    bot_speed: float | None = None  # from 0 to 1; with None, it rises as the squad improves

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("bot_speed", 0 if self.bot_speed is None else self.bot_speed, 0, 1)

    @property
    def life_ticks(self) -> int:
        """The most ticks that a life can last."""
        return len(self.tasks) * RULES.time_limit

    @property
    def features(self) -> Needs:
        """The things in this level that a sense, a reward or a skill may need."""
        return Needs.ENEMY | Needs.BOT | (Needs.DANGER if Task.FIGHT in self.tasks else Needs(0))


class FightLevel(MeleeLevel, frozen=True, tag="fight"):
    """Fight or Flight with only the task in which the bot has a bat."""

    tasks = (Task.FIGHT,)


class FlightLevel(MeleeLevel, frozen=True, tag="flight"):
    """Fight or Flight with only the task in which the bot runs away."""

    tasks = (Task.FLIGHT,)


class DuelLevel(_NamedLevel, frozen=True, tag="duel"):
    """A level that makes `train` evolve a duel fighter instead of a squad. It has no settings."""


Level = ArenaLevel | MeleeLevel
"""Any level that a squad can play."""

SCENARIOS: dict[str, type[Level | DuelLevel]] = {
    str(kind.__struct_config__.tag): kind
    for kind in (
        DrillLevel,
        ScrimmageLevel,
        BattleMap,
        TerritoryMap,
        DuelLevel,
        FightLevel,
        FlightLevel,
        MeleeLevel,
    )
}
