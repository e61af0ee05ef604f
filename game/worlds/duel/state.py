"""The duel's state: a few hundred bytes of integers, so that a search can copy it freely."""

from typing import NamedTuple

from evolution.kernels import Row, Table, kernel, table
from game.worlds.duel.moves import FIRST_IN_AIR, FIRST_ON_GROUND, NOTHING, Action

FRAMES_PER_SECOND = 60
WIDTH, HEIGHT = 960, 640
HALF_BODY, STANDING, CROUCHING = 20, 205, 165
MOST_ENERGY = 300
MOST_SHOTS = 8  # for each fighter: more than the move table lets anyone keep in flight
DELAY = 14  # frames by which what a bot or a network sees is behind


class Fighter(NamedTuple):
    """One fighter's state. Heights and upward speeds are from the floor."""

    x: int
    y: int  # of the feet
    speed_x: int
    speed_y: int
    facing: int  # 1 for right, -1 for left
    action: int
    age: int  # frames since the action began
    length: int  # frames that it lasts
    crouched: bool
    connected: bool  # the action has hit or been blocked
    pending: int  # the command that is being entered, or NOTHING
    entering: int  # frames until it is entered; below 0, frames that it has been kept waiting
    energy: int
    hurt: int  # damage taken this round
    combo: int  # hits and blocks that it has landed in a row
    since_contact: int
    shots: int  # in flight
    close_attacks: int  # started this round
    close_damage: int  # dealt this round


class Projectile(NamedTuple):
    """A projectile. Its box is its move's, about where its owner stood."""

    move: int
    x: int
    y: int
    facing: int
    life: int


class DuelState(NamedTuple):
    """One moment of a round; or with a leading axis, several."""

    fighters: Table  # (2,)
    shots: Table  # (2, MOST_SHOTS)


def new_moments(count: int) -> DuelState:
    """Blank arrays for `count` moments."""
    return DuelState(table(Fighter, (count, 2)), table(Projectile, (count, 2, MOST_SHOTS)))


def new_moment() -> DuelState:
    """A blank one."""
    return DuelState(table(Fighter, 2), table(Projectile, (2, MOST_SHOTS)))


@kernel
def room_behind(fighter: Row) -> int:
    """From its back to the edge of the stage."""
    return int(fighter.x if fighter.facing > 0 else WIDTH - fighter.x)


@kernel
def moment_at(moments: DuelState, index: int) -> DuelState:
    """A view of one moment among several."""
    return DuelState(moments.fighters[index], moments.shots[index])


@kernel
def copy(source: DuelState, target: DuelState) -> None:
    """Make `target` the same moment as `source`."""
    for side in range(2):
        target.fighters[side] = source.fighters[side]
        for shot in range(source.fighters[side].shots):
            target.shots[side, shot] = source.shots[side, shot]


@kernel
def airborne(fighter: Row) -> bool:
    """Whether a fighter is off the floor, or leaving it."""
    return bool(fighter.y > 0 or fighter.speed_y > 0)


@kernel
def tallness(fighter: Row) -> int:
    """The height of a fighter's body box."""
    return CROUCHING if fighter.crouched else STANDING


@kernel
def untouchable(fighter: Row) -> bool:
    """Whether a fighter was knocked down or thrown, and is not yet back on its feet."""
    return bool(Action.TOPPLE.value <= fighter.action <= Action.THROWN.value)


@kernel
def guarding(fighter: Row) -> bool:
    """Whether a fighter is in any of the three guards."""
    return fighter.action in (Action.GUARD.value, Action.LOW_GUARD.value, Action.AIR_GUARD.value)


@kernel
def ready(fighter: Row, moves: Table) -> bool:
    """Whether a bot decides now. It sees a walk or a guard through, where a person need not."""
    idle = fighter.action in (Action.STAND.value, Action.FALL.value)
    done = moves[fighter.action].control and fighter.age >= fighter.length - 1
    return bool(fighter.pending == NOTHING and (idle or done))


@kernel
def allowed(fighter: Row, action: int, moves: Table) -> bool:
    """Whether it can pay for the action, and is on the ground or in the air as that needs."""
    in_place = (action >= FIRST_IN_AIR) == airborne(fighter)
    return bool(in_place and fighter.energy >= moves[action].cost)


@kernel
def options(fighter: Row, moves: Table, out: Table) -> int:
    """List the commands that are `allowed`, and count them."""
    count = 0
    for action in range(FIRST_ON_GROUND, len(moves)):
        if allowed(fighter, action, moves):
            out[count] = action
            count += 1
    return count
