"""Finding a loop in a person's keys. Moves are numbered as the `KEYS` are, one for each moment."""

from collections.abc import Sequence

import numpy as np

from evolution.kernels import Ints

NO_MOVE = -1
_LONGEST = 100  # moments
_LEAST_REBOUND = 0.35
_TURNS_TO_SHOW = 2.5
_LEAST_OVERLAP = 10  # moments. A wave with fewer past one turn cannot show that a loop was dropped
_KEPT_TO = 0.5  # the share of those that must match
_AS_GOOD = 0.9  # a loop also repeats at twice its length, and may by chance do so a little better


def periods_of(waves: Sequence[Ints]) -> list[int]:
    """For each wave's moves, oldest first. One too short to show a loop may still keep to it."""
    periods = [0]
    for moves in waves:
        known = periods[-1]
        matches = moves[known:] == moves[: len(moves[known:])]
        short = len(moves) < _TURNS_TO_SHOW * known
        kept = short and (len(matches) < _LEAST_OVERLAP or matches.mean() > _KEPT_TO)
        periods.append(period_of(moves) or (known if kept else 0))
    return periods[1:]


def period_of(moves: Ints) -> int:
    """The moments after which the moves come round again, or 0 if they do not.

    A key that is held down matches itself after any time. So what counts is the rebound: how much
    better the moves match after that time than they did at some shorter one.
    """
    lags = range(1, min(_LONGEST, len(moves) // 2) + 1)
    matches = np.array([1.0, *(np.mean(moves[lag:] == moves[:-lag]) for lag in lags)])
    rebounds = matches - np.minimum.accumulate(matches)
    if rebounds.max() < _LEAST_REBOUND:
        return 0
    first = int(np.argmax(rebounds >= _AS_GOOD * rebounds.max()))
    return first + int(rebounds[first : first + first // 2].argmax())


def loop_of(waves: Sequence[Ints], period: int) -> Ints:
    """One turn of the loop, or nothing. It is taken where three turns agree best, less slips."""
    if not period:
        return np.zeros(0, np.int64)
    moves = next(moves for moves in reversed(waves) if len(moves) >= period)
    if len(moves) < 3 * period:
        return moves[-period:]
    turns = np.lib.stride_tricks.sliding_window_view(moves, 3 * period).reshape(-1, 3, period)
    first, second, third = turns[(turns[:, 1:] == turns[:, :-1]).sum(axis=(1, 2)).argmax()]
    return np.asarray(np.where(first == third, first, second))


def echoes(moves: Ints, period: int) -> Ints:
    """For each moment, the move that was made a `period` before it, or NO_MOVE."""
    earlier = np.full(len(moves), NO_MOVE)
    if 0 < period < len(moves):
        earlier[period:] = moves[:-period]
    return earlier
