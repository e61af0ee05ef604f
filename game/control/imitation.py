"""Fits a stand-in, which is a model of how one person plays, to a recording of their play.

The model weighs a few traits of each possible move, such as how directly it leads towards the
nearest foe. It has a set of weights for each band of distance to that foe. `game.control.stand_in`
plays by the model.
"""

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
    LAG,
    LONGEST_LAG,
    SAMPLED_EVERY,
    STILL,
    VIEW,
    PlayerModel,
)

Footage = Floats
"""A recording of one wave, as (moments, VIEW + 2). A moment is taken every `SAMPLED_EVERY` ticks.

Each row holds what the person saw, the index of their move in `MOVES`, and 1 if they attacked.
"""

# The index of the trait "this move repeats the move of one loop ago". It follows the other traits
# of a move, in the column where a `PlayerModel` keeps `ATTACK`.
_LOOP_TRAIT = ATTACK
_WAVE_DECAY = 0.5  # a wave's weight relative to the next, so that changed habits take hold
_SHRINKAGE = 0.1  # the penalty that pulls each weight towards 0
# The penalty on differences between neighbouring bands. It fills in distances that never came up.
_SMOOTHING = 1.0
_NEWTON_STEPS = 12


class ImitationAccuracy(NamedTuple):
    """The share of a person's held-out moves that a stand-in predicts, and a baseline for it."""

    stand_in: float
    commonest: float  # the score for always guessing the commonest of the held-out moves


def fit(waves: Sequence[Footage]) -> PlayerModel:
    """Return the model that best explains the footage of some `waves`, given oldest first."""
    ages = np.repeat(np.arange(len(waves))[::-1], [len(wave) for wave in waves])
    weights = np.asarray(_WAVE_DECAY**ages, np.float64)
    periods = rhythm.periods_of(wave_moves := list(map(moves_in, waves)))
    echoes = np.concatenate(list(map(rhythm.echoes, wave_moves, periods)))

    def fit_moves(lag: int, traits: int, steps: int) -> tuple[Floats, float]:
        footage = np.concatenate([lagged(wave, lag) for wave in waves])
        move_traits = _traits(footage, echoes)[:, :, :traits]
        return _fit_logit(_bands(footage), move_traits, footage[:, VIEW], weights, steps)

    # A rough fit is enough to find the reaction time. It uses only the first four traits, which
    # concern the nearest foe and the centre of the foes.
    lag = max(range(0, LONGEST_LAG + 1, SAMPLED_EVERY), key=lambda lag: fit_moves(lag, 4, 3)[1])
    footage = np.concatenate([lagged(wave, lag) for wave in waves])
    attacks = np.tile([[0.0], [1.0]], (len(footage), 1, 1))
    attacking, _ = _fit_logit(
        _bands(footage), attacks, footage[:, VIEW + 1], weights, _NEWTON_STEPS
    )
    moving, _ = fit_moves(lag, _LOOP_TRAIT + 1, _NEWTON_STEPS)
    traits = np.hstack([moving[:, :_LOOP_TRAIT], attacking, np.full((BANDS, 1), lag)])
    return PlayerModel(
        traits, moving[:, _LOOP_TRAIT].copy(), rhythm.loop_of(wave_moves, periods[-1])
    )


def prediction_accuracy(habits: PlayerModel, footage: Footage, skip: int = 0) -> ImitationAccuracy:
    """Return how well `habits` predict the moves in `footage`.

    The first `skip` moments are not scored. Use that to leave out what the model was fitted to.
    """
    if len(footage) <= skip:
        return ImitationAccuracy(0.0, 0.0)
    footage, moves = lagged(footage, int(habits.traits[0, LAG])), moves_in(footage)
    traits = _traits(footage, rhythm.echoes(moves, len(habits.loop)))
    weights = np.column_stack([habits.traits[:, :_LOOP_TRAIT], habits.grip])
    guesses = np.einsum("nb,nmt,bt->nm", _bands(footage), traits, weights).argmax(axis=1)
    commonest = np.bincount(moves[skip:]).max() / len(moves[skip:])
    return ImitationAccuracy(float(np.mean((guesses == moves)[skip:])), float(commonest))


def moves_in(footage: Footage) -> Ints:
    """Return each moment's move, as an index into `MOVES`."""
    return footage[:, VIEW].astype(np.int64)


def lagged(footage: Footage, lag: int) -> Footage:
    """Return footage in which each action is paired with what was seen `lag` ticks before it."""
    earlier = np.maximum(np.arange(len(footage)) - lag // SAMPLED_EVERY, 0)
    return np.hstack([footage[earlier, :VIEW], footage[:, VIEW:]])


def _bands(footage: Footage) -> Floats:
    """Return how much each band of distance applies at each moment, as (moments, BANDS)."""
    return np.asarray(np.maximum(1 - np.abs(footage[:, VIEW - 1, None] - np.arange(BANDS)), 0))


def _traits(footage: Footage, echoes: Ints) -> Floats:
    """Return each trait's value for each possible move, as (moments, moves, traits)."""
    traits = np.zeros((len(footage), len(MOVES), _LOOP_TRAIT + 1))
    traits[:, :, _LOOP_TRAIT] = echoes[:, None] == np.arange(len(MOVES))
    directions = footage[:, : VIEW - 1].reshape(-1, DIRECTIONS, 2)
    traits[:, :, :DIRECTIONS] = np.einsum("mx,ndx->nmd", MOVES, directions)
    traits[:, 0, STILL] = traits[:, 2::2, DIAGONAL] = 1.0
    return traits


def _fit_logit(
    bands: Floats, traits: Floats, chosen: Floats, weights: Floats, steps: int
) -> tuple[Floats, float]:
    """Fit McFadden's conditional logit by `steps` steps of Newton's method.

    `traits` is (moments, options, traits). For each moment, `chosen` is the option that was taken
    and `weights` is how much the moment counts. Return the coefficients, as (bands, traits), and
    the log-likelihood.
    """
    count = traits.shape[2]
    features = np.einsum("nb,nmt->nmbt", bands, traits).reshape(*traits.shape[:2], BANDS * count)
    jumps = np.diff(np.eye(BANDS), axis=0)
    penalty = np.kron(_SHRINKAGE * np.eye(BANDS) + _SMOOTHING * jumps.T @ jumps, np.eye(count))
    taken = np.arange(len(features)), chosen.astype(int)
    observed = weights @ features[taken]
    fitted = np.zeros(BANDS * count)
    for _ in range(steps):
        utilities = features @ fitted
        chances = np.exp(utilities - utilities.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        expected = np.einsum("nm,nmf->nf", chances, features)
        spread = (features - expected[:, None]) * np.sqrt(weights[:, None] * chances)[..., None]
        flat = spread.reshape(-1, len(fitted))
        step = np.linalg.solve(
            flat.T @ flat + penalty, observed - weights @ expected - penalty @ fitted
        )
        fitted += step / max(1.0, np.abs(step).max() / 3)  # a full step can overshoot
    return fitted.reshape(BANDS, count), float(weights @ np.log(chances[taken] + 1e-12))
