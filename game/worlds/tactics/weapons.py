"""Guns, whose bolts take time to arrive, and bats, which take time to swing."""

import math
from typing import NamedTuple

from evolution.kernels import Row, Table, kernel
from game.worlds.arena.combat import first_in_line
from game.worlds.arena.rules import Weapon
from game.worlds.geometry import as_seen_by, length
from game.worlds.tactics.damage import CombatState, log, strike, strike_crate
from game.worlds.tactics.ground import first_crate
from game.worlds.world import NOBODY, EventKind

BOLT_RADIUS = 2.0
SWEEP = math.cos(math.radians(60))
"""The cosine of the widest angle from dead ahead at which a bat hits."""


class Bolt(NamedTuple):
    """A shot in flight. It has the fields that `geometry.as_seen_by` needs of a unit."""

    x: float
    y: float
    ahead_x: float
    ahead_y: float
    left: float  # how much farther it can fly; 0 if it is not in the air
    walled: bool  # whether its flight ends at a wall, and not at the end of its range


def most_in_flight(weapon: Weapon) -> int:
    """Return how many of one gun's bolts can be in the air at once."""
    return int(weapon.range / weapon.speed / weapon.reload) + 1 if weapon.speed else 0


@kernel
def intercept(unit: Row, foe: Row, speed: float) -> tuple[float, float]:
    """Return the point to aim at for a bolt of this `speed` to meet a foe that keeps going.

    A speed of 0 means that the attack lands at once.
    """
    x, y = foe.x, foe.y
    for _ in range(2 if speed else 0):
        ticks = length(x - unit.x, y - unit.y) / speed
        x, y = foe.x + ticks * (foe.x - foe.last_x), foe.y + ticks * (foe.y - foe.last_y)
    return x, y


@kernel
def attack(combat: CombatState, orders: Table, bolts: Table) -> None:
    """Start the attacks that are ordered, and then advance every swing and bolt by one tick.

    All attacks start before any lands, so two units can down each other.
    """
    for index, unit in enumerate(combat.units):
        unit.reloading, unit.shield = max(unit.reloading - 1, 0), max(unit.shield - 1, 0)
        if unit.health <= 0:
            unit.swinging = 0
        elif orders[index].fire > 0.0 and unit.reloading == 0:
            unit.reloading = unit.weapon.reload
            combat.lives[index].shots += 1
            if unit.quarry != NOBODY:
                combat.lives[unit.quarry].attacked += 1
            if unit.weapon.windup:
                unit.swinging = unit.weapon.windup + 1
                log(combat, EventKind.SWING.value, index, NOBODY, unit)
            else:
                _fire(combat, index, bolts[index])
    for index, unit in enumerate(combat.units):
        if unit.swinging == 1:
            _land_swing(combat, index)
        unit.swinging = max(unit.swinging - 1, 0)
        for bolt in bolts[index]:
            if bolt.left > 0.0:
                _fly(combat, index, bolt)


@kernel
def _fire(combat: CombatState, index: int, bolts: Table) -> None:
    """Launch a bolt from unit `index`, in whichever of its `bolts` has the least flight left."""
    unit, radius, spent = combat.units[index], combat.rules.radius, 0
    for slot, each in enumerate(bolts):
        spent = slot if each.left < bolts[spent].left else spent
    bolt, reach = bolts[spent], unit.target_range
    bolt.x, bolt.y, bolt.ahead_x, bolt.ahead_y = unit.x, unit.y, unit.ahead_x, unit.ahead_y
    bolt.left, bolt.walled = reach, reach < unit.weapon.range
    shot = log(combat, EventKind.BOLT.value, index, NOBODY, unit)
    shot.to_x, shot.to_y = unit.x + reach * unit.ahead_x, unit.y + reach * unit.ahead_y
    if not combat.rules.friendly_fire:  # the bolt does no harm, but `hit_friends` counts it
        friend, _ = first_in_line(combat.units, unit.friends, unit, radius, reach, radius)
        combat.lives[index].friendly_hits += friend != NOBODY


@kernel
def _fly(combat: CombatState, owner: int, bolt: Row) -> None:
    """Move a bolt for one tick, and let it strike the first unit or crate in its way."""
    unit = combat.units[owner]
    crates, step = combat.crates[unit.field], min(unit.weapon.speed, bolt.left)
    crate, step = first_crate(crates, bolt, bolt.ahead_x, bolt.ahead_y, step)
    victim, step = _first_met(combat, unit.foes, owner, bolt, NOBODY, step)
    if combat.rules.friendly_fire:
        victim, step = _first_met(combat, unit.friends, owner, bolt, victim, step)
    bolt.x, bolt.y = bolt.x + step * bolt.ahead_x, bolt.y + step * bolt.ahead_y
    bolt.left = bolt.left - step if victim == crate == NOBODY else 0.0
    if victim != NOBODY:
        strike(combat, owner, victim, bolt.ahead_x, bolt.ahead_y)
    elif crate != NOBODY or (bolt.left <= 0.0 and bolt.walled):
        log(combat, EventKind.IMPACT.value, owner, NOBODY, bolt)
        if crate != NOBODY:
            push = unit.weapon.knockback
            strike_crate(crates[crate], bolt.x, bolt.y, push * bolt.ahead_x, push * bolt.ahead_y)


@kernel
def _first_met(
    combat: CombatState, among: Row, owner: int, bolt: Row, first: int, far: float
) -> tuple[int, float]:
    """Return the first unit in the range `among` that a bolt would touch, and its distance.

    If the bolt touches none within `far`, return `first` and `far` unchanged.
    """
    touching = combat.rules.radius + BOLT_RADIUS
    for index, unit in enumerate(combat.units[among.start : among.stop], among.start):
        ahead, right = as_seen_by(bolt, unit.x, unit.y)
        near = (abs(right) < touching) & (ahead > 0.0) & (ahead < far + touching)
        if near and unit.health > 0 and index != owner:
            meets = max(ahead - math.sqrt(touching**2 - right**2), 0.0)
            if meets < far:
                first, far = index, meets
    return first, far


@kernel
def _land_swing(combat: CombatState, index: int) -> None:
    unit = combat.units[index]
    for among in (unit.foes, unit.friends):
        for other in range(among.start, among.stop):
            victim = combat.units[other]
            away = _swept(unit, victim, 0.0)
            if victim.health > 0 and away:
                strike(combat, index, other, (victim.x - unit.x) / away, (victim.y - unit.y) / away)
        if not combat.rules.friendly_fire:
            break
    for crate in combat.crates[unit.field]:
        if not crate.sunk and _swept(unit, crate, combat.rules.radius):
            log(combat, EventKind.IMPACT.value, index, NOBODY, crate)
            push = unit.weapon.knockback
            strike_crate(crate, unit.x, unit.y, push * unit.ahead_x, push * unit.ahead_y)


@kernel
def _swept(unit: Row, thing: Row, extra: float) -> float:
    """Return the distance to `thing` if the unit's bat, made `extra` longer, reaches it; else 0."""
    ahead, right = as_seen_by(unit, thing.x, thing.y)
    away = length(ahead, right)
    return away if away < unit.weapon.range + extra and ahead > SWEEP * away else 0.0
