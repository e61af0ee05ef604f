"""The duel's state: a few hundred bytes of integers, so that a search can copy it freely."""

from typing import NamedTuple

from evolution.kernels import Row, Table, kernel, table
from game.worlds.duel.moves import FIRST_IN_AIR, FIRST_ON_GROUND, NOTHING, Action

FRAMES_PER_SECOND = 60
WIDTH, HEIGHT = 960, 640
HALF_BODY, STANDING, CROUCHING = 20, 205, 165  # pixels: half a body's width, and its two heights
MOST_ENERGY = 300
MOST_SHOTS = 8  # for each fighter: more than the move table lets anyone keep in flight
DELAY = 14  # bots and networks see the game this many frames late


class Fighter(NamedTuple):
    """One fighter's state. Heights are measured from the floor, and upwards is positive."""

    x: int
    y: int  # of the feet
    speed_x: int
    speed_y: int
    facing: int  # 1 for right, -1 for left
    action: int
    age: int  # frames since the action began
    length: int  # frames that the action lasts
    crouched: bool
    connected: bool  # the action has hit or been blocked
    pending: int  # the command that is being entered, or NOTHING
    entering: int  # frames until `pending` is entered; below 0, frames that it has waited since
    energy: int
    hurt: int  # damage taken this round
    combo: int  # this fighter's attacks in a row that have hit or been blocked
    since_contact: int  # frames since one of this fighter's attacks hit or was blocked
    shots: int  # projectiles in flight
    close_attacks: int  # started this round
    close_damage: int  # dealt this round


class Projectile(NamedTuple):
    """A projectile. It has its move's hitbox, measured from (x, y).

    That point starts where the owner stood, and travels with the projectile.
    """

    move: int
    x: int
    y: int
    facing: int
    life: int  # frames left


class DuelState(NamedTuple):
    """The state of a round at one moment. With an extra leading axis, it holds several moments."""

    fighters: Table  # shape (2,): a `Fighter` row for each side
    shots: Table  # shape (2, MOST_SHOTS): each side's `Projectile` rows


def new_moments(count: int) -> DuelState:
    """Return a blank `DuelState` with a leading axis of `count` moments."""
    return DuelState(table(Fighter, (count, 2)), table(Projectile, (count, 2, MOST_SHOTS)))


def new_moment() -> DuelState:
    """Return a blank `DuelState` for a single moment."""
    return DuelState(table(Fighter, 2), table(Projectile, (2, MOST_SHOTS)))


@kernel
def distance_behind(fighter: Row) -> int:
    """Return the distance in pixels from the fighter to the edge of the stage behind it."""
    return int(fighter.x if fighter.facing > 0 else WIDTH - fighter.x)


@kernel
def moment_at(moments: DuelState, index: int) -> DuelState:
    """Return one moment of a `DuelState` that holds several, as a view and not a copy."""
    return DuelState(moments.fighters[index], moments.shots[index])


@kernel
def copy(source: DuelState, target: DuelState) -> None:
    """Copy both fighters, and their projectiles in flight, from `source` into `target`."""
    for side in range(2):
        target.fighters[side] = source.fighters[side]
        for shot in range(source.fighters[side].shots):
            target.shots[side, shot] = source.shots[side, shot]


@kernel
def airborne(fighter: Row) -> bool:
    """Return whether the fighter is off the floor, or is leaving it."""
    return bool(fighter.y > 0 or fighter.speed_y > 0)


@kernel
def body_height(fighter: Row) -> int:
    """Return the height of the fighter's body in pixels, which is less when it crouches."""
    return CROUCHING if fighter.crouched else STANDING


@kernel
def untouchable(fighter: Row) -> bool:
    """Return whether the fighter was knocked down or thrown, and is not yet back on its feet."""
    return bool(Action.TOPPLE.value <= fighter.action <= Action.THROWN.value)


@kernel
def guarding(fighter: Row) -> bool:
    """Return whether the fighter is in a standing, low or air guard."""
    return fighter.action in (Action.GUARD.value, Action.LOW_GUARD.value, Action.AIR_GUARD.value)


@kernel
def ready(fighter: Row, moves: Table) -> bool:
    """Return whether a bot or a network may choose the fighter's next action in this frame.

    They must let a walk or a guard run to its end, whereas a person can break it off.
    """
    idle = fighter.action in (Action.STAND.value, Action.FALL.value)
    done = moves[fighter.action].control and fighter.age >= fighter.length - 1
    return bool(fighter.pending == NOTHING and (idle or done))


@kernel
def allowed(fighter: Row, action: int, moves: Table) -> bool:
    """Return whether the fighter has the energy for `action`, and is in the right place for it.

    An air move needs the fighter to be in the air, and any other action needs it on the ground.
    """
    in_place = (action >= FIRST_IN_AIR) == airborne(fighter)
    return bool(in_place and fighter.energy >= moves[action].cost)


@kernel
def options(fighter: Row, moves: Table, out: Table) -> int:
    """Write the fighter's `allowed` commands to the start of `out`, and return their number."""
    count = 0
    for action in range(FIRST_ON_GROUND, len(moves)):
        if allowed(fighter, action, moves):
            out[count] = action
            count += 1
    return count
