"""The upgrades that the player picks between the waves of Nemesis. They last until the run ends."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

STARTING_HEALTH = 50
"""The number of hits that the player can take, at full health and with no upgrades."""
HEALING = 12  # the hits that are healed between waves
UPGRADES_OFFERED = 3  # how many upgrades the player chooses from
_MOST_PICKS = 3  # how often each upgrade can be picked in a run, apart from repairs


class Upgrade(NamedTuple):
    """An upgrade's name and description as the player sees them, and the weapons that it suits."""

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
    """The player's health, healing and other abilities, once their upgrades are applied."""

    health: int = STARTING_HEALTH
    healing: int = HEALING
    # Speed, reach and reload time are multiples of their usual values.
    speed: float = 1.0
    reach: float = 1.0
    reload: float = 1.0

    @classmethod
    def of(cls, upgrades: Sequence[str]) -> Self:
        """Return the combined effects of the named upgrades. A name may occur more than once."""
        count = upgrades.count
        return cls(
            health=STARTING_HEALTH + 10 * count("plating"),
            healing=HEALING + 5 * count("field-kit"),
            speed=1 + 0.08 * count("boots"),
            reach=1 + 0.2 * count("long-bat"),
            reload=0.85 ** count("trigger"),
        )


def on_offer(weapon: str, taken: Sequence[str], hurt: bool, rng: np.random.Generator) -> list[str]:
    """Return the names of a few random upgrades that would help. There may be none."""
    useful = [
        name
        for name, upgrade in UPGRADES.items()
        if weapon in upgrade.weapons
        and (hurt if name == "repairs" else taken.count(name) < _MOST_PICKS)
    ]
    return [useful[index] for index in sorted(rng.permutation(len(useful))[:UPGRADES_OFFERED])]
