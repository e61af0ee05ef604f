"""The game's levels as Gymnasium and PettingZoo environments: the only public part of `game`."""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("game.envs needs an extra: pip install '.[envs]'") from error

from game.envs.gym import DrillEnv
from game.envs.parallel import SquadEnv
from game.envs.trials import wins_against

parallel_env = SquadEnv

__all__ = ["DrillEnv", "SquadEnv", "parallel_env", "wins_against"]

gymnasium.register("Drillyard/Drill-v0", "game.envs:DrillEnv")
