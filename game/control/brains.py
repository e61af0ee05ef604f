"""The controller that lets evolved networks command the soldiers of an arena."""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from evolution import Activation, Brains, Genome
from evolution.brains import think_all
from evolution.kernels import Flags, Floats, Ints, Step, Table, fused_from, kernel
from evolution.networks import Networks
from game.control.controller import Controller
from game.worlds.arena.kits import RIFLE
from game.worlds.arena.tables import ArenaTables
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import ACTIONS, as_matrix, as_seen_by
from game.worlds.world import NOBODY, Observation

# To whirl is to turn instantly to a foe, as OpenNERO's brains with these four actions do.
_WHIRL_REACH = 300.0
_WHIRLING = {"thrust", "turn", "fire", "ignore_friends"}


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


class ArenaBrains(Controller[ArenaWorld]):
    """Commands each of its units with a network, built from that unit's entry in `genomes`.

    `reserves` are genomes that may be installed later, so their senses are requested too. The
    channels in `blind` read 0 for every network.

    A brain with no `fire` action fires whenever it is on target. An OpenNERO brain with all four
    actions turns instantly to the nearest foe in sight whenever it fires.
    """

    def __init__(
        self,
        genomes: Sequence[Genome],
        reserves: Sequence[Genome] = (),
        blind: Collection[str] = (),
    ) -> None:
        self._blind = set(blind)
        self.senses = {name for each in (*genomes, *reserves) for name in each.senses} - self._blind
        self.genomes = list(genomes)
        self._triggerless, self._whirling = np.zeros((2, len(genomes)), bool)
        self._any_whirling = False
        self._decide = fused_from(_deciding)
        for unit, genome in enumerate(genomes):
            self._note_controls(unit, genome)

    def take_seat(self, world: ArenaWorld, units: slice, orders: Table) -> None:
        super().take_seat(world, units, orders)
        channels = tuple("" if name in self._blind else name for name in world.perception.channels)
        if not hasattr(self, "_brains") or self._brains.senses != channels:
            self._brains: Brains = Brains(self.genomes, channels, ACTIONS, quiet=True)

    def decide(self, seen: Observation) -> None:
        tables, networks = self.world.tables, self._brains.networks
        whirling = self._whirling if self._any_whirling else None
        self._decide(
            tables, seen.senses, self.units, self.orders, networks, self._triggerless, whirling
        )

    def reset(self, unit: int) -> None:
        self._brains.reset(unit)

    def install(self, unit: int, genome: Genome) -> None:
        """Give one unit another network."""
        self._brains.install(unit, genome)
        self.genomes[unit] = genome
        self._note_controls(unit, genome)

    def activity(self, unit: int) -> BrainActivity:
        """Return a snapshot of one unit's network."""
        brains = self._brains
        values, mode = brains.activity(unit), brains.mode(unit)
        return BrainActivity(self.genomes[unit], brains.senses, values, mode)

    def _note_controls(self, unit: int, genome: Genome) -> None:
        triggerless = "fire" not in genome.actions
        whirling = genome.activation == Activation.OPENNERO and {*genome.actions} == _WHIRLING
        self._triggerless[unit], self._whirling[unit] = triggerless, whirling
        self._any_whirling |= whirling


def _deciding(
    tables: ArenaTables,
    senses: Floats,
    units: slice,
    orders: Table,
    networks: Networks,
    triggerless: Flags,
    whirling: Flags | None,
) -> Iterator[Step]:
    """Yield the steps by which `networks` turn the senses of `units` into their `orders`."""
    yield partial(think_all, senses[units], as_matrix(orders), *networks)
    yield partial(_fire_on_target, tables.units[units], triggerless, orders)
    if whirling is not None:
        steps, foes = tables.plan.sightlines.spotting(tables.units, _WHIRL_REACH)
        yield from steps
        yield partial(_whirl_to_foes, tables.units, units.start, foes, whirling, orders)


@kernel
def _fire_on_target(units: Table, triggerless: Flags, orders: Table) -> None:
    for index, unit in enumerate(units):
        if triggerless[index]:
            orders[index].fire = 1.0 if unit.target != NOBODY else -1.0


@kernel
def _whirl_to_foes(units: Table, first: int, foes: Ints, whirling: Flags, orders: Table) -> None:
    """Order each `whirling` unit that is firing to turn instantly to its entry in `foes`.

    `whirling` and `orders` cover the units from index `first` on, and `foes` covers all units.
    """
    for number, order in enumerate(orders):
        order.whirl, foe = 0.0, foes[first + number]
        if whirling[number] and order.fire > 0.0 and foe != NOBODY:
            ahead, right = as_seen_by(units[first + number], units[foe].x, units[foe].y)
            order.turn, order.whirl = 0.0, math.atan2(right, ahead)
