"""A level as a PettingZoo parallel environment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import ArrayLike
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
        self.np_random, self.state_space = np.random.default_rng(), task.state_space
        self.possible_agents, self.agents = list(self._rows), list[str]()
        self.observation_names, self.action_names = task.senses, task.actions
        self.sliders, self.render_mode = task.sliders, render_mode
        self.is_battle = task.battle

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
            self.np_random = np.random.default_rng(seed)
        self.agents = list(self._rows)
        seen = list(self._task.reset(self.np_random))
        return self._by_agent(seen), self._by_agent(self._task.skills())

    def step(self, actions: Mapping[str, ArrayLike]) -> tuple[ByAgent, ...]:
        """Play one tick. An agent that is given no action stands still.

        Returns the observations, rewards, terminations, truncations and infos, each keyed by agent.
        After the episode's end, they are all empty.
        """
        if not self.agents:
            self._task.episode  # noqa: B018 (it raises an error before the first reset)
            return {}, {}, {}, {}, {}
        if not isinstance(actions, Mapping):
            raise TypeError("actions must be a dict, by the names in `agents`")
        idle = np.zeros(len(self.action_names))
        if strangers := actions.keys() - self._rows.keys():
            raise ValueError(f"there is no agent called {min(strangers)!r}")
        rows: list[Any] = [actions.get(agent, idle) for agent in self._rows]
        seen, *rest = self._task.step(rows)
        columns = list(seen), *(each.tolist() for each in rest), self._task.skills()
        _, _, terminated, truncated, _ = results = tuple(map(self._by_agent, columns))
        self.agents = [name for name in self.agents if not (terminated[name] or truncated[name])]
        return results

    def state(self) -> Seen:
        """Return the whole state, which is in `state_space`."""
        return self._task.state()

    @property
    def won(self) -> bool:
        """Whether the agents have won the battle, even if none of them is still standing."""
        return self._task.skills()[0].get("win", False)

    def render(self) -> Any:
        """Draw the game. In the mode `rgb_array`, return an image of shape (height, width, 3)."""
        return self._task.render()

    def close(self) -> None:
        """Close the window, if one is open."""
        self._task.close()

    def _by_agent(self, rows: list[Any]) -> ByAgent:
        return {agent: rows[self._rows[agent]] for agent in self.agents}
