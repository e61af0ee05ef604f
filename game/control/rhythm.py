"""Finding a loop in a person's keys. Moves are numbered as the `KEYS` are, one for each moment."""

import numpy as np

from evolution.kernels import Ints

NO_MOVE = -1
_LONGEST = 100  # moments
_LEAST_REBOUND = 0.35
_AS_GOOD = 0.9  # a loop also repeats at twice its length, and may by chance do so a little better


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


def loop_of(moves: Ints) -> Ints:
    """One turn of the loop, or nothing. It is taken where three turns agree best, less slips."""
    if not (period := period_of(moves)):
        return np.zeros(0, np.int64)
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
