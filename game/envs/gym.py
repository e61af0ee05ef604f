"""A level as a Gymnasium environment."""

from typing import Any

import gymnasium

from game.envs.casting import Name
from game.envs.squad_task import METADATA, Seen, SquadTask


class DrillEnv(gymnasium.Env[Seen, Seen]):
    """One agent, who is one soldier. Where it has several, it gets a row for each."""

    metadata = METADATA

    def __init__(
        self, level: Name = "flag", *, size: int = 1, render_mode: str | None = None, **options: Any
    ) -> None:
        self._task = task = SquadTask(level, size=size, render_mode=render_mode, **options)
        self._rows = (task.size,) * (task.size > 1)
        self.observation_space, self.action_space = task.spaces(*self._rows)
        self.observation_names, self.action_names = task.senses, task.actions
        self.sliders, self.render_mode = task.sliders, render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Seen, dict[str, Any]]:
        """Start a life."""
        super().reset(seed=seed)
        return self._task.reset(self.np_random).reshape(*self._rows, -1), self._info()

    def step(self, action: Seen) -> tuple[Seen, float, bool, bool, dict[str, Any]]:
        """Play one tick. Several soldiers earn their mean, and go on until all have fallen."""
        seen, rewards, terminated, truncated = self._task.step(action)
        ends = bool(terminated.all()), bool(truncated.any())
        return seen.reshape(*self._rows, -1), float(rewards.mean()), *ends, self._info()

    def render(self) -> Any:
        """The picture, in the mode `rgb_array`."""
        return self._task.render()

    def close(self) -> None:
        """Shut any window."""
        self._task.close()

    def _info(self) -> dict[str, Any]:
        skills = self._task.skills()
        return {name: sum(each[name] for each in skills) / len(skills) for name in skills[0]}
