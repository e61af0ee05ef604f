"""The controls of ANNBot, the fighting network of Künzel and Meyer-Nieberg's paper (2020).

It has seven senses, and three outputs that work like a joystick and a button.
"""

import math

from evolution.kernels import Floats, Row, Table, kernel
from game.worlds.duel.moves import END, FIRST_IN_AIR, FIRST_ON_GROUND, NOTHING, Action
from game.worlds.duel.state import (
    HEIGHT,
    WIDTH,
    DuelState,
    airborne,
    allowed,
    body_height,
    distance_behind,
)

_SENSE_NAMES = ("x", "air", "energy", "foe_x", "foe_y", "shot_x", "shot_y")
SENSES = tuple(f"annbot.{name}" for name in _SENSE_NAMES)
"""The nNEAT paper's senses, which describe the game as it was `DELAY` frames ago."""
FORECAST_SENSES = tuple(f"forecast.{name}" for name in _SENSE_NAMES)
"""The seven senses, read from the forecast of the present that every other opponent is given."""
ACTIONS = ("stick.x", "stick.y", "stick.attack")


@kernel
def sense(moment: DuelState, side: int, moves: Table, out: Floats) -> None:
    """Write the seven `SENSES` of `side` to the start of `out`.

    The last two locate the foe's nearest projectile, and are -1 if there is none.
    """
    me, foe = moment.fighters[side], moment.fighters[1 - side]
    middle = me.y + body_height(me) / 2
    out[0] = distance_behind(me) / WIDTH
    out[1], out[2] = airborne(me), min(me.energy / moves[Action.NOVA.value].cost, 1.0)
    out[3] = abs(foe.x - me.x) / WIDTH
    out[4] = (1 + (foe.y + body_height(foe) / 2 - middle) / HEIGHT) / 2
    out[5] = out[6] = -1.0
    for shot in moment.shots[1 - side, : foe.shots]:
        move = moves[shot.move]
        away = abs(shot.x + shot.facing * (move.near + move.far) / 2 - me.x) / WIDTH
        if out[5] < 0.0 or away < out[5]:
            out[5] = away
            out[6] = (1 + (shot.y + (move.bottom + move.top) / 2 - middle) / HEIGHT) / 2


@kernel
def choose(me: Row, outputs: Floats, moves: Table) -> int:
    """Return the action for the network's three outputs, each of which runs from -1 to 1.

    They are first rescaled to the paper's range of 0 to 1. A larger `stick.y` means further down.
    """
    across, down, force = (outputs[0] + 1) / 2, (outputs[1] + 1) / 2, (outputs[2] + 1) / 2
    attack = _attack(me, across, down, force > 0.75, moves) if force > 0.5 else NOTHING
    if attack != NOTHING:
        return attack
    if airborne(me):
        return Action.AIR_GUARD.value
    column = int(across > 0.25) + int(across > 0.75)
    if down <= 0.25:
        return (Action.JUMP_BACK.value, Action.JUMP.value, Action.JUMP_FORWARD.value)[column]
    if down > 0.75:
        return Action.CROUCH.value if column == 2 else Action.LOW_GUARD.value
    onward = Action.WALK.value if across <= 0.875 else Action.DASH.value
    return (Action.BACK_STEP.value, Action.GUARD.value, onward)[column]


@kernel
def _attack(me: Row, across: float, down: float, far: bool, moves: Table) -> int:
    """Return the attack that the stick points at, or NOTHING if no attack is allowed.

    `far` chooses between projectiles and close attacks. The stick picks a point in the area that
    their hitboxes span. The most damaging attack whose hitbox covers that point wins, or failing
    that, the attack with the nearest hitbox.
    """
    start, stop = (FIRST_IN_AIR, END) if airborne(me) else (FIRST_ON_GROUND, FIRST_IN_AIR)
    left, right, bottom, top = math.inf, -math.inf, math.inf, -math.inf
    for move in moves[start:stop]:
        if move.damage > 0 and (move.shot_x != 0) == far:
            left, right = min(left, move.near), max(right, move.far)
            bottom, top = min(bottom, move.bottom), max(top, move.top)
    x, y = left + across * (right - left), top - down * (top - bottom)
    best, highest = NOTHING, -math.inf
    for action in range(start, stop):
        move = moves[action]
        if move.damage > 0 and (move.shot_x != 0) == far and allowed(me, action, moves):
            off_x = ((move.near + move.far) / 2 - x) / (right - left)
            off_y = ((move.bottom + move.top) / 2 - y) / (top - bottom)
            under = move.near <= x <= move.far and move.bottom <= y <= move.top
            priority = float(move.damage) if under else -(off_x**2) - off_y**2
            if priority > highest:
                best, highest = action, priority
    return best
