"""Evolved networks as the NPCs of Fight or Flight."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evolution import Brains, Genome
from evolution.brains import decide, forward_four
from evolution.kernels import Floats, Ints, Table, kernel, quads
from evolution.networks import Networks
from game.control.brains import BrainActivity
from game.control.controller import Controller
from game.worlds.geometry import as_matrix
from game.worlds.melee.senses import CHANNELS
from game.worlds.melee.state import BOT, NPCS
from game.worlds.melee.world import MeleeWorld
from game.worlds.world import Observation

MELEE_ACTIONS = ("thrust", "turn")


class MeleeBrains(Controller[MeleeWorld]):
    """Controls the NPCs of every field. All four NPCs in a trial run `genomes[trial.team]`."""

    def __init__(self, genomes: Sequence[Genome], fields: int) -> None:
        self._brains = Brains(genomes, CHANNELS, MELEE_ACTIONS, quiet=True)
        self.genomes = self._brains.genomes
        self.modes: Ints = np.zeros((fields, NPCS), np.int64)
        """The output mode in which each NPC last acted, as (fields, NPCS)."""
        self.usage: Ints = np.zeros((len(genomes), 0), np.int64)
        """The ticks for which each mode has acted, summed over the NPCs, as (teams, modes)."""
        self._memory: Floats = np.zeros((fields, 0, NPCS))
        self._reads = np.array([self._brains.reads(team) for team in range(len(genomes))])
        self._grow_arrays()

    def take_seat(self, world: MeleeWorld, units: slice, orders: Table) -> None:
        super().take_seat(world, units, orders)
        self._actions, world.senses_used = as_matrix(orders), self._reads

    def decide(self, seen: Observation) -> None:
        state = self._memory, self._actions, self.modes, self.usage
        _think(self.world.trials, seen.units, seen.senses, *state, *self._networks)

    def install(self, team: int, genome: Genome) -> None:
        """Replace one team's genome."""
        self._brains.install(team, genome)
        self._reads[team] = self._brains.reads(team)
        if self._brains.networks is not self._networks:
            self._grow_arrays()

    def activity(self, field: int, npc: int) -> BrainActivity:
        """Return the present neuron values and output mode of one NPC's network."""
        team = self.world.trial(field).team
        values = self._brains.activity(team, self._memory[field, :, npc])
        return BrainActivity(self.genomes[team], CHANNELS, values, int(self.modes[field, npc]))

    def _grow_arrays(self) -> None:
        """Widen the arrays to fit networks that have grown. Existing values keep their indices."""
        self._networks = networks = self._brains.networks
        self._memory = _widened(self._memory, networks.values.shape[1])
        self.usage = _widened(self.usage, networks.outputs.shape[1])


def _widened(array: Table, width: int) -> Table:
    """Return `array`, padded with zeros along its second axis to at least `width`."""
    extra = max(0, width - array.shape[1])
    return np.pad(array, [(0, 0), (0, extra)] + [(0, 0)] * (array.ndim - 2))


@kernel
def _think(
    trials: Table,
    units: Table,
    senses: Floats,
    memory: Floats,
    actions: Floats,
    modes: Ints,
    usage: Ints,
    *arrays: Any,
) -> None:
    """Run every NPC's network. `arrays` are the fields of `Networks`."""
    networks = Networks(*arrays)
    for field, trial in enumerate(trials):
        if not trial.live:
            continue
        values = memory[field]
        if units[field, BOT].born_at == trial.tick:  # the bot has just spawned or respawned
            values[:] = 0.0
        for channel in range(senses.shape[1]):
            quads.store(values, channel, quads.load(senses[field], channel))
        forward_four(networks, trial.team, values)
        for npc in range(NPCS):
            if units[field, npc].health > 0:
                modes[field, npc] = decide(
                    networks, trial.team, values[:, npc], actions[field, npc]
                )
                usage[trial.team, modes[field, npc]] += 1
