"""Guns under the papers' rules. A shot is a ray, and lands on the tick when it is fired."""

import math

from evolution.kernels import Floats, Ints, Row, Table, kernel
from game.worlds.arena.rules import Rules
from game.worlds.arena.units import FALLS, TICK
from game.worlds.geometry import as_seen_by, length
from game.worlds.world import NOBODY, EventKind, emit

# OpenNERO picks the target with the least distance / cos(_OFF_CENTRE × bearing).
_OFF_CENTRE = 20.0


@kernel
def aim(units: Table, clear: Floats, reach: float, radius: float) -> None:
    """Set each unit's `target` and `target_range` to what a shot straight ahead would hit.

    `clear` holds, for each unit, the share of `reach` that is free of walls straight ahead.
    """
    for index, unit in enumerate(units):
        unit.target, unit.target_range = NOBODY, min(clear[index] * reach, unit.weapon.range)
        if unit.health > 0:
            unit.target, unit.target_range = first_in_line(
                units, unit.foes, unit, 0.0, unit.target_range, radius
            )


@kernel
def pick_targets(units: Table, sights: Table, cone: float) -> None:
    """Set each unit's `target` to the nearest and most central foe within `cone` of its heading.

    Walls are ignored here. Each row of `sights` becomes the ray to that foe, so that walls can be
    checked next. If there is no target, the row gets health 0, so that no ray is cast.
    """
    slope = math.tan(cone)
    for index, unit in enumerate(units):
        sight, least = sights[index], math.inf
        unit.target, unit.target_range, sight.health = NOBODY, 0.0, 0
        for other in range(unit.foes.start, unit.foes.stop if unit.health > 0 else 0):
            foe = units[other]
            ahead, right = as_seen_by(unit, foe.x, foe.y)
            if abs(right) <= slope * ahead and ahead > 0.0 and foe.health > 0:
                away = length(ahead, right)
                if away / math.cos(_OFF_CENTRE * right / ahead) < least:
                    least = away / math.cos(_OFF_CENTRE * right / ahead)
                    unit.target, unit.target_range, sight.health = other, away, 1
                    sight.x, sight.y = unit.x, unit.y
                    sight.ahead_x, sight.ahead_y = (foe.x - unit.x) / away, (foe.y - unit.y) / away


@kernel
def drop_hidden_targets(units: Table, clear: Floats, reach: float) -> None:
    """Clear each `target` that is behind a wall or out of range. No other target is tried."""
    for index, unit in enumerate(units):
        free = min(clear[index] * reach, unit.weapon.range)
        if free < unit.target_range:
            unit.target, unit.target_range = NOBODY, free


@kernel
def shoot(
    units: Table,
    orders: Table,
    packed_rules: Table,
    lives: Table,
    draws: Floats,
    split: int,
    clock: Ints,
    ring: Table,
    total: Ints,
) -> None:
    """Fire every loaded gun that is ordered to, log the events, and write the falls to `clock`.

    All guns fire at once, so two units can kill each other. `draws` holds a uniform random number
    for each unit, which decides whether its shot misses.
    """
    fallen, rules, log, first_shot = 0, packed_rules[0], (ring, total), total[0]
    tick = clock[TICK]
    for index, unit in enumerate(units):
        unit.reloading, unit.shield = max(unit.reloading - 1, 0), max(unit.shield - 1, 0)
        wanted = unit.target != NOBODY if rules.aim_cone > 0.0 else orders[index].fire > 0.0
        if wanted and unit.reloading == 0 and unit.health > 0:
            unit.reloading = unit.weapon.reload
            if draws[index] >= (rules.near_accuracy + unit.target_range / unit.weapon.range) ** 2:
                unit.target = NOBODY
            shot = emit(*log, EventKind.SHOT.value, tick, index, NOBODY, unit.x, unit.y)
            _fire(units, index, lives[index], rules, shot)

    shots = range(first_shot, total[0])
    for index, unit in enumerate(units):
        if unit.killer != NOBODY and unit.health > 0:
            fallen += _land_hit(units, lives, unit.killer, index, split, tick, log)
    for number in shots:
        shot = ring[number % len(ring)]
        victim = units[shot.other]
        if shot.other == NOBODY or victim.shield > 0 or victim.health <= 0:
            continue
        if victim.killer == NOBODY and rules.last_stand and victim.health == 1:
            victim.killer = shot.unit
        elif victim.killer == NOBODY:
            fallen += _land_hit(units, lives, shot.unit, shot.other, split, tick, log)
    clock[FALLS] = fallen


@kernel
def _land_hit(
    units: Table,
    lives: Table,
    shooter: int,
    victim: int,
    split: int,
    tick: int,
    log: tuple[Table, Ints],
) -> bool:
    """Apply one hit, and record it in the lives and the log. Return whether the victim falls."""
    unit = units[victim]
    damage = min(units[shooter].weapon.damage, unit.health)
    unit.health, unit.hurt_at, unit.shield = unit.health - damage, tick, unit.body.grace
    if not unit.body.anchored:
        _knock_back(unit, units[shooter])
    lives[victim].wounds += 1
    lives[victim].lead -= damage / unit.full_health
    if (shooter < split) != (victim < split):
        lives[shooter].damage += damage
        lives[shooter].lead += damage / unit.full_health
        lives[shooter].kills += unit.health == 0
    emit(*log, EventKind.HIT.value, tick, victim, shooter, unit.x, unit.y).damage = damage
    if unit.health == 0:
        emit(*log, EventKind.FALL.value, tick, victim, shooter, unit.x, unit.y)
    return bool(unit.health == 0)


@kernel
def _fire(units: Table, index: int, life: Row, rules: Rules, shot: Row) -> None:
    """Count one shot in the shooter's `life`, and write its victim and end to the event `shot`."""
    unit = units[index]
    victim, flown = unit.target, unit.target_range
    # Friends pass through each other, and one that overlaps the shooter is behind the muzzle.
    # A shot that is aimed by cone ignores all friends.
    muzzle = flown if rules.aim_cone > 0.0 else 2.0 * rules.radius
    friend, friend_range = first_in_line(units, unit.friends, unit, muzzle, flown, rules.radius)
    life.shots += 1
    if friend != NOBODY:
        life.friendly_hits += 1
    if friend != NOBODY and rules.friendly_fire:
        victim, flown = friend, friend_range
    elif victim != NOBODY:
        life.hits += 1
    shot.other = victim
    shot.to_x, shot.to_y = unit.x + flown * unit.ahead_x, unit.y + flown * unit.ahead_y


@kernel
def first_in_line(
    units: Table, among: Row, shooter: Row, near: float, far: float, radius: float
) -> tuple[int, float]:
    """Return the first living unit straight ahead of `shooter`, and its distance.

    Only units in the `UnitRange` `among`, and between the distances `near` and `far`, count. If
    there is none, return NOBODY and `far`.
    """
    first = NOBODY
    for index in range(among.start, among.stop):
        ahead, right = as_seen_by(shooter, units[index].x, units[index].y)
        if abs(right) <= radius and near < ahead < far and units[index].health > 0:
            first, far = index, ahead
    return first, far


@kernel
def _knock_back(victim: Row, shooter: Row) -> None:
    strength = shooter.weapon.knockback
    x, y = victim.knock_x + strength * shooter.ahead_x, victim.knock_y + strength * shooter.ahead_y
    excess = max(1.0, length(x, y) / strength) if strength > 0.0 else 1.0
    victim.knock_x, victim.knock_y = x / excess, y / excess
