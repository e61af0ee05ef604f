"""A level as a Gymnasium environment."""

from typing import Any

import gymnasium

from game.envs.episode_specs import Name
from game.envs.squad_task import METADATA, Seen, SquadTask


class DrillEnv(gymnasium.Env[Seen, Seen]):
    """A Gymnasium environment in which one agent controls `size` soldiers, by default one.

    With several soldiers, observations and actions have a row for each. docs/envs.md describes the
    arguments.
    """

    metadata = METADATA

    def __init__(
        self, level: Name = "flag", *, size: int = 1, render_mode: str | None = None, **options: Any
    ) -> None:
        self._task = task = SquadTask(level, size=size, render_mode=render_mode, **options)
        self._rows = (task.size,) * (task.size > 1)
        self.observation_space, self.action_space = task.spaces(*self._rows)
        self.observation_names, self.action_names = task.senses, task.actions
        self.sliders, self.render_mode = task.sliders, render_mode
        self.state_space = task.state_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Seen, dict[str, Any]]:
        """Start an episode, and return the first observation and the info."""
        super().reset(seed=seed)
        return self._task.reset(self.np_random).reshape(*self._rows, -1), self._info()

    def step(self, action: Seen) -> tuple[Seen, float, bool, bool, dict[str, Any]]:
        """Play one tick, and return the observation, reward, terminated, truncated and info.

        With several soldiers the reward is their mean, and the episode carries on while any stands.
        """
        seen, rewards, terminated, truncated = self._task.step(action)
        ends = bool(terminated.all()), bool(truncated.any())
        return seen.reshape(*self._rows, -1), float(rewards.mean()), *ends, self._info()

    def state(self) -> Seen:
        """Return the whole state, which is in `state_space`."""
        return self._task.state()

    def render(self) -> Any:
        """Draw the game. In the mode `rgb_array`, return an image of shape (height, width, 3)."""
        return self._task.render()

    def close(self) -> None:
        """Close the window, if one is open."""
        self._task.close()

    def _info(self) -> dict[str, Any]:
        """Return, for each skill, the share of the soldiers that have shown it so far."""
        skills = self._task.skills()
        return {name: sum(each[name] for each in skills) / len(skills) for name in skills[0]}
