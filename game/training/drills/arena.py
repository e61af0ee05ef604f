"""What the drills in an arena, the world of walls and guns, have in common."""

from abc import abstractmethod
from collections.abc import Sequence

from game.control.brains import ArenaBrains
from game.modes.plans import Plan
from game.training.drills.drill import Drill
from game.worlds.arena.kits import RIFLE
from game.worlds.arena.sense_groups import SENSE_GROUPS
from game.worlds.arena.senses import senses_offered
from game.worlds.arena.world import ArenaWorld
from game.worlds.levels import ArenaLevel


class ArenaDrill(Drill):
    """A drill whose world on screen is an `arena`, with the squad as its first side."""

    level: ArenaLevel
    arena: ArenaWorld
    brains: ArenaBrains
    player_kit = RIFLE
    """The player's kit while they play the enemy. A change takes effect at the next `edit`."""

    @property
    def seat(self) -> int:
        """The index of the unit that the player takes over."""
        return self.arena.split

    @property
    def plan(self) -> Plan | None:
        """The squad's plan for this map, which a scrimmage follows. A change needs an `edit`."""
        return self.squad.plans.get(self.level.name)

    def sensing(self) -> dict[str, bool]:
        """Return whether the squad has each of the `SENSE_GROUPS` that this level offers."""
        offered = senses_offered(self.features, self.squad.settings.mirrored)
        known = {sense for genome in self.squad.genomes for sense in genome.senses}
        known.update(self._senses_to_learn())
        return {
            name: name not in self.level.without and any(map(group.holds, known))
            for name, group in SENSE_GROUPS.items()
            if any(map(group.holds, offered))
        }

    @abstractmethod
    def slots_on_show(self) -> Sequence[int]:
        """Return the slot whose brain commands each unit of the arena's first side."""

    @abstractmethod
    def unit_of(self, slot: int) -> int | None:
        """Return a unit that the brain in `slot` commands, or None if it is not on screen."""

    @abstractmethod
    def _senses_to_learn(self) -> list[str]:
        """Return the senses that the squad is given here while it evolves."""
