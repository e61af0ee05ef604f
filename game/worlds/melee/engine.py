"""The kernels that play one tick of Fight or Flight, before and after pymunk moves the fighters.

A field is the ground of one trial. `trials` has a `Trial` row for each field, and `fighters` is a
(fields, NPCS + 1) table of `MeleeUnit`. A `team` is one field's fighters, with the bot last. `ring`
and `total` are the arrays of the world's `EventLog`.
"""

import math

from evolution.kernels import Ints, Row, Table, kernel
from game.worlds.geometry import angle_of, as_seen_by, face, length, walk
from game.worlds.measures import FULL_SPREAD, REACH, closeness
from game.worlds.melee.state import BOT, NPCS, RULES, Task
from game.worlds.world import NEVER, NOBODY, EventKind, emit

FIELD_SPACING = 20_000.0
"""The distance between fields. Nobody can cover half of it in a trial, even if knocked along."""

_Log = tuple[Table, Ints]  # the arrays of an `EventLog`
_SIDELINE = 0.45 * FIELD_SPACING  # the x at which fallen NPCs wait, out of everyone's way


@kernel
def act(trials: Table, fighters: Table, orders: Table) -> None:
    """Turn each fighter and set its velocity, as `orders` (fields, NPCS + 1) ask."""
    for index, trial in enumerate(trials):
        if not trial.live:
            continue
        team = fighters[index]
        trial.quarry = quarry_of(team, trial.task)
        trial.resting = trial.task != Task.FIGHT or orders[index, BOT].fire <= 0.0
        for npc in range(NPCS):
            _drive(team[npc], orders[index, npc], RULES.speed, RULES.npc_turn)
        _drive(team[BOT], orders[index, BOT], RULES.speed * trial.bot_speed, RULES.bot_turn)


@kernel
def settle(trials: Table, fighters: Table, ring: Table, total: Ints) -> int:
    """Apply the hits after a move, update each trial's totals, and return how many trials ended."""
    ended = 0
    for index, trial in enumerate(trials):
        if not trial.live:
            continue
        team = fighters[index]
        bot = team[BOT]
        trial.tick += 1
        if 0.0 < trial.pen < length(bot.x, bot.y):
            back = trial.pen / length(bot.x, bot.y)
            bot.x, bot.y = bot.x * back, bot.y * back
        _swing(trial, bot)
        if not bot.reeling:
            _land_hits(trial, team, index, (ring, total))
        standing, outside = _measure(trial, team)
        clear = trial.task == Task.FLIGHT and outside > RULES.escape_margin + trial.extra_margin
        trial.escaped, beaten = clear and bot.health > 0, bot.health <= 0 and trial.one_life
        out_of_time = trial.tick == RULES.time_limit - trial.cut_short
        if beaten or trial.escaped or standing == 0 or out_of_time:
            trial.live, ended = False, ended + 1
            for fighter in team:
                fighter.drive_x = fighter.drive_y = 0.0
        elif bot.health <= 0:
            _line_up(trial, team, index, (ring, total))
    return ended


@kernel
def begin(trials: Table, fighters: Table, ring: Table, total: Ints, index: int) -> None:
    """Start the trial that has just been written to `trials[index]`."""
    trial, team = trials[index], fighters[index]
    trial.live, trial.phase = True, math.tau * _next_random(trial)
    for fighter in team:
        fighter.health = RULES.health + trial.extra_npc_health
        fighter.hurt_at = fighter.scored_at = NEVER
    _line_up(trial, team, index, (ring, total))


@kernel
def refill(
    trials: Table, fighters: Table, ring: Table, total: Ints, queue: Table, taken: int
) -> int:
    """Write finished trials back to `queue`, and start the next trials on the free fields.

    `taken` is the number of queued trials that have been started. Return its new value.
    """
    for index in range(len(trials)):
        if trials[index].live:
            continue
        if trials[index].tick:
            queue[trials[index].number] = trials[index]
        if taken < len(queue):
            trials[index] = queue[taken]
            trials[index].number, taken = taken, taken + 1
            begin(trials, fighters, ring, total, index)
    return taken


@kernel
def _next_random(trial: Row) -> float:
    """Return a uniform number between 0 and 1, and advance the trial's seed.

    Each trial has its own Lehmer generator, so its numbers do not depend on the field that it gets.
    """
    trial.seed = (trial.seed % 2_147_483_646 + 1) * 48_271 % 2_147_483_647
    return float(trial.seed / 2_147_483_647)


@kernel
def _line_up(trial: Row, team: Table, field: int, log: _Log) -> None:
    """Put the bot in the middle at full health, and the living NPCs round it without healing."""
    for number in range(NPCS + 1):
        fighter = team[number]
        if number == BOT:
            fighter.health, fighter.x, fighter.y = RULES.health + trial.extra_health, 0.0, 0.0
            face(fighter, math.tau * _next_random(trial))
        elif fighter.health > 0:
            face(fighter, math.tau * number / NPCS - math.pi)
            away = RULES.start_distance + trial.extra_distance
            fighter.x, fighter.y = -away * fighter.ahead_x, -away * fighter.ahead_y
        fighter.last_x, fighter.last_y, fighter.last_heading = fighter.x, fighter.y, fighter.heading
        fighter.reeling, fighter.born_at, unit = 0, trial.tick, field * len(team) + number
        if fighter.health > 0:
            emit(*log, EventKind.SPAWN.value, trial.tick, unit, NOBODY, fighter.x, fighter.y)
    _swing(trial, team[BOT])
    trial.quarry = quarry_of(team, trial.task)


