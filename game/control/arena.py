"""Joins controllers to an arena so that a whole tick, or many, take one call of machine code."""

from abc import abstractmethod
from collections.abc import Iterable
from functools import partial

from evolution.kernels import Step
from game.control.controller import Controller, Seating, Simulation
from game.worlds.arena.world import ArenaWorld, Decider
from game.worlds.world import Observation


class CompiledController(Controller[ArenaWorld]):
    """A controller whose work is a list of kernel calls, which can be fused with the arena's."""

    revision = 0
    """A subclass adds 1 to this whenever `deciding` would list other steps or other arrays."""

    @abstractmethod
    def deciding(self, seen: Observation) -> Iterable[Step]:
        """Return the steps that write the `orders` in every tick."""

    def decide(self, seen: Observation) -> None:
        for step in self.deciding(seen):
            step()


class ArenaSimulation(Simulation[ArenaWorld]):
    """An arena and its controllers, whose steps are all fused."""

    def seat(self, seating: Seating[ArenaWorld]) -> None:
        super().seat(seating)
        self._compiled = [each for each in seating if isinstance(each, CompiledController)]
        self._revisions: list[int] | None = None

    def tick(self) -> None:
        self.play_until(self.world.tick + 1)

    def play_until(self, tick: int) -> None:
        """Play towards the world's tick number `tick`. Play may pause sooner, as after any fall."""
        if (revisions := [each.revision for each in self._compiled]) != self._revisions:
            self._revisions, self._deciders = revisions, list(map(_decider_of, self.controllers))
        self.world.play(self.orders, self._deciders, tick)


def _decider_of(controller: Controller[ArenaWorld]) -> Decider:
    if isinstance(controller, CompiledController):
        return controller.deciding
    return lambda seen: [partial(controller.decide, seen)]
