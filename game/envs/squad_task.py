"""The core that the Gymnasium and PettingZoo environments share."""

import copy
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import ArrayLike, NDArray

from evolution.kernels import Flags, Floats
from game.envs.episode_specs import Name, episode_spec
from game.envs.episodes import ArenaEpisode, MeleeEpisode, SquadEpisode
from game.errors import check_choice
from game.worlds.arena.kits import RIFLE, USUAL_SLIDERS
from game.worlds.arena.senses import SENSE_LABELS
from game.worlds.levels import BattleMap, MeleeLevel
from game.worlds.measures import REWARDS, SKILLS, Needs
from game.worlds.melee.senses import CHANNELS
from game.worlds.world import TICKS_PER_SECOND

if TYPE_CHECKING:
    from game.ui.spectator import Spectator

Seen = NDArray[np.float32]
METADATA: dict[str, Any] = {"render_modes": ["human", "rgb_array"], "render_fps": TICKS_PER_SECOND}
_STATE_LENGTH, _STATE_HEALTH = 1_000, 100  # what counts as 1 in the state
_SENSE_LIMIT = 2.0  # observations are clipped to plus or minus this


class Transition(NamedTuple):
    """The outcome of one tick. Each array has a row for each soldier."""

    seen: Seen
    rewards: Floats
    terminated: Flags
    truncated: Flags


