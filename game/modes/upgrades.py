"""What the player can pick between the waves of Nemesis. It lasts until the run ends."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

HITS = 50
"""What the player can take, when whole and with no plating."""
HEALING = 12  # hits, between waves
OFFERED = 3
_MOST = 3  # of each that lasts


class Upgrade(NamedTuple):
    """A name and a sentence for the player."""

    label: str
    about: str
    weapons: tuple[str, ...] = ("bat", "gun")


UPGRADES = {
    "boots": Upgrade("Quick boots", "Move 8% faster."),
    "plating": Upgrade("Plating", "10 more health, now and from now on."),
    "field-kit": Upgrade("Field kit", "Heal 5 more after each wave."),
    "long-bat": Upgrade("Longer bat", "Reach a fifth farther.", ("bat",)),
    "trigger": Upgrade("Quick trigger", "Reload 15% sooner.", ("gun",)),
    "repairs": Upgrade("Repairs", "Back to full health, this once."),
}


class UpgradeEffects(NamedTuple):
    """What some upgrades come to."""

    health: int = HITS
    healing: int = HEALING
    speed: float = 1.0  # these three are shares of the usual
    reach: float = 1.0
    reload: float = 1.0

    @classmethod
    def of(cls, upgrades: Sequence[str]) -> Self:
        """With all of these."""
        count = upgrades.count
        return cls(
            health=HITS + 10 * count("plating"),
            healing=HEALING + 5 * count("field-kit"),
            speed=1 + 0.08 * count("boots"),
            reach=1 + 0.2 * count("long-bat"),
            reload=0.85 ** count("trigger"),
        )


def on_offer(weapon: str, taken: Sequence[str], hurt: bool, rng: np.random.Generator) -> list[str]:
    """A few that would do the player some good. There may be none."""
    useful = [
        name
        for name, upgrade in UPGRADES.items()
        if weapon in upgrade.weapons and (hurt if name == "repairs" else taken.count(name) < _MOST)
    ]
    return [useful[index] for index in sorted(rng.permutation(len(useful))[:OFFERED])]
