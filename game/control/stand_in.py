"""A stand-in: a controller that imitates one person, by a model fitted to their play.

A player can see a few directions: towards the nearest foe, round it, to the middle of the arena and
so on. In the model each direction pulls with a strength that depends on the distance to the nearest
foe. The better a move lines up with the sum of the pulls, the likelier it is. The stand-in acts
with the person's reaction time.

Its only memory is a repeating loop of moves, whose present move is also made likelier. The model is
never told the previous move, which would predict the next one well but teach nothing.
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

# The directions are: towards the nearest foe, round it, towards the centre of the foes, round that,
# towards the second nearest foe, towards the middle of the arena, east, and south.
DIRECTIONS = 8
# A model has a trait for each direction, and then these four: the liking for standing still, for
# diagonal moves and for attacking, and the reaction time in ticks.
STILL, DIAGONAL, ATTACK, LAG = range(DIRECTIONS, DIRECTIONS + 4)
LONGEST_LAG = 10  # ticks from seeing to acting
BANDS, TRAITS = STAND_IN_SHAPE  # each band of distance is 1.6 times as far as the one before
SAMPLED_EVERY = 2  # ticks between two samples of a person's play, and between two moves of a loop
VIEW = 2 * DIRECTIONS + 1
"""The length of a view, which is the array of what a player sees.

A view holds each direction's x and y, and then the nearest foe's distance band, with a fraction.
"""

Home = tuple[float, float, float]
"""The x and y of the arena's middle, and the distance to its edge (0 if it has no edge)."""

_FIRST_BAND, _BAND_RATIO = 22.0, 1.6
_HOLD_TICKS = 6  # ticks for which a random draw is reused, as a person holds a key down


class PlayerModel(NamedTuple):
    """The parameters that are fitted to one person's play."""

    traits: Floats  # (BANDS, TRAITS)
    grip: Floats  # (BANDS,): the extra liking for the loop's present move
    loop: Ints  # indices into `MOVES`, one for every `SAMPLED_EVERY` ticks; it may be empty

    @classmethod
    def of(cls, numbers: Sequence[float]) -> Self:
        """Return the model that the flat list of numbers in a level's `stand_in` describes."""
        traits, grip, loop = np.split(
            np.array(numbers, float), [BANDS * TRAITS, BANDS * (TRAITS + 1)]
        )
        return cls(traits.reshape(STAND_IN_SHAPE), grip, loop.astype(np.int64))

    def numbers(self) -> tuple[float, ...]:
        """Return the model as a flat list of numbers, for a level's `stand_in`."""
        return tuple(np.concatenate([self.traits.ravel(), self.grip, self.loop]).round(4).tolist())


