"""What a soldier perceives. Saved brains name these channels, so a released one never changes.

Directions are the cosine and sine of a bearing, which stay as loud far away as close by. Fading
them with distance, as OpenNERO's radars do, hides far targets and slows learning severalfold.
"""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from evolution.kernels import Floats, Ints, Table, kernel
from game.worlds.arena import opennero
from game.worlds.arena.combat import first_in_line
from game.worlds.arena.units import centre_of, nearest_flag, nearest_foe
from game.worlds.arena.ways import read_ways
from game.worlds.geometry import as_seen_by, bearing_to
from game.worlds.measures import Needs
from game.worlds.melee.senses import EXTRA_SENSES, ODD_SENSES, PAPER_SENSES
from game.worlds.physics.sightlines import fan
from game.worlds.world import NOBODY

if TYPE_CHECKING:
    from game.worlds.arena.world import ArenaWorld

WALL_RAYS = fan([-90, -45, 0, 45, 90])
WALL_RANGE = 100.0
_FINE_AIM = 0.2  # one tick's turn, so a weight of 1 on an `aim` sense snaps to the target
_LINE_WIDTH = 40.0  # how far to either side of a gun's line a soldier feels it


@dataclass(frozen=True)
class Sensor:
    """Channels that are computed together. `read` fills one row a unit, one column a channel."""

    channels: dict[str, str]  # name: label
    needs: Needs
    read: Callable[["ArenaWorld", Floats], None]
    offered: Needs | None = Needs.NOTHING  # where else brains that lack it are given it; or never


@kernel
def _walls(clear: Floats, out: Floats) -> None:
    """The five rays; the sum and difference of each pair; the front one, signed by its slant."""
    for index in range(len(out)):
        near = out[index]
        for ray in range(5):
            near[ray] = 1.0 - clear[5 * index + ray]
        near[5], near[6] = near[4] + near[0], near[4] - near[0]
        near[7], near[8] = near[3] + near[1], near[3] - near[1]
        near[9] = near[2] * np.sign(near[8])


@kernel
def _flag(units: Table, flags: Table, out: Floats) -> None:
    for index in range(len(out)):
        flag = nearest_flag(units[index], flags)
        if flag != NOBODY:
            bearing_to(units[index], flags[flag].x, flags[flag].y, out[index])


@kernel
def _off_aim(bearing: Floats) -> float:
    """A bearing's sine, magnified. Aiming by the plain sine takes a weight too large to evolve."""
    right = bearing[1] / _FINE_AIM if bearing[0] >= 0.0 else math.copysign(1.0, bearing[1])
    return min(max(right, -1.0), 1.0)


@kernel
def _enemy(units: Table, out: Floats) -> None:
    for index in range(len(out)):
        foe = nearest_foe(units, index)
        if foe != NOBODY:
            bearing_to(units[index], units[foe].x, units[foe].y, out[index])
        out[index, 3], out[index, 4] = units[index].target != NOBODY, _off_aim(out[index])


@kernel
def _quarry(units: Table, in_sight: Ints, out: Floats) -> None:
    for index in range(len(out)):
        foe = nearest_foe(units, index) if in_sight[index] == NOBODY else in_sight[index]
        if foe != NOBODY:
            bearing_to(units[index], units[foe].x, units[foe].y, out[index])
            out[index, 3], out[index, 4] = _off_aim(out[index]), in_sight[index] == NOBODY


def _read_quarry(arena: "ArenaWorld", out: Floats) -> None:
    across = math.hypot(*arena.level.size)
    in_sight = arena.sightlines.nearest_in_sight(arena.units, across)
    _quarry(arena.units, in_sight, out)


@kernel
def _middle(units: Table, of_friends: bool, out: Floats) -> None:
    """The centre of each unit's friends, or of its foes, while there are several."""
    standing, x, y = 0, 0.0, 0.0
    for index in range(len(out)):
        unit = units[index]
        if index == unit.friends.start:  # the rest of its friends see the same
            span, standing = unit.friends if of_friends else unit.foes, 0
            group = units[span.start : span.stop]
            for member in group:
                standing += member.health > 0
            x, y = centre_of(group)
        if standing > 1:
            bearing_to(unit, x, y, out[index])


@kernel
def _friend_in_line(units: Table, radius: float, out: Floats) -> None:
    for index in range(len(out)):
        unit = units[index]
        friend, _ = first_in_line(units, unit.friends, unit, 2 * radius, unit.target_range, radius)
        out[index, 0] = friend != NOBODY