@kernel
def quarry_of(team: Table, task: int) -> int:
    """Return the index of the NPC that the bot goes for: the nearest living NPC in front of it.

    If none is in front, return the nearest of all in Fight, and `NOBODY` in Flight.
    """
    quarry, least = NOBODY, math.inf
    for npc in range(NPCS):
        ahead, right = as_seen_by(team[BOT], team[npc].x, team[npc].y)
        if team[npc].health > 0 and (ahead > 0.0 or task == Task.FIGHT):
            rank = ahead**2 + right**2 + (0.0 if ahead > 0.0 else FIELD_SPACING**2)
            if rank < least:
                quarry, least = npc, rank
    return quarry


@kernel
def _drive(fighter: Row, order: Row, speed: float, top_turn: float) -> None:
    """Set one fighter's heading and velocity. During knockback its order is ignored."""
    fighter.last_x, fighter.last_y, fighter.last_heading = fighter.x, fighter.y, fighter.heading
    fighter.drive_x = fighter.drive_y = 0.0
    if fighter.health <= 0:
        return
    if fighter.reeling:
        fighter.reeling -= 1
        fighter.drive_x = -RULES.knockback * fighter.ahead_x
        fighter.drive_y = -RULES.knockback * fighter.ahead_y
    else:
        face(fighter, fighter.heading + top_turn * order.turn)
        walk(fighter, order, speed)


@kernel
def _swing(trial: Row, bot: Row) -> None:
    """Set the bat's direction for this tick."""
    if trial.task == Task.FIGHT:
        sweep = math.sin(trial.phase + math.tau * trial.tick / RULES.swing_ticks)
        angle = bot.heading + (0.0 if trial.resting else RULES.swing * sweep)
        trial.bat_x, trial.bat_y = math.cos(angle), math.sin(angle)


@kernel
def _land_hits(trial: Row, team: Table, field: int, log: _Log) -> None:
    """Apply the NPCs' touches on the bot, and the bat's blows on the NPCs.

    Both can land in the same tick, so an NPC can take a blow in exchange for a touch.
    """
    bot, toucher, bat_end = team[BOT], NOBODY, RULES.bat_end + trial.longer_bat
    for number in range(NPCS):
        npc = team[number]
        if npc.health <= 0 or npc.reeling:
            continue
        dx, dy = npc.x - bot.x, npc.y - bot.y
        if toucher == NOBODY and dx**2 + dy**2 < (2 * RULES.radius) ** 2:
            toucher, npc.scored_at = number, trial.tick
            trial.touches += 1
            _strike(team, BOT, number, trial.tick, field, log)
        along = min(max(dx * trial.bat_x + dy * trial.bat_y, RULES.bat_start), bat_end)
        miss = (dx - along * trial.bat_x) ** 2 + (dy - along * trial.bat_y) ** 2
        if not trial.resting and miss <= RULES.bat_reach**2:
            trial.blows += 1
            _strike(team, number, BOT, trial.tick, field, log)
            if npc.health <= 0:
                npc.x, npc.y = _SIDELINE, 100.0 * number


@kernel
def _strike(team: Table, struck: int, by: int, tick: int, field: int, log: _Log) -> None:
    """Damage fighter `struck`, start its knockback away from fighter `by`, and log the hit."""
    victim, attacker, first = team[struck], team[by], field * len(team)
    face(victim, angle_of(attacker.x - victim.x, attacker.y - victim.y))
    victim.health -= RULES.damage
    victim.reeling, victim.hurt_at = RULES.knockback_ticks, tick
    blow = tick, first + struck, first + by, victim.x, victim.y
    emit(*log, EventKind.HIT.value, *blow).damage = RULES.damage
    if victim.health <= 0:
        emit(*log, EventKind.FALL.value, *blow)


@kernel
def _measure(trial: Row, team: Table) -> tuple[int, float]:
    """Add this tick to the trial's totals.

    Return the number of living NPCs, and how far the bot is outside their bounding box. That
    distance is negative when the bot is inside.
    """
    bot, standing, farthest = team[BOT], 0, 0.0
    left = top = math.inf
    right = bottom = -math.inf
    for number in range(NPCS):
        npc = team[number]
        if npc.health > 0:
            standing += 1
            left, right = min(left, npc.x), max(right, npc.x)
            top, bottom = min(top, npc.y), max(bottom, npc.y)
            away = length(npc.x - bot.x, npc.y - bot.y)
            farthest = max(farthest, away)
            trial.near_bot += closeness(away)
            trial.reached_bot |= away <= REACH
            trial.moved += min(length(npc.drive_x, npc.drive_y) / RULES.speed, 1.0)
    outside = max(left - bot.x, bot.x - right, top - bot.y, bot.y - bottom)
    trial.standing += standing
    trial.strayed += farthest > RULES.stray_distance + trial.extra_distance
    trial.enclosed += outside <= 0.0
    if standing:
        trial.spread += standing * min(length(right - left, bottom - top) / 2 / FULL_SPREAD, 1.0)
    return standing, outside
