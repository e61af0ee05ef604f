"""Finds a repeating loop in a person's key presses.

A wave of play is given as an array with one move, an index into `KEYS`, for each recorded moment.
Periods and lengths are counted in moments.
"""

from collections.abc import Sequence

import numpy as np

from evolution.kernels import Ints

NO_MOVE = -1
_LONGEST_PERIOD = 100
_LEAST_REBOUND = 0.35
_REPEATS_TO_DETECT = 2.5  # a wave with fewer repeats than this is too short to reveal a loop
_LEAST_OVERLAP = 10  # the moments past the first repeat that it takes to rule a loop out
_MATCHES_TO_KEEP = 0.5  # the share of those moments that must match for the loop to be kept
# The shortest period with this share of the best rebound wins. A loop also repeats at twice its
# length, and may by chance match a little better there.
_NEARLY_BEST = 0.9


def periods_of(waves: Sequence[Ints]) -> list[int]:
    """Return the period of the loop in each wave, or 0 where there is none. Waves go oldest first.

    A wave that is too short to reveal a loop keeps the previous wave's period, unless its moves
    contradict that period.
    """
    periods = [0]
    for moves in waves:
        known = periods[-1]
        matches = moves[known:] == moves[: len(moves[known:])]
        short = len(moves) < _REPEATS_TO_DETECT * known
        kept = short and (len(matches) < _LEAST_OVERLAP or matches.mean() > _MATCHES_TO_KEEP)
        periods.append(period_of(moves) or (known if kept else 0))
    return periods[1:]


def period_of(moves: Ints) -> int:
    """Return the number of moments after which the moves repeat, or 0 if they do not.

    A key that is held down matches itself at every lag. So each lag is scored by its rebound: how
    much better the moves match at that lag than at the worst shorter lag.
    """
    lags = range(1, min(_LONGEST_PERIOD, len(moves) // 2) + 1)
    matches = np.array([1.0, *(np.mean(moves[lag:] == moves[:-lag]) for lag in lags)])
    rebounds = matches - np.minimum.accumulate(matches)
    if rebounds.max() < _LEAST_REBOUND:
        return 0
    first = int(np.argmax(rebounds >= _NEARLY_BEST * rebounds.max()))
    return first + int(rebounds[first : first + first // 2].argmax())


def loop_of(waves: Sequence[Ints], period: int) -> Ints:
    """Return the moves of one repeat of the loop, or an empty array if `period` is 0.

    They come from the latest wave that is long enough. Where it has three repeats or more, the
    three in a row that agree best vote on each move, which removes slips.
    """
    if not period:
        return np.zeros(0, np.int64)
    moves = next(moves for moves in reversed(waves) if len(moves) >= period)
    if len(moves) < 3 * period:
        return moves[-period:]
    repeats = np.lib.stride_tricks.sliding_window_view(moves, 3 * period).reshape(-1, 3, period)
    first, second, third = repeats[(repeats[:, 1:] == repeats[:, :-1]).sum(axis=(1, 2)).argmax()]
    return np.asarray(np.where(first == third, first, second))


def echoes(moves: Ints, period: int) -> Ints:
    """Return, for each moment, the move that was made one `period` earlier, or `NO_MOVE`."""
    earlier = np.full(len(moves), NO_MOVE)
    if 0 < period < len(moves):
        earlier[period:] = moves[:-period]
    return earlier
