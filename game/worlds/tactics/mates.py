"""The senses of teamwork, by which a soldier compares itself with its standing mates."""

import math

from evolution.kernels import Floats, Row, Table, kernel
from game.worlds.geometry import bearing_to, clamped, length

CHANNELS = {
    "mate.ahead": "Mate ahead",
    "mate.right": "Mate right",
    "mate.near": "Mate near",
    "mate.fitter": "Mates are fitter",
    "mate.behind": "I lead my mates",
    "mate.odds": "We are winning",
}

_WOUND_GAIN = 4.0  # `mate.fitter` reads 1 when a soldier has a quarter less health than its mates
_FULL_LEAD = 80.0  # `mate.behind` reads 1 when a soldier is this much nearer the enemy than they
_ODDS_GAIN = 3.0  # `mate.odds` reads 1 when its side has twice the health of the other


@kernel
def sense_mates(units: Table, out: Floats) -> None:
    """Fill `out`, whose shape is (units, `CHANNELS`). A soldier with no mates left reads 0."""
    first = 0
    while first < len(out):
        unit = units[first]
        stop = min(unit.friends.stop, len(out))
        _sense_side(units[first:stop], units[unit.foes.start : unit.foes.stop], out[first:stop])
        first = stop


@kernel
def _sense_side(side: Table, foes: Table, out: Floats) -> None:
    standing, health, x, y = _totals(side)
    foes_standing, foes_health, foes_x, foes_y = _totals(foes)
    if standing < 2:
        return
    for index, unit in enumerate(side):
        if unit.health <= 0:
            continue
        row, mate, mates = out[index], _nearest_mate(side, index), standing - 1
        bearing_to(unit, mate.x, mate.y, row)
        own_health = unit.health / unit.full_health
        row[3] = clamped(_WOUND_GAIN * max((health - own_health) / mates - own_health, 0.0))
        if foes_standing:
            to_x, to_y = foes_x / foes_standing, foes_y / foes_standing
            theirs = length((x - unit.x) / mates - to_x, (y - unit.y) / mates - to_y)
            row[4] = clamped((theirs - length(unit.x - to_x, unit.y - to_y)) / _FULL_LEAD)
            row[5] = clamped(_ODDS_GAIN * (health - foes_health) / (health + foes_health))


@kernel
def _totals(units: Table) -> tuple[int, float, float, float]:
    """Return how many units are standing, and the sums of their shares of health, x and y."""
    standing, health, x, y = 0, 0.0, 0.0, 0.0
    for unit in units:
        if unit.health > 0:
            standing, health = standing + 1, health + unit.health / unit.full_health
            x, y = x + unit.x, y + unit.y
    return standing, health, x, y


@kernel
def _nearest_mate(side: Table, index: int) -> Row:
    unit, nearest, least = side[index], index, math.inf
    for number, other in enumerate(side):
        squared = (other.x - unit.x) ** 2 + (other.y - unit.y) ** 2
        nearer = (squared < least) & (number != index) & (other.health > 0)
        nearest, least = number if nearer else nearest, squared if nearer else least
    return side[nearest]
