"""A stand-in for a person: it reacts to what it sees as they did.

The model is a pull on the keys. Each of a few directions that a player can see (towards the nearest
foe, round it, to the middle of the arena...) pulls with a strength that depends on how far off the
nearest foe is, and a move is the likelier the better it lines up with their sum. It acts as late
as they did. Its memory is a loop of moves, which pulls too. It is never told the last move, which
would predict well and teach nothing.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from evolution.kernels import Floats, Ints, Row, Table, kernel
from game.control.controller import Controller, SomeWorld
from game.control.person import BAT_ASSIST_REACH, MOVES, RADIAN_COST, walk_facing
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import angle_of, as_seen_by, length
from game.worlds.levels import STAND_IN_SHAPE
from game.worlds.melee.state import BOT, NPCS, RULES
from game.worlds.melee.world import MeleeWorld
from game.worlds.tactics.weapons import intercept
from game.worlds.world import NOBODY, Observation

DIRECTIONS = 8  # nearest and round it, middle of the foes and round it, second, home, east, south
STILL, DIAGONAL, ATTACK, LAG = range(DIRECTIONS, DIRECTIONS + 4)
LONGEST_LAG = 10  # ticks from seeing to acting
BANDS, TRAITS = STAND_IN_SHAPE  # each band of distance is 1.6 times as far as the last
FILMED_EVERY = 2  # ticks from one moment of footage, or of a loop, to the next
VIEW = 2 * DIRECTIONS + 1
"""What is seen: each direction's x and y, and the band, with a fraction."""

Home = tuple[float, float, float]
"""The middle of the arena, and how far its edge is from there; 0 if it has none."""

_FIRST_BAND, _BAND_RATIO = 22.0, 1.6
_WHIM = 6  # ticks for which it keeps the same luck, as a person keeps a key down


class PlayerModel(NamedTuple):
    """All that is fitted to a person."""

    traits: Floats  # (BANDS, TRAITS)
    grip: Floats  # (BANDS,): the liking for the move that the loop has come to
    loop: Ints  # a move for each moment. It may be empty

    @classmethod
    def of(cls, numbers: Sequence[float]) -> Self:
        """From a level's `stand_in`."""
        traits, grip, loop = np.split(
            np.array(numbers, float), [BANDS * TRAITS, BANDS * (TRAITS + 1)]
        )
        return cls(traits.reshape(STAND_IN_SHAPE), grip, loop.astype(np.int64))

    def numbers(self) -> tuple[float, ...]:
        """As a level's `stand_in`."""
        return tuple(np.concatenate([self.traits.ravel(), self.grip, self.loop]).round(4).tolist())


@kernel
def observe(me: Row, foes: Table, home: Home, view: Floats) -> None:
    """Fill in `view`, which has the layout that `VIEW` describes."""
    nearest = second = NOBODY
    least = next_least = math.inf
    middle_x = middle_y = 0.0
    for index, foe in enumerate(foes):
        if foe.health > 0:
            away = length(foe.x - me.x, foe.y - me.y)
            middle_x, middle_y = middle_x + foe.x - me.x, middle_y + foe.y - me.y
            if away < least:
                nearest, second, least, next_least = index, nearest, away, least
            elif away < next_least:
                second, next_least = index, away
    view[:] = 0.0
    if nearest != NOBODY:
        other = foes[nearest if second == NOBODY else second]
        view[0], view[1] = _unit(foes[nearest].x - me.x, foes[nearest].y - me.y)
        view[4], view[5] = _unit(middle_x, middle_y)
        view[8], view[9] = _unit(other.x - me.x, other.y - me.y)
        view[2], view[3], view[6], view[7] = -view[1], view[0], -view[5], view[4]
    if home[2] > 0.0:
        view[10], view[11] = (home[0] - me.x) / home[2], (home[1] - me.y) / home[2]
    view[12] = view[15] = 1.0
    view[16] = min(math.log(max(least / _FIRST_BAND, 1.0)) / math.log(_BAND_RATIO), BANDS - 1.0)


