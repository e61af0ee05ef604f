"""Guns. A shot is a ray: it lands on the tick when it is fired."""

import math

from evolution.kernels import Floats, Row, Table, kernel
from game.worlds.arena.rules import Rules
from game.worlds.arena.units import NOBODY, Role, as_seen_by, foes_of, length

_OFF_CENTRE = 20.0  # OpenNERO divides a foe's distance by the cosine of this times its bearing


@kernel
def aim(units: Table, split: int, clear: Floats, packed: Table) -> None:
    """Find what each unit's shot would hit, given the share of the gun's range that walls leave."""
    rules = packed[0]
    for index, unit in enumerate(units):
        unit.target, unit.target_range = NOBODY, clear[index] * rules.gun_range
        if unit.health > 0:
            start, stop = foes_of(index, split, len(units))
            unit.target, unit.target_range = first_in_line(
                units, start, stop, unit, 0.0, unit.target_range, rules.radius
            )


@kernel
def pick_targets(units: Table, split: int, sights: Table, packed: Table) -> None:
    """Aim by cone: at the foe that is nearest and most central, whether or not a wall hides it.

    Each row of `sights` becomes the ray to that foe, or is marked as down if there is none.
    """
    slope = math.tan(packed[0].aim_cone)
    for index, unit in enumerate(units):
        sight, least = sights[index], math.inf
        unit.target, unit.target_range, sight.health = NOBODY, 0.0, 0
        start, stop = foes_of(index, split, len(units))
        for other in range(start, stop if unit.health > 0 else start):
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
    """A shot at a foe behind a wall is lost: no other target is tried."""
    for index, unit in enumerate(units):
        if clear[index] * reach < unit.target_range:
            unit.target, unit.target_range = NOBODY, clear[index] * reach


@kernel
def shoot(
    units: Table, orders: Table, lives: Table, dice: Floats, split: int, tick: int, packed: Table
) -> int:
    """Fire every gun that is ordered to and loaded, and return how many units fell.

    All fire at once, so two can kill each other. `dice` has a uniform number for each unit.
    """
    fallen, rules = 0, packed[0]
    for index, unit in enumerate(units):
        unit.reloading, unit.shield = max(unit.reloading - 1, 0), max(unit.shield - 1, 0)
        automatic = unit.auto_fire or rules.aim_cone > 0.0
        wanted = unit.target != NOBODY if automatic else orders[index].fire > 0.0
        if wanted and unit.reloading == 0 and unit.health > 0:
            unit.reloading = _reload_time(unit, rules)
            if dice[index] >= (rules.near_accuracy + unit.target_range / rules.gun_range) ** 2:
                unit.target = NOBODY
            _fire(units, index, lives[index], split, tick, rules)

    for index, unit in enumerate(units):
        if unit.killer != NOBODY and unit.health > 0:
            fallen += _land(units, lives, unit.killer, index, split, tick, rules)
    for index, unit in enumerate(units):
        if unit.shot_at != tick or unit.shot_victim == NOBODY:
            continue
        victim = units[unit.shot_victim]
        if victim.shield > 0 or victim.health <= 0 or victim.killer != NOBODY:
            continue
        if rules.last_stand and victim.health == 1:
            victim.killer = index
        else:
            fallen += _land(units, lives, index, unit.shot_victim, split, tick, rules)
    return fallen


@kernel
def _land(
    units: Table, lives: Table, shooter: int, victim: int, split: int, tick: int, rules: Rules
) -> bool:
    """Deal one hit and book it. True if its victim falls."""
    health = units[victim].health
    _hurt(units[victim], units[shooter], tick, rules)
    lives[victim].wounds += 1
    if (shooter < split) != (victim < split):
        lives[shooter].damage += health - units[victim].health
        lives[shooter].kills += units[victim].health == 0
    return bool(units[victim].health == 0)


@kernel
def _reload_time(unit: Row, rules: Rules) -> int:
    if unit.role == Role.SOLDIER:
        return rules.reload
    return rules.player_reload if unit.role == Role.PLAYER else rules.enemy_reload


@kernel
def _fire(units: Table, index: int, life: Row, split: int, tick: int, rules: Rules) -> None:
    unit = units[index]
    victim, flown = unit.target, unit.target_range
    start, stop = (0, split) if index < split else (split, len(units))
    # Friends pass through each other, and one that overlaps the shooter is behind the muzzle.
    muzzle = 2.0 * rules.radius
    stop = start if rules.aim_cone > 0.0 else stop  # an aimed shot ignores friends altogether
    friend, friend_range = first_in_line(units, start, stop, unit, muzzle, flown, rules.radius)
    life.shots += 1
    if friend != NOBODY:
        life.friendly_hits += 1
    if friend != NOBODY and rules.friendly_fire:
        victim, flown = friend, friend_range
    elif victim != NOBODY:
        life.hits += 1
    unit.shot_at, unit.shot_victim = tick, victim
    unit.shot_x, unit.shot_y = unit.x + flown * unit.ahead_x, unit.y + flown * unit.ahead_y


@kernel
def first_in_line(
    units: Table, start: int, stop: int, shooter: Row, near: float, far: float, radius: float
) -> tuple[int, float]:
    """The first standing unit on the shooter's line and its range; else NOBODY and `far`."""
    first = NOBODY
    for index in range(start, stop):
        ahead, right = as_seen_by(shooter, units[index].x, units[index].y)
        if abs(right) <= radius and near < ahead < far and units[index].health > 0:
            first, far = index, ahead
    return first, far


@kernel
def _hurt(victim: Row, shooter: Row, tick: int, rules: Rules) -> None:
    damage = rules.player_damage if shooter.role == Role.PLAYER else 1
    victim.health = max(victim.health - damage, 0)
    victim.hurt_at = tick
    if victim.role == Role.PLAYER:
        victim.shield = rules.player_grace
    if victim.role in (Role.DUMMY.value, Role.TURRET.value):  # bolted to the floor
        return
    x = victim.knock_x + rules.knockback * shooter.ahead_x
    y = victim.knock_y + rules.knockback * shooter.ahead_y
    excess = max(1.0, length(x, y) / rules.knockback) if rules.knockback > 0.0 else 1.0
    victim.knock_x, victim.knock_y = x / excess, y / excess
