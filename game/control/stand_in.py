"""A stand-in for a person as a controller. `habits.py` has the model that it plays by."""

from evolution.kernels import Floats, Table, kernel
from game.control.controller import Controller, SomeWorld
from game.control.habits import Home, room_to_steer, steer
from game.control.person import BAT_ASSIST_REACH
from game.worlds.arena.units import foes_of
from game.worlds.arena.world import ArenaWorld
from game.worlds.melee.state import BOT, NPCS, RULES
from game.worlds.melee.world import MeleeWorld
from game.worlds.world import NOBODY, Observation


class StandIn(Controller[SomeWorld]):
    """Plays by `habits` that were fitted to a person. `luck` seeds its dice in an arena."""

    def __init__(self, habits: Floats, luck: int = 0) -> None:
        self._habits, self._luck = habits, luck

    def take_seat(self, world: SomeWorld, units: slice, orders: Table) -> None:
        super().take_seat(world, units, orders)
        self._rooms = room_to_steer(len(orders))


class ArenaStandIn(StandIn[ArenaWorld]):
    """A stand-in with a gun. Like a person's aim assist, it waits to be on target."""

    def decide(self, seen: Observation) -> None:
        world, (width, height) = self.world, self.world.level.size
        state = self._habits, (width / 2, height / 2, width / 2), self._luck, world.tick + 1
        _shoot(seen.units, self.units.start, world.split, self.orders, self._rooms, *state)


class MeleeStandIn(StandIn[MeleeWorld]):
    """A stand-in in the bot's place. Each trial brings its own luck."""

    def decide(self, seen: Observation) -> None:
        trials, units = self.world.trials[self.units], seen.units[self.units]
        _swing(trials, units, self.orders, self._rooms, self._habits)


@kernel
def _shoot(
    units: Table,
    first: int,
    split: int,
    orders: Table,
    rooms: Floats,
    habits: Floats,
    home: Home,
    luck: int,
    tick: int,
) -> None:
    for number, order in enumerate(orders):
        index = first + number
        me, (start, stop) = units[index], foes_of(index, split, len(units))
        limits, own_luck = (me.body.turn, me.weapon.range), luck + 2 * index
        steer(me, units[start:stop], order, habits, home, limits, own_luck, tick, rooms[number])
        if me.target == NOBODY:
            order.fire = -1.0


@kernel
def _swing(trials: Table, units: Table, orders: Table, rooms: Floats, habits: Floats) -> None:
    limits = RULES.bot_turn, BAT_ASSIST_REACH
    for field, trial in enumerate(trials):
        if trial.live:
            me, foes, order = units[field, BOT], units[field, :NPCS], orders[field, BOT]
            home = 0.0, 0.0, trial.pen
            steer(me, foes, order, habits, home, limits, trial.seed, trial.tick, rooms[field])
