"""The controller that lets evolved networks command the soldiers of an arena."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from evolution import Activation, Brains, Genome
from evolution.brains import think_one
from evolution.kernels import Flags, Floats, Ints, Step, Table, kernel
from evolution.networks import Networks
from game.control.arena import CompiledController
from game.worlds.arena.kits import RIFLE
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import ACTIONS, as_matrix, turn_towards
from game.worlds.world import NOBODY, Observation

# An OpenNERO brain with these four actions has its aim assisted, against foes within this reach.
_ASSIST_REACH = 300.0
_ASSISTED_ACTIONS = {"thrust", "turn", "fire", "ignore_friends"}
_FIRE = ACTIONS.index("fire")

T = TypeVar("T")


class Soldier(NamedTuple):
    """A genome and its kit. In an army of several teams, `group` names the team it came from."""

    genome: Genome
    kit: str = RIFLE
    group: str = ""


def fill_slots(count: int, best_first: Sequence[T]) -> list[T]:
    """Return the first `count` items of `best_first`, starting again at the top if it runs out."""
    return list(itertools.islice(itertools.cycle(best_first), count))


class BrainActivity(NamedTuple):
    """A snapshot of one brain's activity, for display."""

    genome: Genome
    senses: tuple[str, ...]  # the channels that the world supplies
    values: dict[int, float]  # the latest value of each input and neuron, by node id
    mode: int  # the index of the set of outputs that acted last


class ArenaBrains(CompiledController):
    """Commands each of its units with a network, built from that unit's entry in `genomes`.

    `reserves` are genomes that may be installed later, so their senses are requested too.

    A brain with no `fire` action fires whenever it is on target. An OpenNERO brain with all four
    actions turns towards the nearest foe in sight whenever it fires, as fast as its body can.
    """

    def __init__(self, genomes: Sequence[Genome], reserves: Sequence[Genome] = ()) -> None:
        self.senses = {name for each in (*genomes, *reserves) for name in each.senses}
        self.genomes = list(genomes)
        self._triggerless, self._assisted = np.zeros((2, len(genomes)), bool)
        self._any_assisted = False
        for unit, genome in enumerate(genomes):
            self._note_controls(unit, genome)

    def take_seat(self, world: ArenaWorld, units: slice, orders: Table) -> None:
        super().take_seat(world, units, orders)
        channels = tuple(world.perception.channels)
        if not hasattr(self, "_brains") or self._brains.senses != channels:
            self._brains: Brains = Brains(self.genomes, channels, ACTIONS, quiet=True)

    def deciding(self, seen: Observation) -> Iterator[Step]:
        plan, units, orders = self.world.tables.plan, seen.units, self.orders
        ours, networks = (units[self.units], seen.senses[self.units]), self._brains.networks
        yield partial(_think, *ours, self._triggerless, as_matrix(orders), *networks)
        if self._any_assisted and "enemy" not in plan.level.without:
            steps, foes = plan.sightlines.spotting(units, _ASSIST_REACH)
            yield from steps
            yield partial(_assist_aim, units, self.units.start, foes, self._assisted, orders)

    def reset(self, unit: int) -> None:
        self._brains.reset(unit)

    def install(self, unit: int, genome: Genome) -> None:
        """Give one unit another network."""
        networks, any_assisted = self._brains.networks, self._any_assisted
        self._brains.install(unit, genome)
        self.genomes[unit] = genome
        self._note_controls(unit, genome)
        self.revision += networks is not self._brains.networks or any_assisted != self._any_assisted

    def activity(self, unit: int) -> BrainActivity:
        """Return a snapshot of one unit's network."""
        brains = self._brains
        values, mode = brains.activity(unit), brains.mode(unit)
        return BrainActivity(self.genomes[unit], brains.senses, values, mode)

    def _note_controls(self, unit: int, genome: Genome) -> None:
        triggerless = "fire" not in genome.actions
        assisted = (
            genome.activation == Activation.OPENNERO and {*genome.actions} == _ASSISTED_ACTIONS
        )
        self._triggerless[unit], self._assisted[unit] = triggerless, assisted
        self._any_assisted |= assisted


@kernel
def _think(units: Table, senses: Floats, triggerless: Flags, orders: Floats, *arrays: Any) -> None:
    """Run the network of each standing unit. `arrays` are the fields of a `Networks`."""
    networks = Networks(*arrays)
    for index, unit in enumerate(units):
        if unit.health > 0:
            think_one(networks, index, senses[index], orders[index])
            if triggerless[index]:
                orders[index, _FIRE] = 1.0 if unit.target != NOBODY else -1.0


@kernel
def _assist_aim(units: Table, first: int, foes: Ints, assisted: Flags, orders: Table) -> None:
    """Order each `assisted` unit that is firing to turn towards its entry in `foes`.

    `assisted` and `orders` cover the units from index `first` on, and `foes` covers all units.
    """
    for number, order in enumerate(orders):
        unit, foe = units[first + number], foes[first + number]
        if assisted[number] and order.fire > 0.0 and foe != NOBODY:
            order.turn = turn_towards(unit, units[foe].x, units[foe].y, unit.body.turn)
