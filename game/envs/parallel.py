"""A level as a PettingZoo parallel environment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Space
from pettingzoo import ParallelEnv

from game.envs.episode_specs import Name
from game.envs.squad_task import METADATA, Seen, SquadTask

ByAgent = dict[str, Any]


class SquadEnv(ParallelEnv):  # type: ignore[misc]
    """A PettingZoo parallel environment with an agent for each soldier of one side.

    An agent leaves `agents` when its soldier falls. docs/envs.md describes the arguments.
    """

    metadata = METADATA | {"name": "drillyard_v0"}

    def __init__(
        self, level: Name = "parade", *, render_mode: str | None = None, **options: Any
    ) -> None:
        self._task = task = SquadTask(level, render_mode=render_mode, **options)
        self._rows = {f"soldier_{row}": row for row in range(task.size)}
        self._spaces = {agent: task.spaces() for agent in self._rows}
        self._rng = np.random.default_rng()
        self.possible_agents, self.agents = list(self._rows), list[str]()
        self.observation_names, self.action_names = task.senses, task.actions
        self.sliders, self.render_mode = task.sliders, render_mode

    def observation_space(self, agent: str) -> Space[Any]:
        """Return an agent's observation space: a number for each of the `observation_names`."""
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Space[Any]:
        """Return an agent's action space: a number for each of the `action_names`."""
        return self._spaces[agent][1]

    def reset(
        self, seed: int | None = None, options: ByAgent | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Start an episode, and return the observations and the infos, each keyed by agent."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.agents = list(self._rows)
        seen = list(self._task.reset(self._rng))
        return self._by_agent(seen), self._by_agent(self._task.skills())

    def step(self, actions: Mapping[str, Seen]) -> tuple[ByAgent, ...]:
        """Play one tick. An agent that is given no action stands still.

        Returns the observations, rewards, terminations, truncations and infos, each keyed by agent.
        """
        if not self.agents:
            raise RuntimeError("no agent is in play: call reset()")
        if not isinstance(actions, Mapping):
            raise TypeError("actions must be a dict, by the names in `agents`")
        idle = np.zeros(len(self.action_names))
        if strangers := actions.keys() - self._rows.keys():
            raise ValueError(f"there is no agent called {min(strangers)!r}")
        seen, *rest = self._task.step([actions.get(agent, idle) for agent in self._rows])
        columns = list(seen), *(each.tolist() for each in rest), self._task.skills()
        _, _, terminated, truncated, _ = results = tuple(map(self._by_agent, columns))
        self.agents = [name for name in self.agents if not (terminated[name] or truncated[name])]
        return results

    def render(self) -> Any:
        """Draw the game. In the mode `rgb_array`, return an image of shape (height, width, 3)."""
        return self._task.render()

    def close(self) -> None:
        """Close the window, if one is open."""
        self._task.close()

    def _by_agent(self, rows: list[Any]) -> ByAgent:
        return {agent: rows[self._rows[agent]] for agent in self.agents}
