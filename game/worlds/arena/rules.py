"""Rule sets. Levels name them, so a released one never changes: add a new name instead."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from evolution.kernels import Table, table

MAX_SOLDIERS = 2_000


class Body(NamedTuple):
    """How a unit moves, and what it can take. Lengths are arena units and times are ticks."""

    health: int
    speed: float = 3.0
    reverse: float = 1.0  # the share of that speed at which it backs up
    turn: float = 0.2  # radians
    anchored: bool = False  # hits do not move it
    grace: int = 0  # it cannot be hurt for this long after a hit...
    protection: int = 0  # ...or for this long after spawning


class Weapon(NamedTuple):
    """A gun, whose shot is a ray that lands at once."""

    reload: int
    damage: int = 1
    range: float = 300.0
    knockback: float = 4.0  # the speed that a hit gives, and the most that several can
    threatens: bool = True  # foes sense its line of fire


class Loadout(NamedTuple):
    """A unit's body and weapon, by their names in a rule set."""

    body: str
    weapon: str


SOLDIER, PLAYER = Loadout("soldier", "rifle"), Loadout("player", "player_gun")


@dataclass(frozen=True, kw_only=True)
class Rules:
    """What holds for everyone in an arena."""

    radius: float = 8.0
    knockback_decay: float = 0.7  # what is left of it after a tick
    friendly_fire: bool = False  # if not, a shot counts the friend it meets and flies on
    wall_radius: float = 3.0  # half an inner wall's thickness
    edge: float = 0.0  # how far the outer wall stands in from the level's size
    # Above 0, guns fire by themselves at any foe within this angle of the heading, and a shot
    # lands with the chance (near_accuracy + distance / range) squared.
    aim_cone: float = 0.0
    near_accuracy: float = 1.0
    wall_slide: float = 1.0  # the share of its speed that a body keeps while it presses on a wall
    last_stand: bool = False  # the mortally hit fight on, and draw fire, for one more tick
    grid_start: bool = False  # soldiers start on whole offsets within a square, not in a disc
    most_damage_wins: bool = False  # at a battle's time limit; otherwise most survivors


@dataclass(frozen=True, kw_only=True)
class RuleSet(Rules):
    """The rules, and the tables of bodies and weapons.

    pymunk has no swept collisions, so speed plus knockback must stay below `radius + wall_radius`.
    """

    bodies: dict[str, Body]
    weapons: dict[str, Weapon]

    def packed(self) -> Table:
        """The `Rules` as a table of one row, which a kernel takes far faster than a tuple."""
        rows = table(Rules, 1)
        rows[0] = tuple(getattr(self, field.name) for field in fields(Rules))
        return rows


def _bodies(soldier: Body, enemy: Body, **of_player: Any) -> dict[str, Body]:
    fixed = enemy._replace(anchored=True)
    enemies = {"dummy": fixed, "turret": fixed, "runner": enemy, "rover": enemy}
    return {"soldier": soldier, "player": enemy._replace(**of_player), **enemies}


def _weapons(rifle: Weapon, enemy_gun: Weapon, player_gun: Weapon) -> dict[str, Weapon]:
    # Dummies and runners never fire theirs, except under an `aim_cone`, which needs no order.
    idle_gun = enemy_gun._replace(threatens=False)
    return {"rifle": rifle, "enemy_gun": enemy_gun, "idle_gun": idle_gun, "player_gun": player_gun}


# A drill's enemies face a whole squad, so they are tougher and shoot faster. In a crowd, a player's
# lesser hits would be spread too thin to down anyone. At a `reverse` of 1, half of all squads learn
# to run everywhere backwards, and then cannot learn to shoot.
_DRILL = RuleSet(
    bodies=_bodies(Body(health=5, reverse=0.5), Body(health=20), grace=8, protection=60),
    weapons=_weapons(Weapon(reload=15), Weapon(reload=5), Weapon(reload=10, damage=5)),
)
_BODY_2011, _GUN_2011 = Body(health=20, speed=1.0), Weapon(reload=1, range=1200.0, knockback=0.0)

RULE_SETS = {
    "drill": _DRILL,
    "live-fire": replace(_DRILL, friendly_fire=True),
    "battle": RuleSet(
        friendly_fire=True,
        bodies=_bodies(Body(health=10, reverse=0.5), Body(health=15)),
        weapons=_weapons(Weapon(reload=15), Weapon(reload=5), Weapon(reload=10)),
    ),
    # The tournament of December 2011, as OpenNERO's source has it, with discs for its ellipses.
    "nero-2011": RuleSet(
        radius=5.0,
        wall_radius=2.0,
        edge=2.0,
        aim_cone=math.radians(2),
        near_accuracy=0.5,
        wall_slide=0.5,
        last_stand=True,
        grid_start=True,
        most_damage_wins=True,
        bodies=_bodies(_BODY_2011, _BODY_2011),
        weapons=_weapons(_GUN_2011, _GUN_2011, _GUN_2011),
    ),
}
