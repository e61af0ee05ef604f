"""What a soldier perceives. Each sense is a named channel that holds one number.

Saved brains refer to channels by name, so the meaning of a released channel must never change.

Directions are the cosine and sine of a bearing, which are as strong far away as close by. Fading
them with distance, as OpenNERO's radars do, hides far targets and slows learning severalfold.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from evolution.kernels import Floats, Step, kernel
from game.worlds.arena import opennero, sensing
from game.worlds.arena.plan import ArenaPlan
from game.worlds.arena.sense_groups import senses_in
from game.worlds.arena.tables import ArenaTables
from game.worlds.arena.ways import reading_ways
from game.worlds.measures import Needs
from game.worlds.melee.senses import CHASE_SENSES, EXTRA_SENSES, MIRROR_NEGATED_SENSES, PAPER_SENSES
from game.worlds.physics.sightlines import fan
from game.worlds.tactics import mates
from game.worlds.tactics import senses as tactical
from game.worlds.tactics.sighting import finding_quarries

WALL_RAYS = fan([-90, -45, 0, 45, 90])
WALL_RANGE = 100.0


@dataclass(frozen=True)
class Sensor:
    """A set of channels that are computed together.

    `reading(tables, out)` returns the steps that fill `out`, whose shape is (units, channels).
    """

    channels: dict[str, str]  # name: label
    needs: Needs
    reading: Callable[[ArenaTables, Floats], list[Step]]
    # What a level must have, besides `needs`, for brains that lack these channels to be given them.
    # With None, they are never given.
    offered: Needs | None = Needs.NOTHING


def _reading_walls(tables: ArenaTables, out: Floats) -> list[Step]:
    cast, clear = tables.plan.barriers.casting(tables.units[: len(out)], WALL_RAYS, WALL_RANGE)
    return [cast, partial(sensing.walls, clear, out)]


def _reading_quarry(tables: ArenaTables, out: Floats) -> list[Step]:
    steps, in_sight = tables.plan.sightlines.spotting(tables.units)
    return [*steps, partial(sensing.quarry, tables.units, in_sight, out)]


def _reading_foe(tables: ArenaTables, out: Floats) -> list[Step]:
    plan = tables.plan
    # Under `tactics`, the mechanics have found the quarries already.
    find = [] if plan.rules.tactical else finding_quarries(tables)
    return [*find, partial(tactical.foe, tables.units, plan.pit_edges, out, *plan.routes)]


SENSORS = (
    Sensor(
        {
            "wall.left": "Wall left",
            "wall.front_left": "Wall half left",
            "wall.front": "Wall ahead",
            "wall.front_right": "Wall half right",
            "wall.right": "Wall right",
            "wall.beside": "Wall beside",
            "wall.beside_right": "Wall at right side",
            "wall.corner": "Wall at a corner",
            "wall.corner_right": "Wall at right corner",
            "wall.slant": "Wall slants right",
        },
        Needs.NOTHING,
        _reading_walls,
    ),
    Sensor(
        {"flag.ahead": "Flag ahead", "flag.right": "Flag right", "flag.near": "Flag near"},
        Needs.FLAG,
        lambda tables, out: [partial(sensing.flag, tables.units, tables.flags, out)],
    ),
    Sensor(
        {"way.blocked": "Way blocked", "way.right": "Way open right"},
        Needs.FLAG,
        lambda tables, out: reading_ways(tables, WALL_RANGE, out),
        offered=Needs.COVER,
    ),
    Sensor(
        {
            "enemy.ahead": "Enemy ahead",
            "enemy.right": "Enemy right",
            "enemy.near": "Enemy near",
            "enemy.on_target": "On target",
            "enemy.aim": "Aim at enemy",
        },
        Needs.ENEMY,
        lambda tables, out: [partial(sensing.enemy, tables.units, out)],
    ),
    Sensor(
        {
            "quarry.ahead": "Quarry ahead",
            "quarry.right": "Quarry right",
            "quarry.near": "Quarry near",
            "quarry.aim": "Aim at quarry",
            "quarry.hidden": "Quarry hidden",
        },
        Needs.ENEMY,
        _reading_quarry,
        offered=Needs.ENEMIES | Needs.COVER,  # otherwise the quarry is just the nearest enemy
    ),
    Sensor(
        {
            "enemies.ahead": "Enemies ahead",
            "enemies.right": "Enemies right",
            "enemies.near": "Enemies near",
        },
        Needs.ENEMIES,
        lambda tables, out: [partial(sensing.middle, tables.units, False, out)],
    ),
    Sensor(
        {
            "friends.ahead": "Friends ahead",
            "friends.right": "Friends right",
            "friends.near": "Friends near",
        },
        Needs.NOTHING,
        lambda tables, out: [partial(sensing.middle, tables.units, True, out)],
    ),
    Sensor(
        {"friends.in_line": "Friend in line"},
        Needs.FRIENDLY_FIRE,
        lambda tables, out: [
            partial(sensing.friend_in_line, tables.units, tables.plan.rules.radius, out)
        ],
    ),
    *(Sensor(channels, Needs.NOTHING, read, offered=None) for channels, read in opennero.SENSORS),
    Sensor(
        {
            "threat.level": "Under fire",
            "threat.ahead": "Fire from ahead",
            "threat.right": "Fire from right",
        },
        Needs.DANGER,
        lambda tables, out: [partial(sensing.line_of_fire, tables.units, out)],
    ),
    Sensor(
        {"self.wounds": "My wounds"},
        Needs.DANGER,
        lambda tables, out: [partial(sensing.wounds, tables.units, out)],
    ),
    Sensor(
        {
            "foe.ahead": "Target ahead",
            "foe.aim": "Aim at target",
            "foe.near": "Target near",
            "foe.lead": "Target drifts right",
            "foe.far": "Target out of range",
            "foe.hidden": "Target hidden",
        },
        Needs.ENEMY,
        _reading_foe,
        offered=Needs.TACTICS,
    ),
    Sensor(
        {
            "foe.reloading": "Target reloading",
            "foe.in_reach": "In target's range",
            "foe.back_right": "Its back to right",
            "foe.facing": "Target faces me",
            "self.reloading": "I am reloading",
            "self.sliding_right": "I slide right",
        },
        Needs.TACTICS | Needs.DANGER,
        lambda tables, out: [partial(tactical.exchange, tables.units, out)],
    ),
    Sensor(
        {
            "bolt.coming": "Bolt coming",
            "bolt.out_ahead": "Way out ahead",
            "bolt.out_right": "Way out right",
        },
        Needs.TACTICS | Needs.DANGER,
        lambda tables, out: [
            partial(tactical.bolts, tables.units, tables.bolts, np.zeros(len(out)), out)
        ],
    ),
    Sensor(
        {"cover.ahead": "Cover ahead", "cover.right": "Cover right", "cover.near": "In cover"},
        Needs.TACTICS | Needs.ENEMY | Needs.COVER,
        lambda tables, out: [
            partial(tactical.cover, tables.units, tables.plan.sightlines.axes, tables.crates, out)
        ],
    ),
    Sensor(
        {"floor.ahead": "Safe floor ahead", "floor.right": "Safe floor right"},
        Needs.CLOSING,
        lambda tables, out: [partial(tactical.floor, tables.units, tables.floors, out)],
    ),
    Sensor(
        mates.CHANNELS,
        Needs.ENEMY,
        lambda tables, out: [partial(mates.sense_mates, tables.units, out)],
        offered=Needs.BATTLE,
    ),
)

SENSE_LABELS = {name: label for sensor in SENSORS for name, label in sensor.channels.items()}
SENSE_LABELS |= PAPER_SENSES | EXTRA_SENSES | CHASE_SENSES


# A mirrored brain behaves the same way to its left as to its right. It reads the wall rays in
# pairs, and has a few senses that the papers' set-up lacks.
_ONE_SIDED = {"wall.left", "wall.front_left", "wall.front_right", "wall.right"}
_PAIRED = {"wall.beside", "wall.beside_right", "wall.corner", "wall.corner_right", "wall.slant"}
_MIRRORED_ONLY = _PAIRED | {"way.blocked", "way.right", "self.wounds"}
# Under `tactics`, the `foe` and `bolt` senses are offered instead of these channels.
_REPLACED_UNDER_TACTICS = {
    name for name in SENSE_LABELS if name.startswith(("enem", "quarry", "threat"))
}

UNPAIRED = _ONE_SIDED | {name for name in SENSE_LABELS if name.startswith(("ray", "nero"))}
"""The channels that turn into other channels when left and right are swapped."""
SIDEWAYS = {
    name for name in SENSE_LABELS if name.endswith(("right", ".aim", ".slant", ".lead"))
} - UNPAIRED | MIRROR_NEGATED_SENSES
"""The channels that change sign when left and right are swapped."""


def senses_offered(features: Needs, mirrored: bool = False) -> list[str]:
    """Return the channels to give a plain or a `mirrored` brain in a level with these `features`.

    Channels that could only ever read 0 there are left out.
    """
    excluded = _ONE_SIDED if mirrored else _MIRRORED_ONLY
    excluded = excluded | _REPLACED_UNDER_TACTICS if Needs.TACTICS in features else excluded
    return [
        name
        for sensor in SENSORS
        if sensor.offered is not None and (sensor.needs | sensor.offered) in features
        for name in sensor.channels
        if name not in excluded
    ]


class SenseReader:
    """Reads the `wanted` senses of an arena's first `count` units into `values`.

    A sense that means nothing in the arena of this `plan` is left out of `channels`. So is one that
    the level takes away, which therefore no controller can read.
    """

    def __init__(self, plan: ArenaPlan, count: int, wanted: Collection[str]) -> None:
        taken_away = senses_in(plan.level.without, SENSE_LABELS)
        wanted = set(wanted) - taken_away
        sensors = [
            sensor
            for sensor in SENSORS
            if not wanted.isdisjoint(sensor.channels) and sensor.needs in plan.features
        ]
        names = (name for sensor in sensors for name in sensor.channels)
        self.channels = ["" if name in taken_away else name for name in names]
        """The name of each column of `values`. A column that was taken away has no name."""
        self.values: Floats = np.zeros((count, len(self.channels)))
        edges = pairwise(accumulate((len(sensor.channels) for sensor in sensors), initial=0))
        self._readers = list(zip(sensors, (self.values[:, a:b] for a, b in edges), strict=True))

    def reading(self, tables: ArenaTables) -> list[Step]:
        """Return the steps that fill `values`, whose shape is (count, channels)."""
        steps = (step for each, out in self._readers for step in each.reading(tables, out))
        return [partial(_blank, self.values.reshape(-1)), *steps]


@kernel
def _blank(values: Floats) -> None:
    for index in range(len(values)):
        values[index] = 0.0
