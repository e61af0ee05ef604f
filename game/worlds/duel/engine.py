"""The rules of the duel, one frame at a time. The window and every search run this same code."""

from evolution.kernels import Ints, Row, Table, kernel
from game.worlds.duel.moves import FIRST_IN_AIR, NOTHING, Action
from game.worlds.duel.state import (
    HALF_BODY,
    MOST_ENERGY,
    MOST_SHOTS,
    WIDTH,
    DuelState,
    airborne,
    allowed,
    body_height,
    guarding,
    ready,
    untouchable,
)

BUFFER = 8  # frames for which an entered command is kept while its fighter cannot act on it
COMBO_GAP = 30  # the most frames between two hits or blocks of one combo
_COMBO_FROM, _COMBO_BONUS = 4, 20  # from the fourth on, a combo's nth hit does 20 / n extra damage
_THROW_LIFT, _THROW_RECOIL = 25, 8  # pixels a frame: the victim's speed up, and the thrower's back
_SHOVE = 2  # pixels a frame by which each of two overlapping fighters is moved away


@kernel
def command(fighter: Row, action: int, moves: Table) -> None:
    """Make the fighter start entering the command for `action`, replacing any pending command."""
    fighter.pending, fighter.entering = action, moves[action].entry


@kernel(inline=False)
def simulate(moment: DuelState, moves: Table, plans: Ints, frames: int) -> None:
    """Advance `moment` in place by `frames` frames.

    `plans` has shape (2, steps): for each side, a list of actions that ends with NOTHING. A fighter
    takes up its next action whenever it is `ready`.
    """
    first, second = moment.fighters[0], moment.fighters[1]
    first_step = second_step = 0
    for _ in range(frames):
        first_step += _follow_plan(first, plans[0, first_step], moves)
        second_step += _follow_plan(second, plans[1, second_step], moves)
        for side in range(2):
            _run_pending_command(moment.fighters[side], moves)
        for side in range(2):
            _move_shots(moment, side, moves)
        # Both attacks are tested before either is applied, so two fighters can hit each other.
        mine, theirs = first.action, second.action
        struck, countered = _strikes(first, second, moves), _strikes(second, first, moves)
        if struck:
            _apply_hit(first, second, moves[mine], first.facing, moves)
        if countered:
            _apply_hit(second, first, moves[theirs], second.facing, moves)
        for side in range(2):
            _advance(moment, side, moves)
        _face(first, second, moves)
        _face(second, first, moves)
        _push(first, second)
        _confine(first)
        _confine(second)


@kernel
def _follow_plan(fighter: Row, planned: int, moves: Table) -> int:
    """Command the `planned` action if the fighter is ready for it.

    Return 1 if that step of the plan was taken up or dropped as impossible, and otherwise 0.
    """
    if planned == NOTHING or not ready(fighter, moves):
        return 0
    if allowed(fighter, planned, moves):
        command(fighter, planned, moves)
    return 1


@kernel
def _run_pending_command(fighter: Row, moves: Table) -> None:
    """Count down the fighter's pending command, and start its action as soon as the rules allow."""
    if fighter.pending == NOTHING:
        return
    fighter.entering -= 1
    if fighter.entering > 0:
        return
    now, wanted = moves[fighter.action], moves[fighter.pending]
    cancels = (
        fighter.connected and fighter.age >= now.cancel_from and wanted.level <= now.cancel_level
    )
    if (now.control or cancels) and allowed(fighter, fighter.pending, moves):
        _begin(fighter, fighter.pending, moves)
        fighter.energy -= wanted.cost
        fighter.crouched, fighter.pending = wanted.crouching, NOTHING
        fighter.close_attacks += wanted.damage > 0 and wanted.shot_x == 0
        fighter.speed_y += wanted.speed_y
        if wanted.speed_x != 0:
            fighter.speed_x = wanted.speed_x * fighter.facing
    elif fighter.entering <= -BUFFER:
        fighter.pending = NOTHING


@kernel
def _begin(fighter: Row, action: int, moves: Table) -> None:
    fighter.action, fighter.age, fighter.length = action, 0, moves[action].frames
    fighter.connected = False


@kernel
def _touches(move: Row, x: int, y: int, facing: int, victim: Row) -> bool:
    """Return whether the move's hitbox, for an attacker at (x, y), overlaps the victim's body.

    A victim who is `untouchable` is never touched.
    """
    ahead, above = (victim.x - x) * facing, victim.y - y
    level = above <= move.top and above + body_height(victim) >= move.bottom
    within = move.near - HALF_BODY <= ahead <= move.far + HALF_BODY
    return bool(within and level) and not untouchable(victim)


@kernel
def striking(fighter: Row, moves: Table) -> bool:
    """Return whether the fighter's close attack has an active hitbox and has not yet connected."""
    move = moves[fighter.action]
    live = move.startup <= fighter.age <= move.startup + move.active
    return bool(live and move.damage > 0 and move.shot_x == 0 and not fighter.connected)


@kernel
def _strikes(fighter: Row, victim: Row, moves: Table) -> bool:
    """Return whether the fighter's close attack connects with the victim in this frame."""
    move = moves[fighter.action]
    if not striking(fighter, moves) or (move.throw and airborne(victim)):
        return False
    return _touches(move, fighter.x, fighter.y, fighter.facing, victim)


