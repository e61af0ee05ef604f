"""Bouts: whole battles that are fought off screen, to judge a side or to prove a line-up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats
from game.control.brains import Soldier, fill_slots
from game.modes.match import Match
from game.modes.spec import MAX_SIDE_SIZE, MatchSpec, Side
from game.worlds.levels import BattleMap, ScrimmageLevel
from game.worlds.measures import Life, side_measures

# Unless a map sets the size of a side, a bout has no more than this. More would only cost time.
_LARGEST_USUAL_SIDE = 20


class SideOutcome(NamedTuple):
    """How the first side of a bout did."""

    measures: Floats  # its soldiers' mean for each reward, with shape (rewards,)
    life: Life  # one soldier's life, with the whole side's `won` and `lead`


def side_size(level: BattleMap) -> int:
    """Return the number of soldiers on each side of a bout on this map."""
    return level.usual_side if level.group else min(level.usual_side, _LARGEST_USUAL_SIDE)


def side_of(name: str, soldiers: Sequence[Soldier], size: int) -> Side:
    """Return a side of `size`, in which `soldiers` are repeated if there are too few."""
    return Side(name, tuple(fill_slots(min(size, MAX_SIDE_SIZE), soldiers)))


def foes_in(level: ScrimmageLevel, name: str, soldiers: Sequence[Soldier]) -> Side:
    """Return an opposing team as the second side of a scrimmage's whole battle."""
    whole = level.whole_battle()
    return side_of(
        name, soldiers, side_size(whole) if whole and level.draws_opponents else level.side
    )


def fight(spec: MatchSpec) -> SideOutcome:
    """Play a battle to its end, and return how its first side did."""
    match = Match(spec)
    won, world = match.finish().winner == 0, match.world
    lives = [world.life(unit)._replace(won=won, lead=match.lead) for unit in range(world.split)]
    return SideOutcome(np.mean(list(map(side_measures, lives)), axis=0), lives[0])
