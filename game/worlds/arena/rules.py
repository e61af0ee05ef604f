"""The rule sets: the game's own `tactics`, and `drill` and `nero-2011`, which copy NERO.

The last two are called "the papers' rules" elsewhere. They have instant shots and no kits.
"""

import math
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, NamedTuple

from evolution.kernels import Table, table

MAX_SOLDIERS = 2_000
TACTICAL_SIDE = 12
"""The usual number of soldiers on each side of a battle under `tactics`."""

TACTICS = "tactics"
"""The game's own rule set, with bolts, solid bodies and kits."""
DRILL = "drill"
"""The rule set of the papers' drills, for a squad that is trained as in the papers."""


class Body(NamedTuple):
    """How a unit moves, and how tough it is. Lengths are arena units and times are ticks."""

    health: int
    speed: float = 3.0
    reverse: float = 1.0  # its speed backwards, as a share of `speed`
    sidestep: float = 1.0  # its speed sideways, as a share of `speed`
    turn: float = 0.2  # the most that it can turn in a tick, in radians
    mass: float = 1.0  # resists shoves and knockback, under the `tactics` rules
    guard: int = 0  # if above 0, it has a shield, which limits a frontal hit to this damage
    anchored: bool = False  # hits do not move it
    grace: int = 0  # how long it cannot be hurt after a hit
    protection: int = 0  # how long it cannot be hurt after spawning


class Weapon(NamedTuple):
    """A gun or a bat. Lengths are arena units and times are ticks."""

    reload: int
    damage: int = 1
    range: float = 300.0
    # The speed that a hit gives its victim. Under the papers' rules, it also caps the total.
    knockback: float = 4.0
    speed: float = 0.0  # the speed of its bolts, if the rules have bolts
    windup: int = 0  # if above 0, it is a bat, which hits everyone in reach after this delay
    threatens: bool = True  # whether foes sense its line of fire


class KitModifier(NamedTuple):
    """How a kind of unit differs from its kit.

    `health`, `damage` and `reload` multiply the kit's values, and `body` replaces fields of its
    body.
    """

    health: int = 1
    damage: int = 1
    reload: float = 1.0
    body: dict[str, Any] = {}  # noqa: RUF012 (never changed)


@dataclass(frozen=True, kw_only=True, eq=False)
class Rules:
    """The rules that apply to every unit in an arena."""

    tactical: bool = False  # shots are bolts, and bodies are solid and have momentum
    radius: float = 8.0  # the radius of a unit's body
    knockback_decay: float = 0.7  # the share of knockback or momentum that is left after a tick
    # If this is off, a shot that meets a friend is counted as a friendly hit, but flies on.
    friendly_fire: bool = False
    wall_radius: float = 3.0  # half an inner wall's thickness
    edge: float = 0.0  # how far inside the level's edge the outer wall stands
    # If above 0, guns fire by themselves at any foe within this angle of the heading, and a shot
    # lands with the chance (near_accuracy + distance / range) squared.
    aim_cone: float = 0.0
    near_accuracy: float = 1.0
    wall_slide: float = 1.0  # the share of its speed that a body keeps while it presses on a wall
    last_stand: bool = False  # a mortally hit unit fights on, and draws fire, for one more tick
    grid_start: bool = False  # soldiers start at whole-number offsets in a square, not in a disc
    most_damage_wins: bool = False  # at a battle's time limit, damage decides instead of survivors


@dataclass(frozen=True, kw_only=True, eq=False)
class RuleSet(Rules):
    """The `Rules`, together with the bodies and weapons that units can have, by name.

    pymunk has no swept collisions, so speed plus knockback must stay below `radius + wall_radius`.
    """

    bodies: dict[str, Body]
    weapons: dict[str, Weapon]
    usual_side: int = 50  # soldiers on each side of a battle, unless another number is asked for
    # The modifier for each body that takes a kit, by the body's name.
    kit_modifiers: dict[str, KitModifier] = field(default_factory=dict)

    def packed(self) -> Table:
        """Return the `Rules` as a one-row table, which a kernel takes far faster than a tuple."""
        rows = table(Rules, 1)
        rows[0] = tuple(getattr(self, each.name) for each in fields(Rules))
        return rows


@cache
def with_friendly_fire(rules: RuleSet) -> RuleSet:
    """Return the same rules, except that shots hurt friends."""
    return replace(rules, friendly_fire=True)


def _bodies(soldier: Body, enemy: Body, **player_fields: Any) -> dict[str, Body]:
    fixed = enemy._replace(anchored=True)
    enemies = {"dummy": fixed, "turret": fixed, "runner": enemy, "rover": enemy}
    people = dict.fromkeys(("player", "hero"), enemy._replace(**player_fields))
    return {"soldier": soldier._replace(sidestep=0.0), **people, **enemies}


def _weapons(rifle: Weapon, enemy_gun: Weapon, player_gun: Weapon) -> dict[str, Weapon]:
    # Dummies and runners never fire their guns, except under an `aim_cone`, which needs no order.
    idle_gun = enemy_gun._replace(threatens=False)
    return {"rifle": rifle, "enemy_gun": enemy_gun, "idle_gun": idle_gun, "player_gun": player_gun}


# A drill's enemies face a whole squad, so they are tougher and shoot faster. A player's gun does
# more damage, because weaker hits would be spread too thinly over a crowd to down anyone. Soldiers
# reverse slowly: at a `reverse` of 1, half of all squads learn to run everywhere backwards, and
# then cannot learn to shoot.
_DRILL = RuleSet(
    bodies=_bodies(Body(health=5, reverse=0.5), Body(health=20), grace=8, protection=60),
    weapons=_weapons(Weapon(reload=15), Weapon(reload=5), Weapon(reload=10, damage=5)),
)
_BODY_2011, _GUN_2011 = Body(health=20, speed=1.0), Weapon(reload=1, range=1200.0, knockback=0.0)
# A whole squad shares one target, which must outlast the bolts that are on their way to it.
_TARGET, _GUNNER = Body(health=4_000, mass=60.0), Body(health=200, mass=3.0)
_ENEMY_GUN = Weapon(reload=5, damage=20, speed=14.0, knockback=2.0)
# The keys move a person across the screen whichever way they face, so every direction is as fast.
_NIMBLE = {"reverse": 1.0, "sidestep": 1.0}

RULE_SETS = {
    TACTICS: RuleSet(
        tactical=True,
        usual_side=TACTICAL_SIDE,
        radius=10.0,
        wall_radius=8.0,
        knockback_decay=0.72,
        bodies={
            "dummy": _TARGET._replace(anchored=True),
            "runner": _TARGET,
            "turret": _GUNNER._replace(anchored=True),
            "rover": _GUNNER,
        },
        weapons={"enemy_gun": _ENEMY_GUN, "idle_gun": _ENEMY_GUN._replace(threatens=False)},
        kit_modifiers={
            "soldier": KitModifier(),
            "hero": KitModifier(health=2, reload=0.67, body=_NIMBLE),
            "player": KitModifier(
                2, 10, 0.67, _NIMBLE | {"mass": 4.0, "grace": 8, "protection": 60}
            ),
        },
    ),
    DRILL: _DRILL,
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
