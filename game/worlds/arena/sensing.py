"""The kernels that compute the senses that any soldier can have.

Each kernel fills `out`, whose shape is (units, channels), and `senses.py` names the channels. A
bearing takes three channels: its cosine, its sine and the nearness of the thing.
"""

import numpy as np

from evolution.kernels import Floats, Ints, Table, kernel
from game.worlds.arena.combat import first_in_line
from game.worlds.arena.units import centre_of, nearest_flag, nearest_foe
from game.worlds.geometry import as_seen_by, bearing_to, off_aim
from game.worlds.world import NOBODY

_LINE_WIDTH = 40.0  # how far to either side of a gun's line of fire a soldier senses it


@kernel
def walls(clear: Floats, out: Floats) -> None:
    """Write ten wall senses, given the `clear` share of each unit's five rays.

    They are the wall's nearness along each ray, the sum and the difference of each left and right
    pair, and the nearness in front, signed by the way that the wall slants.
    """
    for index in range(len(out)):
        near = out[index]
        for ray in range(5):
            near[ray] = 1.0 - clear[5 * index + ray]
        near[5], near[6] = near[4] + near[0], near[4] - near[0]
        near[7], near[8] = near[3] + near[1], near[3] - near[1]
        near[9] = near[2] * np.sign(near[8])


@kernel
def flag(units: Table, flags: Table, out: Floats) -> None:
    """Write the bearing of the flag that is nearest to each unit."""
    for index in range(len(out)):
        flag = nearest_flag(units[index], flags)
        if flag != NOBODY:
            bearing_to(units[index], flags[flag].x, flags[flag].y, out[index])


@kernel
def enemy(units: Table, out: Floats) -> None:
    """Write the nearest foe's bearing, whether a shot would hit any foe, and the turn to aim."""
    for index in range(len(out)):
        foe = nearest_foe(units, index)
        if foe != NOBODY:
            bearing_to(units[index], units[foe].x, units[foe].y, out[index])
        out[index, 3], out[index, 4] = units[index].target != NOBODY, off_aim(out[index])


@kernel
def quarry(units: Table, in_sight: Ints, out: Floats) -> None:
    """Write the bearing of the nearest foe in sight, the turn to aim, and 1 if none is in sight.

    If no foe is in sight, the nearest foe is used instead.
    """
    for index in range(len(out)):
        foe = nearest_foe(units, index) if in_sight[index] == NOBODY else in_sight[index]
        if foe != NOBODY:
            bearing_to(units[index], units[foe].x, units[foe].y, out[index])
            out[index, 3], out[index, 4] = off_aim(out[index]), in_sight[index] == NOBODY


@kernel
def middle(units: Table, of_friends: bool, out: Floats) -> None:
    """Write the bearing of the centre of each unit's friends, or its foes, if several are alive."""
    standing, x, y = 0, 0.0, 0.0
    for index in range(len(out)):
        unit = units[index]
        if index == unit.friends.start:  # the centre is the same for the whole group
            span, standing = unit.friends if of_friends else unit.foes, 0
            group = units[span.start : span.stop]
            for member in group:
                standing += member.health > 0
            x, y = centre_of(group)
        if standing > 1:
            bearing_to(unit, x, y, out[index])


@kernel
def friend_in_line(units: Table, radius: float, out: Floats) -> None:
    """Write 1 if a friend is in the way of a shot."""
    for index in range(len(out)):
        unit = units[index]
        friend, _ = first_in_line(units, unit.friends, unit, 2 * radius, unit.target_range, radius)
        out[index, 0] = friend != NOBODY


@kernel
def line_of_fire(units: Table, out: Floats) -> None:
    """Write how close the nearest enemy line of fire passes, and which way the fire comes from."""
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
def wounds(units: Table, out: Floats) -> None:
    """Write the share of its health that each unit has lost."""
    for index in range(len(out)):
        out[index, 0] = 1.0 - units[index].health / units[index].full_health
