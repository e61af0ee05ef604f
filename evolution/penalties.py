"""Keeps the size of a penalty from deciding a result.

A crash is often scored 1e6, 1e18 or infinity. Beside such a score, any formula that scales by a
range or a spread sees all the real scores as equal.
"""

import numpy as np

from evolution.kernels import Flags, Floats, kernel

# A score is outsized if it is at least `_LARGE`, and `_JUMP` times the size of the next smaller.
_LARGE, _JUMP = 1e4, 1e3
HUGE = 1e100
"""A score of this size is always outsized. Smaller ones can be squared and summed safely."""


def outsized(scores: Floats) -> Flags:
    """Return which of `scores`, with shape (scores,), are far larger in size than the rest."""
    sizes = np.abs(scores)
    ordered = np.sort(sizes)
    jumps = (ordered[1:] >= _LARGE) & (ordered[1:] / _JUMP >= ordered[:-1])
    return np.asarray(sizes >= ordered[1:][jumps].min(initial=HUGE))


def tamed(scores: Floats) -> Floats:
    """Return `scores` in the same order, but with the `outsized` ones brought near to the rest.

    Outsized scores are placed by their rank alone, from one to two times the range of the ordinary
    scores beyond that range. Ordinary scores and NaNs stay as they are. `scores` has shape
    (scores,), or (scores, columns) to tame each column separately.
    """
    if not _any_large(scores.ravel()):
        return scores
    if scores.ndim == 2:
        return np.column_stack([tamed(column) for column in scores.T])
    far = outsized(scores)
    ordinary = scores[~far & ~np.isnan(scores)]
    low, high = (ordinary.min(), ordinary.max()) if len(ordinary) else (0.0, 0.0)
    reach = max(high - low, 1e-6 * abs(high)) or 1.0  # large enough to survive rounding
    result = scores.copy()
    for edge, sign in ((high, 1), (low, -1)):
        beyond = far & (sign * scores > 0)
        levels, ranks = np.unique(sign * scores[beyond], return_inverse=True)
        result[beyond] = edge + sign * reach * (1 + ranks / max(len(levels), 1))
    return result


@kernel
def _any_large(scores: Floats) -> bool:
    large = False
    for score in scores:
        large |= abs(score) >= _LARGE
    return large


def check_scores(scores: Floats, worst: float) -> None:
    """Raise `ValueError` unless every score is finite or is the infinity `worst`."""
    if (wrong := scores[~np.isfinite(scores) & (scores != worst)]).size:
        raise ValueError(f"a score must be finite, or {worst} for a failure, not {wrong[0]}")