class SquadTask:
    """A level as a simulation that takes actions and returns observations and rewards.

    Every array has a row for each soldier. docs/envs.md describes the arguments.
    """

    def __init__(
        self,
        level: Name,
        *,
        rewards: Mapping[str, float] | None = None,
        senses: Sequence[str] | None = None,
        opponent: Name | None = None,
        kit: str | None = RIFLE,
        size: int | None = None,
        commander: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode is not None:
            check_choice("render_mode", render_mode, METADATA["render_modes"])
        self._spec = spec = episode_spec(level, opponent, kit, size, commander)
        melee = isinstance(spec.level, MeleeLevel)
        if senses is not None and (isinstance(senses, str) or not len(senses)):
            raise ValueError(f"senses must be a list of one or more names, not {senses!r}")
        for name in senses or ():
            check_choice("sense", name, CHANNELS if melee else SENSE_LABELS)
        self._episode_class: type[ArenaEpisode | MeleeEpisode] = (
            MeleeEpisode if melee else ArenaEpisode
        )
        sample = self._episode_class(spec, senses, np.random.default_rng(0))
        self.size, self.senses, self.actions = spec.size, sample.senses, sample.actions
        self.battle = isinstance(spec.level, BattleMap)
        self._features = sample.features | (Needs.BATTLE if self.battle else Needs.NOTHING)
        self.sliders = self._weights(rewards)
        self._render_mode = render_mode
        self._episode: SquadEpisode | None = None
        self._spectator: Spectator | None = None
        self.state_space = Box(-np.inf, np.inf, _state_of(sample).shape)
        self._last: Transition
        self.ended = False
        """Whether the episode in progress has had its last step."""
        # The generator as it was at the episode's start, and every step's actions since.
        self._start, self._actions = np.random.default_rng(0), list[Floats]()

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the physics, which cannot be copied. A copy plays the episode again instead."""
        return vars(self) | {"_episode": self._episode is not None, "_spectator": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _episode=None, _render_mode=None)
        if state["_episode"]:
            self.reset(state["_start"])
            for actions in state["_actions"]:
                self.step(actions)
        self._render_mode = state["_render_mode"]

    @property
    def episode(self) -> SquadEpisode:
        """The episode in progress. Raises `RuntimeError` before the first `reset`."""
        if self._episode is None:
            raise RuntimeError("call reset() first")
        return self._episode

    def spaces(self, *rows: int) -> tuple[Space[Any], Space[Any]]:
        """Return the observation and action spaces. `rows` is a leading dimension, if any."""
        seen = Box(-_SENSE_LIMIT, _SENSE_LIMIT, (*rows, len(self.senses)))
        return seen, Box(-1.0, 1.0, (*rows, len(self.actions)))

    def reset(self, rng: np.random.Generator) -> Seen:
        """Start an episode, and return the observations, with shape (soldiers, senses)."""
        self._start, self._actions = copy.deepcopy(rng), []
        # The episode draws from a copy, so that whatever else uses `rng` cannot change it.
        self._episode = self._episode_class(self._spec, self.senses, copy.deepcopy(rng))
        rng.bit_generator.state = np.random.default_rng(rng.integers(2**63)).bit_generator.state
        self._earned, self.ended = self._totals(), False
        return self._observe()

    def step(self, actions: ArrayLike) -> Transition:
        """Play one tick. `actions` has shape (soldiers, actions), and is clipped to ±1.

        After the end, nothing is played, and the last transition is repeated with no rewards.
        """
        episode, actions = self.episode, np.asarray(actions, np.float64)
        if self.ended:
            return self._last._replace(seen=self._last.seen.copy(), rewards=np.zeros(self.size))
        if np.isnan(actions).any():
            raise ValueError("an action is NaN")
        if actions.size != episode.agent_controller.wanted.size:
            raise ValueError(f"each soldier needs a number for each of {', '.join(self.actions)}")
        episode.agent_controller.wanted[:] = actions.reshape(self.size, -1).clip(-1.0, 1.0)
        self._actions.append(episode.agent_controller.wanted.copy())
        standing = ~episode.fallen
        episode.simulation.tick()
        before, self._earned = self._earned, self._totals()
        timed_out = episode.over and episode.out_of_time
        terminated = episode.fallen | (episode.over and not timed_out)
        self.ended = bool(episode.over or terminated.all())
        rewards = (self._earned - before) * standing
        self._last = Transition(self._observe(), rewards, terminated, ~terminated & timed_out)
        return self._last

    def state(self) -> Seen:
        """Return what a centralised critic may know: every unit, seen or not, and the time."""
        return _state_of(self.episode)

    def skills(self) -> list[dict[str, bool]]:
        """Return, for each soldier, whether it has yet shown each skill that the level can test."""
        tested = {name: each for name, each in SKILLS.items() if each.needs in self._features}
        return [
            {name: bool(skill.shown_by(life)) for name, skill in tested.items()}
            for life in self.episode.lives()
        ]

    def render(self) -> NDArray[np.uint8] | None:
        """Draw the game. In the mode `rgb_array`, return an image of shape (height, width, 3)."""
        if self._render_mode is None:
            return None
        from game.ui.spectator import Spectator  # pygame is slow to import

        self._spectator = self._spectator or Spectator(windowed=self._render_mode == "human")
        return self._spectator.show(self.episode.simulation)

    def close(self) -> None:
        """Close the window, if one is open."""
        if self._spectator:
            self._spectator.close()
        self._spectator = None

    def _weights(self, asked: Mapping[str, float] | None) -> dict[str, float]:
        sliders = [name for name, reward in REWARDS.items() if reward.needs in self._features]
        for name, weight in (asked or {}).items():
            check_choice("reward for this level", name, sliders)
            if not math.isfinite(weight):
                raise ValueError(f"the weight of {name} must be a finite number, not {weight}")
        for_kit = USUAL_SLIDERS.get(self._spec.kit, USUAL_SLIDERS[RIFLE])
        usual = self._spec.level.rewards
        if self.battle and usual in ({}, USUAL_SLIDERS[RIFLE]):  # the map has none of its own
            usual = for_kit
        weights = usual if asked is None else asked
        return {name: weight for name, weight in weights.items() if weight and name in sliders}

    def _totals(self) -> Floats:
        """Return each soldier's total weighted reward since the episode began."""
        weighted = [(REWARDS[name].total, weight) for name, weight in self.sliders.items()]
        lives = self.episode.lives()
        return np.array([sum(w * total(life) for total, w in weighted) for life in lives], float)

    def _observe(self) -> Seen:
        seen = self.episode.observe().clip(-_SENSE_LIMIT, _SENSE_LIMIT).astype(np.float32)
        if self._render_mode == "human":
            self.render()
        return seen


def _state_of(episode: SquadEpisode) -> Seen:
    units = episode.everybody
    places = units["x"] / _STATE_LENGTH, units["y"] / _STATE_LENGTH
    facing = np.cos(units["heading"]), np.sin(units["heading"])
    rows = np.column_stack([*places, *facing, np.maximum(units["health"], 0) / _STATE_HEALTH])
    return np.append(rows, episode.time_used).astype(np.float32)