@kernel
def _move_shots(moment: DuelState, side: int, moves: Table) -> None:
    """Move one side's projectiles, apply their hits, and remove those that hit or ran out."""
    owner, victim = moment.fighters[side], moment.fighters[1 - side]
    for index in range(owner.shots - 1, -1, -1):
        shot = moment.shots[side, index]
        move = moves[shot.move]
        if _touches(move, shot.x, shot.y, shot.facing, victim):
            _apply_hit(owner, victim, move, shot.facing, moves)
            shot.life = 0
        shot.x += move.shot_x * shot.facing
        shot.y += move.shot_y
        shot.life -= 1
        if shot.life < 0:
            owner.shots -= 1
            moment.shots[side, index] = moment.shots[side, owner.shots]


@kernel(inline=False)
def _apply_hit(attacker: Row, victim: Row, move: Row, direction: int, moves: Table) -> None:
    """Apply the damage, energy and knockback of an attack that has hit or been blocked."""
    exposed = move.throw or (move.overhead if victim.crouched else move.low)
    blocked = victim.action == Action.BLOCK.value or (guarding(victim) and not exposed)
    attacker.combo = attacker.combo + 1 if attacker.since_contact <= COMBO_GAP else 1
    attacker.since_contact = 0
    bonus = _COMBO_BONUS // attacker.combo if attacker.combo >= _COMBO_FROM else 0
    damage = move.chip if blocked else move.damage + bonus
    gain = move.block_gain if blocked else move.hit_gain
    victim.hurt += damage
    victim.energy = min(victim.energy + move.gift, MOST_ENERGY)
    attacker.energy = min(attacker.energy + gain, MOST_ENERGY)
    if move.shot_x == 0:
        attacker.connected = True
        attacker.close_damage += damage
    victim.speed_x = direction * (move.knock_x // 2 if blocked else move.knock_x)
    if blocked:
        _begin(victim, Action.BLOCK.value, moves)
        victim.length = move.guard_stun
        return
    victim.speed_y = move.knock_y
    if move.throw:
        _begin(victim, Action.THROWN.value, moves)
        victim.speed_y, victim.crouched = _THROW_LIFT, False
        if moves[attacker.action].throw:  # false if the attacker was hit in this same frame
            _begin(attacker, Action.THROWING.value, moves)
            attacker.speed_x = -direction * _THROW_RECOIL
    elif move.knocks_down:
        _begin(victim, Action.TOPPLE.value, moves)
    elif victim.action != Action.STUN.value:
        _begin(victim, Action.STUN.value, moves)


@kernel
def _advance(moment: DuelState, side: int, moves: Table) -> None:
    """Move one fighter and play a frame of its action, firing a projectile if one is due."""
    fighter = moment.fighters[side]
    move = moves[fighter.action]
    fighter.x += fighter.speed_x
    if airborne(fighter):
        fighter.y += fighter.speed_y
        fighter.speed_y -= 1
        if fighter.y <= 0:
            fighter.y = fighter.speed_y = 0
            if fighter.action >= FIRST_IN_AIR or fighter.action == Action.FALL.value:
                _begin(fighter, Action.LAND.value, moves)
                fighter.speed_x, fighter.age, move = 0, -1, moves[Action.LAND.value]
    elif not (move.control and move.speed_x != 0):  # friction does not slow a walk or a dash
        fighter.speed_x -= (fighter.speed_x > 0) - (fighter.speed_x < 0)
    fighter.age += 1
    fighter.since_contact += 1
    if move.shot_x != 0 and fighter.age == move.startup and fighter.shots < MOST_SHOTS:
        shot = moment.shots[side, fighter.shots]
        shot.move, shot.life, shot.facing = fighter.action, move.active, fighter.facing
        shot.x, shot.y = fighter.x, fighter.y
        fighter.shots += 1
    if fighter.age >= fighter.length:
        _finish(fighter, moves)


@kernel
def _finish(fighter: Row, moves: Table) -> None:
    """Put a fighter whose action has run out into the state that follows it."""
    if fighter.action == Action.TOPPLE.value:
        if not airborne(fighter):
            _begin(fighter, Action.DOWN.value, moves)
    elif fighter.action == Action.DOWN.value:
        _begin(fighter, Action.RISE.value, moves)
    else:
        _begin(fighter, Action.FALL.value if airborne(fighter) else Action.STAND.value, moves)
        fighter.crouched = False


@kernel
def _face(fighter: Row, foe: Row, moves: Table) -> None:
    """Turn the fighter towards its foe, unless it is in an action that cannot be broken off."""
    if moves[fighter.action].control and foe.x != fighter.x:
        fighter.facing = 1 if foe.x > fighter.x else -1


@kernel
def _push(first: Row, second: Row) -> None:
    """Push the two fighters apart if their bodies overlap."""
    level = first.y < second.y + body_height(second) and second.y < first.y + body_height(first)
    if abs(first.x - second.x) >= 2 * HALF_BODY or not level:
        return
    if abs(first.speed_x) > abs(second.speed_x):
        second.x += first.speed_x - second.speed_x
    elif abs(second.speed_x) > abs(first.speed_x):
        first.x += second.speed_x - first.speed_x
    if abs(first.x - second.x) < 2 * HALF_BODY:
        away = first.facing if first.x == second.x else 1 if second.x > first.x else -1
        first.x -= _SHOVE * away
        second.x += _SHOVE * away


@kernel
def _confine(fighter: Row) -> None:
    """Keep the fighter on the stage. A fighter who was knocked down bounces off the edge."""
    inside = min(max(fighter.x, HALF_BODY), WIDTH - HALF_BODY)
    if inside != fighter.x and Action.TOPPLE.value <= fighter.action <= Action.DOWN.value:
        fighter.speed_x = int(-fighter.speed_x / 2)
    fighter.x = inside
