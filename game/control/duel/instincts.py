"""The controls of our own networks: mostly on-or-off senses, and one output for each move.

A single link then reads as a rule, such as "foe landing near: uppercut", which a single mutation
can find. The senses are read from the same forecast of the present that the bots get, and involve
no search.
"""

import math

from evolution.kernels import Floats, Row, Table, kernel
from game.worlds.duel.moves import COMMANDS, FIRST_ON_GROUND
from game.worlds.duel.state import (
    DuelState,
    airborne,
    allowed,
    distance_behind,
    guarding,
    untouchable,
)

_BANDS = (80, 125, 170, 225, 300, 450)  # pixels: the far edge of each distance band but the last
_LULL = 120  # frames without a hit or a block that make a stalemate
_RANGES = (*map(str, _BANDS), "far")

SENSES = (
    *(f"ground.{band}" for band in _RANGES),  # the foe is on its feet in that distance band
    *(f"air.{band}" for band in _RANGES),  # the foe is in the air in that distance band
    *("foe.rising", "foe.landing", "foe.down", "foe.getting_up", "foe.guarding"),
    *("foe.winding_up", "foe.open", "foe.wide_open", "foe.charged"),
    *("shot.near", "shot.coming", "me.falling", "me.low", "me.cornered", "me.ahead"),
    "stalemate",  # no attack has connected for a while, and this fighter is not winning
)
ACTIONS = tuple(f"move.{action.name.lower()}" for action in COMMANDS)


@kernel
def sense(moment: DuelState, side: int, moves: Table, out: Floats) -> None:
    """Write the `SENSES` of `side` into `out`, each as 0 or 1."""
    me, foe = moment.fighters[side], moment.fighters[1 - side]
    out[:] = 0.0
    band, move = 0, moves[foe.action]
    for edge in _BANDS:
        band += abs(foe.x - me.x) > edge
    out[band + len(_RANGES) * airborne(foe)] = not untouchable(foe)
    recovering = foe.age > move.startup + move.active or move.shot_x != 0
    helpless_frames = (
        foe.length - foe.age if recovering and not (move.control or untouchable(foe)) else 0
    )
    impact = _frames_to_impact(moment, side, moves)
    for index, truth in enumerate(
        (
            foe.speed_y > 0,
            foe.speed_y < 0 and foe.y < 170,
            untouchable(foe),
            untouchable(foe) and foe.length > 25 and foe.length - foe.age < 12,
            guarding(foe),
            move.damage > 0 and not recovering,
            helpless_frames > 8,
            helpless_frames > 20,
            foe.energy >= 150,
            impact < 16,
            16 <= impact < 40,
            me.speed_y < 0,
            0 < me.y < 170,
            distance_behind(me) < 100,
            foe.hurt > me.hurt,
            foe.hurt <= me.hurt and min(me.since_contact, foe.since_contact) > _LULL,
        )
    ):
        out[2 * len(_RANGES) + index] = truth


@kernel
def _frames_to_impact(moment: DuelState, side: int, moves: Table) -> float:
    """Return the frames until one of the foe's projectiles reaches `side`, or infinity if none."""
    soonest = math.inf
    for shot in moment.shots[1 - side, : moment.fighters[1 - side].shots]:
        move, ahead = moves[shot.move], (moment.fighters[side].x - shot.x) * shot.facing
        if ahead > move.near:
            soonest = min(soonest, (ahead - move.far) / move.shot_x)
    return soonest


@kernel
def choose(me: Row, outputs: Floats, moves: Table) -> int:
    """Return the allowed move with the highest output. `outputs` is in the order of `ACTIONS`."""
    best, highest = FIRST_ON_GROUND, -math.inf
    for index, output in enumerate(outputs):
        if output > highest and allowed(me, FIRST_ON_GROUND + index, moves):
            best, highest = FIRST_ON_GROUND + index, output
    return best
