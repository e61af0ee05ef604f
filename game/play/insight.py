"""A look inside a battle's brains at any tick, found by fighting the battle again up to there."""

import time
from collections.abc import Sequence

from game.control.brains import ArenaBrains, BrainActivity
from game.modes.commands import Command, Commander
from game.modes.match import Match
from game.modes.spec import MatchSpec


class BattleInsight:
    """A second run of the battle `spec`, which obeys the `commands` that the first was given."""

    def __init__(self, spec: MatchSpec, commands: Sequence[Command]) -> None:
        for side in (0, 1):
            spec = spec.with_side(side, commander=Commander.PLAYER)
        self._spec, self._commands = spec, commands
        self.match = Match(spec)

    def go_to(self, tick: int, seconds: float) -> bool:
        """Work towards `tick` for about this many real seconds, and return whether it is reached.

        Brains think only once the battle has begun, so tick 0 is shown as tick 1.
        """
        tick, deadline = max(tick, 1), time.perf_counter() + seconds
        if self.match.world.tick > tick:
            self.match = Match(self._spec)
        while (now := self.match.world.tick) < tick:
            self.match.tick([each for each in self._commands if each.tick == now])
            if time.perf_counter() > deadline:
                break
        return self.match.world.tick == tick

    def activity(self, unit: int) -> BrainActivity:
        """Return the state of a unit's network."""
        brains = (each for each in self.match.controllers if isinstance(each, ArenaBrains))
        own = next(each for each in brains if each.units.start <= unit < each.units.stop)
        return own.activity(unit - own.units.start)
