"""The kits: the pairs of body and weapon that a soldier can have under the `tactics` rules."""

import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from game.bundle import bundled
from game.worlds.arena.rules import Body, RuleSet, Weapon

RIFLE = "rifle"
"""The kit that every soldier carries until it is given another."""


class Loadout(NamedTuple):
    """A unit's body and weapon, by their names in a rule set."""

    body: str
    weapon: str
    # Replaces the body and the weapon if the rules have a `KitModifier` for the body.
    kit: str = RIFLE


SOLDIER = Loadout("soldier", "rifle")
PLAYER = Loadout("player", "player_gun")
"""The loadout of a person who faces a whole squad in a drill."""
HERO = Loadout("hero", "player_gun")
"""The loadout of a person who faces a few soldiers in a battle."""


class Kit(NamedTuple):
    """A body and a weapon, with a name and a sentence for players."""

    label: str
    about: str
    body: Body
    weapon: Weapon


@cache
def kits() -> dict[str, Kit]:
    """Return every kit in `kits.toml`, by the name that files and the command line use."""
    tables = tomllib.loads((bundled("assets") / "kits.toml").read_text("utf-8-sig"))
    return {
        name: Kit(kit["label"], kit["about"], Body(**kit["body"]), Weapon(**kit["weapon"]))
        for name, kit in tables.items()
    }


COUNTERS = {RIFLE: "long-gun", "long-gun": "bat", "bat": RIFLE}
"""For each kit, the kit that beats it when equal teams meet on open ground."""
USUAL_SLIDERS = {
    "rifle": {"hit_target": 1.0, "get_hit": -0.8},
    "long-gun": {"hit_target": 1.0, "get_hit": -0.8},
    "bat": {"hit_target": 1.0, "get_hit": -0.3, "approach_enemy": 0.3},
}
"""For each kit, reward weights that train it well for battle."""


def kit_noun(kit: str) -> str:
    """Return a kit's name as it is written in a sentence."""
    return kit.replace("-", " ")


def describe_counts(counts: Mapping[str, int]) -> str:
    """Return a count of each kit in words, such as `8 rifles and 1 long gun`."""
    *others, last = (f"{n} {kit_noun(k)}{'s' * (n > 1)}" for k, n in counts.items() if n)
    return f"{', '.join(others)} and {last}" if others else last


@lru_cache(maxsize=256)
def outfit(rules: RuleSet, loadout: Loadout) -> tuple[Body, Weapon]:
    """Return the body and the weapon that a loadout stands for under these rules."""
    if (modifier := rules.kit_modifiers.get(loadout.body)) is None:
        return rules.bodies[loadout.body], rules.weapons[loadout.weapon]
    _, _, body, weapon = kits()[loadout.kit]
    body = body._replace(health=modifier.health * body.health, **modifier.body)
    reload = round(modifier.reload * weapon.reload)
    return body, weapon._replace(damage=modifier.damage * weapon.damage, reload=reload)