@kernel
def _line_of_fire(units: Table, out: Floats) -> None:
    """How close the nearest gun's line passes, and which way it runs."""
    for index in range(len(out)):
        unit = units[index]
        for foe in units[unit.foes.start : unit.foes.stop if unit.health > 0 else 0]:
            if foe.health <= 0 or not foe.weapon.threatens:
                continue
            ahead, right = as_seen_by(foe, unit.x, unit.y)
            danger = 1.0 - abs(right) / _LINE_WIDTH
            reach = min(foe.weapon.range, foe.target_range + _LINE_WIDTH)
            if danger > out[index, 0] and 0.0 < ahead < reach:
                along, across = as_seen_by(unit, unit.x + foe.ahead_x, unit.y + foe.ahead_y)
                out[index, 0] = danger
                out[index, 1], out[index, 2] = -danger * along, -danger * across


@kernel
def _wounds(units: Table, out: Floats) -> None:
    for index in range(len(out)):
        out[index, 0] = 1.0 - units[index].health / units[index].full_health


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
        lambda arena, out: _walls(
            arena.sightlines.cast(arena.units[: len(out)], WALL_RAYS, WALL_RANGE), out
        ),
    ),
    Sensor(
        {"flag.ahead": "Flag ahead", "flag.right": "Flag right", "flag.near": "Flag near"},
        Needs.FLAG,
        lambda arena, out: _flag(arena.units, arena.flags, out),
    ),
    Sensor(
        {"way.blocked": "Way blocked", "way.right": "Way open right"},
        Needs.FLAG,
        lambda arena, out: read_ways(arena, WALL_RANGE, out),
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
        lambda arena, out: _enemy(arena.units, out),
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
        _read_quarry,
        offered=Needs.ENEMIES | Needs.COVER,  # elsewhere it is always the nearest enemy
    ),
    Sensor(
        {
            "enemies.ahead": "Enemies ahead",
            "enemies.right": "Enemies right",
            "enemies.near": "Enemies near",
        },
        Needs.ENEMIES,
        lambda arena, out: _middle(arena.units, False, out),
    ),
    Sensor(
        {
            "friends.ahead": "Friends ahead",
            "friends.right": "Friends right",
            "friends.near": "Friends near",
        },
        Needs.NOTHING,
        lambda arena, out: _middle(arena.units, True, out),
    ),
    Sensor(
        {"friends.in_line": "Friend in line"},
        Needs.FRIENDLY_FIRE,
        lambda arena, out: _friend_in_line(arena.units, arena.rules.radius, out),
    ),
    *(Sensor(channels, Needs.NOTHING, read, offered=None) for channels, read in opennero.SENSORS),
    Sensor(
        {
            "threat.level": "Under fire",
            "threat.ahead": "Fire from ahead",
            "threat.right": "Fire from right",
        },
        Needs.DANGER,
        lambda arena, out: _line_of_fire(arena.units, out),
    ),
    Sensor(
        {"self.wounds": "My wounds"}, Needs.DANGER, lambda arena, out: _wounds(arena.units, out)
    ),
)

SENSE_LABELS = {name: label for sensor in SENSORS for name, label in sensor.channels.items()}
SENSE_LABELS |= PAPER_SENSES | EXTRA_SENSES


# A mirrored brain reads the wall rays in pairs, and has a few senses that the papers' set-up lacks.
_ONE_SIDED = {"wall.left", "wall.front_left", "wall.front_right", "wall.right"}
_PAIRED = {"wall.beside", "wall.beside_right", "wall.corner", "wall.corner_right", "wall.slant"}
_MIRRORED_ONLY = _PAIRED | {"way.blocked", "way.right", "self.wounds"}

UNPAIRED = _ONE_SIDED | {name for name in SENSE_LABELS if name.startswith(("ray", "nero"))}
"""The channels that a mirror turns into other channels."""
SIDEWAYS = {
    name for name in SENSE_LABELS if name.endswith(("right", ".aim", ".slant"))
} - UNPAIRED | ODD_SENSES
"""Those that change sign in a mirror."""


def senses_offered(features: Needs, mirrored: bool = False) -> list[str]:
    """The channels for a kind of brain that can read anything but 0, given a level's `features`."""
    others = _ONE_SIDED if mirrored else _MIRRORED_ONLY
    return [
        name
        for sensor in SENSORS
        if sensor.offered is not None and (sensor.needs | sensor.offered) in features
        for name in sensor.channels
        if name not in others
    ]


class Perception:
    """Reads the senses of the arena's first `count` units; only those among `wanted`."""

    def __init__(self, arena: "ArenaWorld", count: int, wanted: Collection[str]) -> None:
        self._arena = arena
        sensors = [
            sensor
            for sensor in SENSORS
            if sensor.needs in arena.features and any(name in wanted for name in sensor.channels)
        ]
        self.channels = [name for sensor in sensors for name in sensor.channels]
        self.values: Floats = np.zeros((count, len(self.channels)))
        starts = np.cumsum([len(sensor.channels) for sensor in sensors])
        self._readers = list(zip(sensors, np.hsplit(self.values, starts), strict=False))

    def read(self) -> Floats:
        """(count, channels): what the units perceive now."""
        self.values.fill(0.0)
        for sensor, out in self._readers:
            sensor.read(self._arena, out)
        return self.values
