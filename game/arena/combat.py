"""Guns. A shot is a ray: it lands on the tick when it is fired."""

from evolution.arrays import Floats, Row, Table
from evolution.jit import kernel
from game.arena.rules import Rules
from game.arena.units import NOBODY, Role, as_seen_by, foes_of, length


@kernel
def aim(units: Table, split: int, clear: Floats, rules: Rules) -> None:
    """Find what each unit's shot would hit, given the share of the gun's range that walls leave."""
    for index, unit in enumerate(units):
        unit.target, unit.target_range = NOBODY, clear[index] * rules.gun_range
        if unit.health > 0:
            start, stop = foes_of(index, split, len(units))
            unit.target, unit.target_range = _first_in_line(
                units, start, stop, unit, 0.0, unit.target_range, rules.radius
            )


@kernel
def shoot(units: Table, orders: Table, lives: Table, split: int, tick: int, rules: Rules) -> int:
    """Fire every gun that is ordered to and loaded, and return how many units fell.

    All fire at once, so two can kill each other.
    """
    fallen = 0
    for index, unit in enumerate(units):
        unit.reloading, unit.shield = max(unit.reloading - 1, 0), max(unit.shield - 1, 0)
        wanted = unit.target != NOBODY if unit.auto_fire else orders[index].fire > 0.0
        if wanted and unit.reloading == 0 and unit.health > 0:
            unit.reloading = _reload_time(unit, rules)
            _fire(units, index, lives[index], split, tick, rules)

    for index, unit in enumerate(units):
        if unit.shot_at != tick or unit.shot_victim == NOBODY:
            continue
        victim, life = units[unit.shot_victim], lives[unit.shot_victim]
        if victim.shield == 0 and victim.health > 0:
            _hurt(victim, unit, tick, rules)
            life.wounds += 1
            fallen += victim.health == 0
            if victim.health == 0 and (index < split) != (unit.shot_victim < split):
                lives[index].kills += 1
    return fallen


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
    friend, friend_range = _first_in_line(units, start, stop, unit, muzzle, flown, rules.radius)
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
def _first_in_line(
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
