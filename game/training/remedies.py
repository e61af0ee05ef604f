"""Advice that knows when it has been followed, so that a player is never told to do it again."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from game.records import FileRecord
from game.worlds.levels import ArenaLevel, Level
from game.worlds.measures import REWARDS, WIN

KEEP_TRAINING = "You have done what usually mends this, so give them longer to learn."
"""The advice for a player who has followed every remedy."""

_OTHER_SETTINGS = "lifetime", "shuffle", "bot_speed"


class Preparation(NamedTuple):
    """What a player has chosen for a squad, apart from its drill."""

    kits: Collection[str] = ()
    judging_sides: bool = False
    planned: bool = False


class Remedy(FileRecord, frozen=True):
    """A sentence of advice, with the state of a drill that shows that it has been followed.

    It has been followed once all its conditions hold. A remedy with no conditions is always given.
    """

    text: str
    reward: str = ""  # a slider that is to the right of zero
    punish: str = ""  # a slider that is to the left of zero
    only: str = ""  # a slider that is to the right of zero, with no other set but that for winning
    # Limits on the `_OTHER_SETTINGS` and on sliders. Only the ratios of sliders matter, so a slider
    # is measured against the strongest one, which counts as 1 or -1.
    at_least: dict[str, float] = {}  # noqa: RUF012
    at_most: dict[str, float] = {}  # noqa: RUF012
    kits: tuple[str, ...] = ()  # kits that are all in use
    without: str = ""  # a group of senses that is taken away
    sensing: str = ""  # a group of senses that is not taken away
    judging_sides: bool = False
    planned: bool = False  # the squad has a plan for the mission's map

    def __post_init__(self) -> None:
        named = {self.reward, self.punish, self.only, *self.at_least, *self.at_most}
        for name in named - {"", *REWARDS, *_OTHER_SETTINGS}:
            raise ValueError(f"there is no slider or setting called {name}")

    def followed(self, drill: Level, squad: Preparation) -> bool:
        """Return whether a player who trains a `squad` on `drill` has done this."""
        sliders = {name: weight for name, weight in drill.rewards.items() if weight}
        without = drill.without if isinstance(drill, ArenaLevel) else ()
        checks = [
            (self.reward, sliders.get(self.reward, 0) > 0),
            (self.punish, sliders.get(self.punish, 0) < 0),
            (self.only, sliders.get(self.only, 0) > 0 and len({*sliders} - {WIN}) == 1),
            (self.kits, {*self.kits} <= {*squad.kits}),
            (self.judging_sides, squad.judging_sides),
            (self.planned, squad.planned),
            (self.without, self.without in without),
            (self.sensing, self.sensing not in without),
            *((name, _setting(drill, name) >= limit) for name, limit in self.at_least.items()),
            *((name, _setting(drill, name) <= limit) for name, limit in self.at_most.items()),
        ]
        verdicts = [holds for condition, holds in checks if condition]
        return bool(verdicts) and all(verdicts)


def reward(slider: str) -> Remedy:
    """Return the advice to move a slider to the right."""
    return Remedy(f"Reward “{REWARDS[slider].label}”.", reward=slider)


def punish(slider: str) -> Remedy:
    """Return the advice to move a slider to the left."""
    return Remedy(f"Punish “{REWARDS[slider].label}”.", punish=slider)


def still_to_do(remedies: Iterable[Remedy], drill: Level, squad: Preparation) -> list[str]:
    """Return the text of each remedy that has not been `followed`."""
    return [each.text for each in remedies if not each.followed(drill, squad)]


def _setting(drill: Level, name: str) -> float:
    if name in _OTHER_SETTINGS:
        return float(getattr(drill, name, None) or 0)
    strongest = max(map(abs, drill.rewards.values()), default=0.0)
    return drill.rewards.get(name, 0.0) / (strongest or 1.0)
