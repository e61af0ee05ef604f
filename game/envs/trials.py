"""Tests an outside agent against one of the game's teams."""

from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from game.envs.episode_specs import Name
from game.envs.parallel import SquadEnv
from game.envs.squad_task import Seen
from game.training.forecast import WinRecord


def wins_against(
    policy: Callable[[Seen], ArrayLike],
    opponent: Name,
    level: Name = "parade",
    *,
    battles: int = 20,
    seed: int = 0,
    **options: Any,
) -> WinRecord:
    """Return how many `battles` are won by soldiers who each act on `policy(observation)`.

    The record has `wins`, `share` and a 95% `interval`. `options` are those of `parallel_env`.
    Raises `ValueError` if `level` is not a battle map.
    """
    env, wins = SquadEnv(level, opponent=opponent, **options), 0
    if not env.is_battle or battles < 1:
        raise ValueError("a test needs a battle map, such as depot, and at least one battle")
    for number in range(battles):
        seen, _ = env.reset(None if number else seed)
        while env.agents:
            seen, *_ = env.step({agent: policy(seen[agent]) for agent in env.agents})
        wins += env.won
    env.close()
    return WinRecord(wins, battles)
