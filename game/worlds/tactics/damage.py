"""How units are hurt under `tactics`: damage, shields, knockback, pits and the closing floor."""

import math
from typing import NamedTuple

from evolution.kernels import Ints, Row, Table, kernel
from game.worlds.geometry import length
from game.worlds.tactics.ground import pit_at
from game.worlds.world import NOBODY, EventKind, emit

FRONT = math.cos(math.radians(55))
"""The cosine of the widest angle from dead ahead at which a hit is frontal, and meets a shield."""

_REELING = 8  # ticks after a hit for which a unit cannot stop at the edge of a pit
_CREDIT = 45  # ticks after a hit for which a fall into a pit is credited to the attacker
# Outside the closing floor, a unit burns once in 12 ticks, and 10 burns take its full health.
_BURN_EVERY, _BURNS_TO_FALL = 12, 10


class CombatState(NamedTuple):
    """The arrays and values that the combat kernels share during one tick."""

    units: Table
    lives: Table
    crates: Table  # (fields, crates)
    rules: Row
    tick: int
    ring: Table  # `ring` and `total` are the arrays of the world's `EventLog`
    total: Ints


@kernel
def log(combat: CombatState, kind: int, unit: int, other: int, at: Row) -> Row:
    """Add an event at the position of `at` (a unit, bolt or crate), and return its record."""
    return emit(combat.ring, combat.total, kind, combat.tick, unit, other, at.x, at.y)


@kernel(inline=False)
def strike(combat: CombatState, striker: int, victim: int, along_x: float, along_y: float) -> None:
    """Hit `victim` with the bolt or bat of `striker`, and count the hit in the lives of both.

    (along_x, along_y) is the unit vector along which the blow travels.
    """
    unit, weapon = combat.units[victim], combat.units[striker].weapon
    life, victims_life = combat.lives[striker], combat.lives[victim]
    frontal = along_x * unit.ahead_x + along_y * unit.ahead_y < -FRONT
    guarded = frontal and unit.body.guard > 0
    damage = min(weapon.damage, unit.body.guard) if guarded else weapon.damage
    if unit.foes.start <= striker < unit.foes.stop:
        life.hits, victims_life.struck = life.hits + 1, victims_life.struck + 1
        life.from_side += not frontal
        life.blunted += 1.0 - damage / weapon.damage
    else:
        life.friendly_hits += 1
    if unit.shield > 0:
        return
    knock = weapon.knockback / unit.body.mass * (0.5 if guarded else 1.0)
    unit.knock_x, unit.knock_y = unit.knock_x + knock * along_x, unit.knock_y + knock * along_y
    unit.reeling, unit.knocked_by, unit.shield = _REELING, striker, unit.body.grace
    victims_life.parried += 1.0 - damage / weapon.damage
    _hurt(combat, victim, striker, damage, damage < weapon.damage)


@kernel
def strike_crate(crate: Row, x: float, y: float, push_x: float, push_y: float) -> None:
    """Give a crate the impulse (push_x, push_y) at the point (x, y)."""
    crate.knock_x, crate.knock_y = crate.knock_x + push_x, crate.knock_y + push_y
    crate.twist += (x - crate.x) * push_y - (y - crate.y) * push_x


@kernel
def apply_hazards(combat: CombatState, pits: Table, floors: Table) -> None:
    """Sink every unit that is over a pit, and burn every unit that is outside the closing floor."""
    for index, unit in enumerate(combat.units):
        floor, number = floors[unit.field], pit_at(pits, unit.x, unit.y)
        if not unit.sunk and number != NOBODY:
            culprit = unit.knocked_by if combat.tick - unit.hurt_at <= _CREDIT else NOBODY
            if unit.health > 0:
                _hurt(combat, index, culprit, unit.health, False)
            unit.sunk, pit = True, pits[number]
            plunge = log(combat, EventKind.PLUNGE.value, index, culprit, unit)
            plunge.to_x, plunge.to_y = (pit.left + pit.right) / 2, (pit.top + pit.bottom) / 2
        burning = floor.age % _BURN_EVERY == 0 and floor.age > floor.closes_from
        outside = length(unit.x - floor.x, unit.y - floor.y) > floor.radius
        if burning and outside and unit.health > 0:
            _hurt(combat, index, NOBODY, -(-unit.full_health // _BURNS_TO_FALL), False)


@kernel(inline=False)
def _hurt(combat: CombatState, victim: int, culprit: int, damage: int, blunted: bool) -> None:
    unit = combat.units[victim]
    damage = min(damage, unit.health)
    unit.health, unit.hurt_at = unit.health - damage, combat.tick
    combat.lives[victim].wounds += 1
    combat.lives[victim].lead -= damage / unit.full_health
    if unit.foes.start <= culprit < unit.foes.stop:
        combat.lives[culprit].damage += damage
        combat.lives[culprit].lead += damage / unit.full_health
        combat.lives[culprit].kills += unit.health == 0
    kind = EventKind.BLOCK.value if blunted else EventKind.HIT.value
    log(combat, kind, victim, culprit, unit).damage = damage
    if unit.health == 0:
        log(combat, EventKind.FALL.value, victim, culprit, unit)