@kernel
def observe(me: Row, foes: Table, home: Home, view: Floats) -> None:
    """Write what the unit `me` sees to `view`, in the layout that `VIEW` describes."""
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
        view[0], view[1] = _normalised(foes[nearest].x - me.x, foes[nearest].y - me.y)
        view[4], view[5] = _normalised(middle_x, middle_y)
        view[8], view[9] = _normalised(other.x - me.x, other.y - me.y)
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
    model: PlayerModel,
    home: Home,
    limits: tuple[float, float, float],
    seed: int,
    tick: int,
    scratch: Floats,
) -> None:
    """Write one stand-in's `order` for this tick.

    `limits` are its top turn, its aim assist's reach, and its bolts' speed. `scratch` is its own
    row of `_new_scratch_rows`, and must be kept from one tick to the next.
    """
    view, chances = scratch[:VIEW], scratch[VIEW : VIEW + len(MOVES)]
    decided = scratch[VIEW + len(MOVES) :]
    observe(me, foes, home, view)
    traits, loop = model.traits, model.loop
    looped = loop[(seed + tick // SAMPLED_EVERY) % len(loop)] if len(loop) else -1
    pull_x = pull_y = 0.0
    for direction in range(DIRECTIONS):
        strength = _in_band(traits[:, direction], view)
        pull_x += strength * view[2 * direction]
        pull_y += strength * view[2 * direction + 1]
    for move in range(len(MOVES)):
        liking = _in_band(traits[:, DIAGONAL], view) if move % 2 == 0 else 0.0
        liking = _in_band(traits[:, STILL], view) if move == 0 else liking
        liking += _in_band(model.grip, view) if move == looped else 0.0
        chances[move] = math.exp(
            min(liking + MOVES[move, 0] * pull_x + MOVES[move, 1] * pull_y, 99)
        )
    move, left = 0, _uniform(seed, tick // _HOLD_TICKS) * chances.sum() - chances[0]
    while left > 0.0 and move < len(MOVES) - 1:
        move += 1
        left -= chances[move]
    readiness = _in_band(traits[:, ATTACK], view)
    attack = _uniform(seed + 1, tick // _HOLD_TICKS) * (1 + math.exp(-readiness)) < 1.0

    decided[tick % len(decided)] = 2 * move + attack
    lag = min(max(int(traits[0, LAG]), 0), LONGEST_LAG)
    move, attacking = divmod(int(decided[(tick - lag) % len(decided)]) * (tick >= lag), 2)
    attack = attacking == 1
    move_x, move_y = MOVES[move, 0], MOVES[move, 1]
    x, y = me.x + move_x, me.y + move_y
    target = _easiest_target(me, foes, limits[1])
    if attack and target != NOBODY:
        foe = foes[target]
        if length(foe.x - me.x, foe.y - me.y) < limits[1]:
            x, y = intercept(me, foe, limits[2])
    walk_facing(me, order, (move_x, move_y), (x, y), limits[0], attack)


def _new_scratch_rows(stand_ins: int) -> Floats:
    """Return a row for each stand-in's view, chances of each move, and delayed decisions."""
    return np.zeros((stand_ins, VIEW + len(MOVES) + LONGEST_LAG + 1))


@kernel
def _easiest_target(me: Row, foes: Table, reach: float) -> int:
    """Return the index of the foe that a person's aim assist would pick, or NOBODY."""
    easiest, least = NOBODY, math.inf
    for index, foe in enumerate(foes):
        ahead, right = as_seen_by(me, foe.x, foe.y)
        away = length(ahead, right) / reach
        effort = away + RADIAN_COST * abs(angle_of(ahead, right))
        if foe.health > 0 and away < 1.0 and effort < least:
            easiest, least = index, effort
    return easiest


@kernel
def _in_band(values: Floats, view: Floats) -> float:
    """Return a trait at the nearest foe's distance, interpolating its `values` for each band."""
    band = min(int(view[VIEW - 1]), BANDS - 2)
    share = view[VIEW - 1] - band
    return float((1 - share) * values[band] + share * values[band + 1])


@kernel
def _normalised(x: float, y: float) -> tuple[float, float]:
    size = max(length(x, y), 1e-9)
    return x / size, y / size


@kernel
def _uniform(seed: int, counter: int) -> float:
    """Return a pseudo-random number from 0 to 1 that depends only on `seed` and `counter`."""
    return (math.sin(seed % 65_521 * 12.9898 + counter * 78.233) * 43_758.5453) % 1.0


class StandIn(Controller[SomeWorld]):
    """Plays by a `model` that was fitted to a person. `seed` is used only in an arena."""

    def __init__(self, model: PlayerModel, seed: int = 0) -> None:
        self._model, self._seed = model, seed

    def take_seat(self, world: SomeWorld, units: slice, orders: Table) -> None:
        super().take_seat(world, units, orders)
        self._scratch_rows = _new_scratch_rows(len(orders))


class ArenaStandIn(StandIn[ArenaWorld]):
    """Drives one soldier in an arena the way that the player does, from a model of their play.

    Like a person with aim assist, it attacks only when it is on target.
    """

    def decide(self, seen: Observation) -> None:
        world, (width, height) = self.world, self.world.level.size
        state = self._model, (width / 2, height / 2, width / 2), self._seed, world.tick + 1
        _shoot(seen.units, self.units.start, self.orders, self._scratch_rows, *state)


class MeleeStandIn(StandIn[MeleeWorld]):
    """A stand-in that plays as the bot in Fight or Flight. Each trial supplies its own seed."""

    def decide(self, seen: Observation) -> None:
        trials, units = self.world.trials[self.units], seen.units[self.units]
        _swing(trials, units, self.orders, self._scratch_rows, self._model)


@kernel
def _shoot(
    units: Table,
    first: int,
    orders: Table,
    scratch_rows: Floats,
    model: PlayerModel,
    home: Home,
    seed: int,
    tick: int,
) -> None:
    for number, order in enumerate(orders):
        index = first + number
        me = units[index]
        foes = units[me.foes.start : me.foes.stop]
        limits, own_seed = (me.body.turn, me.weapon.range, me.weapon.speed), seed + 2 * index
        steer(me, foes, order, model, home, limits, own_seed, tick, scratch_rows[number])
        if me.target == NOBODY:
            order.fire = -1.0


@kernel
def _swing(
    trials: Table, units: Table, orders: Table, scratch_rows: Floats, model: PlayerModel
) -> None:
    limits = RULES.bot_turn, BAT_ASSIST_REACH, 0.0
    for field, trial in enumerate(trials):
        if trial.live:
            me, foes, order = units[field, BOT], units[field, :NPCS], orders[field, BOT]
            home = 0.0, 0.0, trial.pen
            steer(me, foes, order, model, home, limits, trial.seed, trial.tick, scratch_rows[field])
