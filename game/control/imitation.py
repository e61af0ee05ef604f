"""Fitting a stand-in's habits to what a person saw and did."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats, Ints
from game.control import rhythm
from game.control.person import MOVES
from game.control.stand_in import (
    ATTACK,
    BANDS,
    DIAGONAL,
    DIRECTIONS,
    FILMED_EVERY,
    LAG,
    LONGEST_LAG,
    STILL,
    VIEW,
    PlayerModel,
)

Footage = Floats
"""(moments, VIEW + 2): what was seen, the number of the move, and whether they attacked."""

_ECHO = ATTACK  # in a fit to the moves, the trait that follows those of a stand-in's pulls
_FADING = 0.5  # each wave counts this much beside the one after it, so changed habits take hold
_SHRINKAGE = 0.1  # towards no habit at all
_SMOOTHING = 1.0  # between neighbouring bands, which fills in distances that never came up
_NEWTON_STEPS = 12


class ImitationAccuracy(NamedTuple):
    """The shares of unseen moves that were guessed right."""

    stand_in: float
    commonest: float  # by always guessing the move that those same moments have most


def fit(waves: Sequence[Footage]) -> PlayerModel:
    """The likeliest habits, given the footage of some waves, oldest first."""
    ages = np.repeat(np.arange(len(waves))[::-1], [len(wave) for wave in waves])
    weights = np.asarray(_FADING**ages, np.float64)
    periods = rhythm.periods_of(made := list(map(moves_in, waves)))
    echoes = np.concatenate(list(map(rhythm.echoes, made, periods)))

    def moves(lag: int, traits: int, steps: int) -> tuple[Floats, float]:
        footage = np.concatenate([lagged(wave, lag) for wave in waves])
        suited = _traits(footage, echoes)[:, :, :traits]
        return _logit(_bands(footage), suited, footage[:, VIEW], weights, steps)

    # A rough fit to the nearest foe and the middle of the foes is enough to time the reactions.
    lag = max(range(0, LONGEST_LAG + 1, FILMED_EVERY), key=lambda lag: moves(lag, 4, 3)[1])
    footage = np.concatenate([lagged(wave, lag) for wave in waves])
    attacks = np.tile([[0.0], [1.0]], (len(footage), 1, 1))
    attacking, _ = _logit(_bands(footage), attacks, footage[:, VIEW + 1], weights, _NEWTON_STEPS)
    moving, _ = moves(lag, _ECHO + 1, _NEWTON_STEPS)
    traits = np.hstack([moving[:, :_ECHO], attacking, np.full((BANDS, 1), lag)])
    return PlayerModel(traits, moving[:, _ECHO].copy(), rhythm.loop_of(made, periods[-1]))


def likeness(habits: PlayerModel, footage: Footage, skip: int = 0) -> ImitationAccuracy:
    """How well `habits` predict moves that they were not fitted to: all but the first `skip`."""
    if len(footage) <= skip:
        return ImitationAccuracy(0.0, 0.0)
    footage, moves = lagged(footage, int(habits.traits[0, LAG])), moves_in(footage)
    traits = _traits(footage, rhythm.echoes(moves, len(habits.loop)))
    likings = np.column_stack([habits.traits[:, :_ECHO], habits.grip])
    guesses = np.einsum("nb,nmt,bt->nm", _bands(footage), traits, likings).argmax(axis=1)
    commonest = np.bincount(moves[skip:]).max() / len(moves[skip:])
    return ImitationAccuracy(float(np.mean((guesses == moves)[skip:])), float(commonest))


def moves_in(footage: Footage) -> Ints:
    """The number of each moment's move."""
    return footage[:, VIEW].astype(np.int64)


def lagged(footage: Footage, lag: int) -> Footage:
    """Each action, beside what was seen that many ticks before it."""
    earlier = np.maximum(np.arange(len(footage)) - lag // FILMED_EVERY, 0)
    return np.hstack([footage[earlier, :VIEW], footage[:, VIEW:]])


def _bands(footage: Footage) -> Floats:
    """(moments, BANDS): how much each band applies."""
    return np.asarray(np.maximum(1 - np.abs(footage[:, VIEW - 1, None] - np.arange(BANDS)), 0))


def _traits(footage: Footage, echoes: Ints) -> Floats:
    """(moments, moves, traits): how well each move suits each trait."""
    traits = np.zeros((len(footage), len(MOVES), _ECHO + 1))
    traits[:, :, _ECHO] = echoes[:, None] == np.arange(len(MOVES))
    directions = footage[:, : VIEW - 1].reshape(-1, DIRECTIONS, 2)
    traits[:, :, :DIRECTIONS] = np.einsum("mx,ndx->nmd", MOVES, directions)
    traits[:, 0, STILL] = traits[:, 2::2, DIAGONAL] = 1.0
    return traits


def _logit(
    bands: Floats, traits: Floats, chosen: Floats, weights: Floats, steps: int
) -> tuple[Floats, float]:
    """McFadden's conditional logit, by Newton's method: (bands, traits), and its likelihood."""
    count = traits.shape[2]
    features = np.einsum("nb,nmt->nmbt", bands, traits).reshape(*traits.shape[:2], BANDS * count)
    jumps = np.diff(np.eye(BANDS), axis=0)
    penalty = np.kron(_SHRINKAGE * np.eye(BANDS) + _SMOOTHING * jumps.T @ jumps, np.eye(count))
    taken = np.arange(len(features)), chosen.astype(int)
    wanted = weights @ features[taken]
    fitted = np.zeros(BANDS * count)
    for _ in range(steps):
        liking = features @ fitted
        chances = np.exp(liking - liking.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        expected = np.einsum("nm,nmf->nf", chances, features)
        spread = (features - expected[:, None]) * np.sqrt(weights[:, None] * chances)[..., None]
        flat = spread.reshape(-1, len(fitted))
        step = np.linalg.solve(
            flat.T @ flat + penalty, wanted - weights @ expected - penalty @ fitted
        )
        fitted += step / max(1.0, np.abs(step).max() / 3)  # a full step can overshoot
    return fitted.reshape(BANDS, count), float(weights @ np.log(chances[taken] + 1e-12))