@kernel
def steer(
    me: Row,
    foes: Table,
    order: Row,
    habits: PlayerModel,
    home: Home,
    limits: tuple[float, float, float],
    luck: int,
    tick: int,
    room: Floats,
) -> None:
    """Write its `order`. `limits` are its top turn, its assist's reach, and its bolts' speed.

    `room` is its own row of `room_to_steer`.
    """
    view, chances, decided = room[:VIEW], room[VIEW : VIEW + len(MOVES)], room[VIEW + len(MOVES) :]
    observe(me, foes, home, view)
    traits, loop = habits.traits, habits.loop
    looped = loop[(luck + tick // FILMED_EVERY) % len(loop)] if len(loop) else -1
    pull_x = pull_y = 0.0
    for direction in range(DIRECTIONS):
        strength = _in_band(traits[:, direction], view)
        pull_x += strength * view[2 * direction]
        pull_y += strength * view[2 * direction + 1]
    for move in range(len(MOVES)):
        liking = _in_band(traits[:, DIAGONAL], view) if move % 2 == 0 else 0.0
        liking = _in_band(traits[:, STILL], view) if move == 0 else liking
        liking += _in_band(habits.grip, view) if move == looped else 0.0
        chances[move] = math.exp(
            min(liking + MOVES[move, 0] * pull_x + MOVES[move, 1] * pull_y, 99)
        )
    move, left = 0, _die(luck, tick // _WHIM) * chances.sum() - chances[0]
    while left > 0.0 and move < len(MOVES) - 1:
        move += 1
        left -= chances[move]
    readiness = _in_band(traits[:, ATTACK], view)
    attack = _die(luck + 1, tick // _WHIM) * (1 + math.exp(-readiness)) < 1.0

    decided[tick % len(decided)] = 2 * move + attack
    lag = min(max(int(traits[0, LAG]), 0), LONGEST_LAG)
    move, attacking = divmod(int(decided[(tick - lag) % len(decided)]) * (tick >= lag), 2)
    attack = attacking == 1
    move_x, move_y = MOVES[move, 0], MOVES[move, 1]
    x, y = me.x + move_x, me.y + move_y
    target = _handiest(me, foes, limits[1])
    if attack and target != NOBODY:
        foe = foes[target]
        if length(foe.x - me.x, foe.y - me.y) < limits[1]:
            x, y = intercept(me, foe, limits[2])
    walk_facing(me, order, (move_x, move_y), (x, y), limits[0], attack)


def room_to_steer(stand_ins: int) -> Floats:
    """A row for each: for its view, each move's chance, and the decisions it has yet to act on."""
    return np.zeros((stand_ins, VIEW + len(MOVES) + LONGEST_LAG + 1))


@kernel
def _handiest(me: Row, foes: Table, reach: float) -> int:
    handiest, least = NOBODY, math.inf
    for index, foe in enumerate(foes):
        ahead, right = as_seen_by(me, foe.x, foe.y)
        away = length(ahead, right) / reach
        effort = away + RADIAN_COST * abs(angle_of(ahead, right))
        if foe.health > 0 and away < 1.0 and effort < least:
            handiest, least = index, effort
    return handiest


@kernel
def _in_band(values: Floats, view: Floats) -> float:
    """A trait's value between the two bands that the nearest foe is between."""
    band = min(int(view[VIEW - 1]), BANDS - 2)
    share = view[VIEW - 1] - band
    return float((1 - share) * values[band] + share * values[band + 1])


@kernel
def _unit(x: float, y: float) -> tuple[float, float]:
    size = max(length(x, y), 1e-9)
    return x / size, y / size


@kernel
def _die(luck: int, turn: int) -> float:
    """A number from 0 to 1 that depends on nothing but these two."""
    return (math.sin(luck % 65_521 * 12.9898 + turn * 78.233) * 43_758.5453) % 1.0


class StandIn(Controller[SomeWorld]):
    """Plays by `habits` that were fitted to a person. `luck` seeds its dice in an arena."""

    def __init__(self, habits: PlayerModel, luck: int = 0) -> None:
        self._habits, self._luck = habits, luck

    def take_seat(self, world: SomeWorld, units: slice, orders: Table) -> None:
        super().take_seat(world, units, orders)
        self._rooms = room_to_steer(len(orders))


class ArenaStandIn(StandIn[ArenaWorld]):
    """A stand-in with a gun. Like a person's aim assist, it waits to be on target."""

    def decide(self, seen: Observation) -> None:
        world, (width, height) = self.world, self.world.level.size
        state = self._habits, (width / 2, height / 2, width / 2), self._luck, world.tick + 1
        _shoot(seen.units, self.units.start, self.orders, self._rooms, *state)


class MeleeStandIn(StandIn[MeleeWorld]):
    """A stand-in in the bot's place. Each trial brings its own luck."""

    def decide(self, seen: Observation) -> None:
        trials, units = self.world.trials[self.units], seen.units[self.units]
        _swing(trials, units, self.orders, self._rooms, self._habits)


@kernel
def _shoot(
    units: Table,
    first: int,
    orders: Table,
    rooms: Floats,
    habits: PlayerModel,
    home: Home,
    luck: int,
    tick: int,
) -> None:
    for number, order in enumerate(orders):
        index = first + number
        me = units[index]
        foes = units[me.foes.start : me.foes.stop]
        limits, own_luck = (me.body.turn, me.weapon.range, me.weapon.speed), luck + 2 * index
        steer(me, foes, order, habits, home, limits, own_luck, tick, rooms[number])
        if me.target == NOBODY:
            order.fire = -1.0


@kernel
def _swing(trials: Table, units: Table, orders: Table, rooms: Floats, habits: PlayerModel) -> None:
    limits = RULES.bot_turn, BAT_ASSIST_REACH, 0.0
    for field, trial in enumerate(trials):
        if trial.live:
            me, foes, order = units[field, BOT], units[field, :NPCS], orders[field, BOT]
            home = 0.0, 0.0, trial.pen
            steer(me, foes, order, habits, home, limits, trial.seed, trial.tick, rooms[field])
