"""Plays networks in Gymnasium's environments. Gymnasium itself is not imported."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evolution.brains import Brains
from evolution.genome import Genome
from evolution.kernels import Floats


def episode_reward(genome: Genome, env: Any, rng: np.random.Generator) -> float:
    """Play one episode of a Gymnasium environment, and return the sum of its rewards.

    The genome's senses read the flattened observation, in order. In a `Discrete` space, it has an
    action for each choice, and the highest wins. In a `Box`, its actions from -1 to 1 are stretched
    over the bounds. Raises `ValueError` if the genome does not fit the spaces.
    """
    brain, space = Brains([genome], genome.senses, genome.actions), env.action_space
    (seen, _), total, over = env.reset(seed=int(rng.integers(2**31))), 0.0, False
    while not over:
        action = _actions_in(space, brain.think(np.reshape(seen, (1, -1))))[0]
        seen, reward, terminated, truncated, _ = env.step(action)
        total, over = total + float(reward), terminated or truncated
    return total


def episode_rewards(genomes: Sequence[Genome], envs: Any, rng: np.random.Generator) -> Floats:
    """Return what `episode_reward` would for each genome, from a Gymnasium vector environment.

    One call of `Brains.think` steps all its copies. They may be fewer or more than the genomes.
    """
    count, totals = envs.num_envs, []
    for start in range(0, len(genomes), count):
        batch = [*genomes[start : start + count]]
        playing = np.arange(count) < len(batch)
        brains = Brains(batch + batch[:1] * (count - len(batch)), batch[0].senses, batch[0].actions)
        (seen, _), total = envs.reset(seed=int(rng.integers(2**31))), np.zeros(count)
        while playing.any():
            outputs = brains.think(np.reshape(seen, (count, -1)))
            seen, rewards, fell, timed_out, _ = envs.step(
                _actions_in(envs.single_action_space, outputs)
            )
            total[playing] += rewards[playing]
            playing &= ~(fell | timed_out)  # a copy that has ended starts again, and must not count
        totals += total[: len(batch)].tolist()
    return np.array(totals)


def _actions_in(space: Any, outputs: Floats) -> Any:
    """Return an action in `space` for each row of `outputs`."""
    discrete, box = hasattr(space, "start") and not space.shape, hasattr(space, "low")
    if not (discrete or box):
        raise ValueError(f"only Discrete and Box actions can be chosen for you, not {space}")
    if outputs.shape[1] != (wanted := space.n if discrete else space.low.size):
        raise ValueError(f"{space} needs {wanted} actions, and the genome has {outputs.shape[1]}")
    if discrete:
        return outputs.argmax(axis=1) + space.start
    outputs, bounded = outputs.reshape(-1, *space.shape), np.isfinite(space.high - space.low)
    low, high = np.where(bounded, space.low, -1), np.where(bounded, space.high, 1)
    stretched = low + (outputs + 1) / 2 * (high - low)
    return stretched.clip(space.low, space.high).astype(space.dtype)
