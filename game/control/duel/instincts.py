"""Our networks' controls: senses that are mostly on or off, and one output for each move.

A single link then reads as a rule, such as "foe landing near: uppercut", which a single mutation
can find. They are read from the same forecast that the bots get, and involve no search.
"""

import math

from evolution.kernels import Floats, Row, Table, kernel
from game.worlds.duel.moves import COMMANDS, FIRST_ON_GROUND
from game.worlds.duel.state import (
    DuelState,
    airborne,
    allowed,
    guarding,
    room_behind,
    untouchable,
)

_BANDS = (80, 125, 170, 225, 300, 450)  # the far edge of each range but the last
_LULL = 120  # frames
_RANGES = (*map(str, _BANDS), "far")

SENSES = (
    *(f"ground.{band}" for band in _RANGES),  # the foe is on its feet in that range...
    *(f"air.{band}" for band in _RANGES),  # ...or in the air
    *("foe.rising", "foe.landing", "foe.down", "foe.getting_up", "foe.guarding"),
    *("foe.winding_up", "foe.open", "foe.wide_open", "foe.charged"),
    *("shot.near", "shot.coming", "me.falling", "me.low", "me.cornered", "me.ahead"),
    "stalemate",  # no blow has landed for a while, and it is not ahead
)
ACTIONS = tuple(f"move.{action.name.lower()}" for action in COMMANDS)


@kernel
def sense(moment: DuelState, side: int, moves: Table, out: Floats) -> None:
    """Write the `SENSES`."""
    me, foe = moment.fighters[side], moment.fighters[1 - side]
    out[:] = 0.0
    band, move = 0, moves[foe.action]
    for edge in _BANDS:
        band += abs(foe.x - me.x) > edge
    out[band + len(_RANGES) * airborne(foe)] = not untouchable(foe)
    spent = foe.age > move.startup + move.active or move.shot_x != 0
    helpless = foe.length - foe.age if spent and not (move.control or untouchable(foe)) else 0
    impact = _frames_to_impact(moment, side, moves)
    for index, truth in enumerate(
        (
            foe.speed_y > 0,
            foe.speed_y < 0 and foe.y < 170,
            untouchable(foe),
            untouchable(foe) and foe.length > 25 and foe.length - foe.age < 12,
            guarding(foe),
            move.damage > 0 and not spent,
            helpless > 8,
            helpless > 20,
            foe.energy >= 150,
            impact < 16,
            16 <= impact < 40,
            me.speed_y < 0,
            0 < me.y < 170,
            room_behind(me) < 100,
            foe.hurt > me.hurt,
            foe.hurt <= me.hurt and min(me.since_contact, foe.since_contact) > _LULL,
        )
    ):
        out[2 * len(_RANGES) + index] = truth


@kernel
def _frames_to_impact(moment: DuelState, side: int, moves: Table) -> float:
    soonest = math.inf
    for shot in moment.shots[1 - side, : moment.fighters[1 - side].shots]:
        move, ahead = moves[shot.move], (moment.fighters[side].x - shot.x) * shot.facing
        if ahead > move.near:
            soonest = min(soonest, (ahead - move.far) / move.shot_x)
    return soonest


@kernel
def choose(me: Row, outputs: Floats, moves: Table) -> int:
    """Of the moves that are allowed, the one whose output is highest."""
    best, highest = FIRST_ON_GROUND, -math.inf
    for index, output in enumerate(outputs):
        if output > highest and allowed(me, FIRST_ON_GROUND + index, moves):
            best, highest = FIRST_ON_GROUND + index, output
    return best
