"""Finds the foe that each unit has in sight, and whether that foe is worth attacking now."""

import math
from functools import partial

from evolution.kernels import Floats, Row, Step, Table, kernel
from game.worlds.arena.combat import first_in_line
from game.worlds.arena.tables import ArenaTables
from game.worlds.arena.units import nearest_foe
from game.worlds.geometry import as_seen_by, length
from game.worlds.physics.sightlines import STRAIGHT_AHEAD, TO_TARGET, crosses
from game.worlds.physics.walls import OUTER_WALLS
from game.worlds.tactics.ground import first_crate
from game.worlds.world import NOBODY

_CONE = math.cos(math.radians(32))  # wide enough to aim ahead of any moving foe
_EAGERNESS = 12.0  # how far out of range a foe is still a target, as it may walk into the attack


def finding_quarries(tables: ArenaTables) -> list[Step]:
    """Return the steps that set each unit's `quarry`, which is the nearest foe in its sight."""
    units, sights, walls = tables.units, tables.sights, tables.plan.sightlines
    cast, clear = walls.casting(sights, STRAIGHT_AHEAD, TO_TARGET)
    pick = partial(_pick, units, tables.crates, walls.axes, sights)
    return (
        [pick, cast, partial(_confirm, units, sights, clear)]
        if len(walls.axes) > OUTER_WALLS
        else [pick]
    )


@kernel
def _pick(units: Table, crates: Table, walls: Table, sights: Table) -> None:
    """Set each `quarry` to the nearest foe that a quick test does not find hidden.

    Each row of `sights` becomes the ray to that foe, for pymunk to check exactly.
    """
    inner = walls[OUTER_WALLS:]
    for index, unit in enumerate(units):
        sight, field = sights[index], crates[unit.field]
        nearest = nearest_foe(units, index) if unit.health > 0 else NOBODY
        unit.quarry, sight.health, sight.target_range = nearest, 0, math.inf
        if nearest == NOBODY or _spot(unit, units[nearest], inner, field, sight):
            continue
        unit.quarry = NOBODY
        for other, foe in enumerate(units[unit.foes.start : unit.foes.stop], unit.foes.start):
            if foe.health > 0 and other != nearest and _spot(unit, foe, inner, field, sight):
                unit.quarry = other


@kernel
def _spot(unit: Row, foe: Row, walls: Table, crates: Table, sight: Row) -> bool:
    """Turn `sight` to `foe` and return True, if that foe is in view and nearer than the last."""
    away = max(length(foe.x - unit.x, foe.y - unit.y), 1e-9)
    if away >= sight.target_range or (len(walls) and crosses(unit, foe, walls, walls[0].radius)):
        return False
    along_x, along_y = (foe.x - unit.x) / away, (foe.y - unit.y) / away
    if first_crate(crates, unit, along_x, along_y, away)[0] != NOBODY:
        return False
    sight.x, sight.y, sight.ahead_x, sight.ahead_y = unit.x, unit.y, along_x, along_y
    sight.health, sight.target_range = 1, away
    return True


@kernel
def _confirm(units: Table, sights: Table, clear: Floats) -> None:
    """Clear each `quarry` whose ray pymunk found to be blocked by a wall."""
    for index, unit in enumerate(units):
        if sights[index].health and (1.0 - clear[index]) * sights[index].target_range > 1e-6:
            unit.quarry = NOBODY


@kernel
def aim(units: Table, crates: Table, clear: Floats, reach: float, radius: float) -> None:
    """Set each `target` to the quarry if it is roughly ahead and in range.

    If the quarry is in range but off to one side, the target is any foe that is straight ahead.
    """
    for index, unit in enumerate(units):
        unit.target, unit.target_range = NOBODY, min(clear[index] * reach, unit.weapon.range)
        if unit.quarry == NOBODY:
            continue
        quarry = units[unit.quarry]
        ahead, right = as_seen_by(unit, quarry.x, quarry.y)
        away = length(ahead, right)
        if away < unit.weapon.range + _EAGERNESS and ahead > _CONE * away:
            unit.target = unit.quarry
        elif away < unit.weapon.range:
            field = crates[unit.field]
            _, free = first_crate(field, unit, unit.ahead_x, unit.ahead_y, unit.target_range)
            unit.target, _ = first_in_line(units, unit.foes, unit, 0.0, free, radius)
