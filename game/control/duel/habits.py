"""Habits: opponents that repeat the same few moves, which is what a person tries first."""

from typing import NamedTuple, Self

import numpy as np

from evolution.kernels import Ints, Row, Table, kernel
from game.worlds.duel.moves import COMMANDS, FIRST_IN_AIR, NOTHING, Action
from game.worlds.duel.state import WIDTH, DuelState, airborne, allowed, distance_behind, ready

LONGEST_LOOP = 4
_CORNER = 100  # a fighter within this many pixels of the edge behind it is in the corner
# The values from which a random habit's `beat` and `range` are drawn.
_BEATS = (0, 0, 0, 4, 7, 10, 15, 22, 30, 45)
_RANGES = (0, 0, 0, 0, 110, 160, 220, WIDTH)
# A move in the air is of use only after a jump, so it is drawn less often.
_ODDS = np.array([1.0 if action < FIRST_IN_AIR else 0.3 for action in COMMANDS])


class DuelHabit(NamedTuple):
    """A loop of moves that a fighter repeats. A move that is not allowed at its turn is skipped."""

    moves: tuple[int, ...] = ()
    # Frames between presses, whatever is going on. With 0, the fighter presses whenever it can act.
    beat: int = 0
    # The fighter first walks to within this many pixels of its foe. With `WIDTH` it backs into a
    # corner instead, and with 0 it does neither.
    range: int = 0

    @classmethod
    def drawn(cls, rng: np.random.Generator) -> Self:
        """Return a random habit for training. It is never `short`: those are kept for testing."""
        few = rng.choice(COMMANDS, rng.integers(2, LONGEST_LOOP + 1), p=_ODDS / _ODDS.sum())
        moves = tuple(rng.choice(few, rng.integers(3, LONGEST_LOOP + 1)).tolist())
        habit = cls(moves, int(rng.choice(_BEATS)), int(rng.choice(_RANGES)))
        return cls.drawn(rng) if habit.short else habit

    def varied(self, rng: np.random.Generator) -> Self:
        """Return a copy for training with one move redrawn, or with its beat and range redrawn."""
        other, moves = self.drawn(rng), list(self.moves)
        moves[rng.integers(len(moves))] = other.moves[0]
        new_beat, new_move = other._replace(moves=self.moves), self._replace(moves=tuple(moves))
        habit = new_beat if rng.random() < 0.4 else new_move
        return self.varied(rng) if habit.short else habit

    @property
    def short(self) -> bool:
        """Whether the loop amounts to one move repeated, or to two moves in turn."""
        return self.moves == self.moves[2:] + self.moves[:2]


class HabitState(NamedTuple):
    """A `DuelHabit`'s settings and progress as the kernel reads them. Its moves are kept apart."""

    length: int  # moves in the loop
    beat: int
    range: int
    made: int = 0  # moves of the loop that have been pressed or skipped so far


@kernel(inline=False)
def press(now: DuelState, side: int, habit: Row, loop: Ints, moves: Table, frame: int) -> int:
    """Return the habit's command for this frame, or NOTHING. `loop` holds the habit's moves."""
    me, foe = now.fighters[side], now.fighters[1 - side]
    if frame % habit.beat if habit.beat else not ready(me, moves):
        return NOTHING
    behind = distance_behind(me)
    if habit.range == WIDTH and behind > _CORNER and not airborne(me):
        return Action.BACK_STEP.value
    if 0 < habit.range < abs(foe.x - me.x) and not airborne(me):
        return Action.WALK.value
    for _ in range(habit.length):
        action = loop[habit.made % habit.length]
        habit.made += 1
        if allowed(me, action, moves):
            return int(action)
    return NOTHING
