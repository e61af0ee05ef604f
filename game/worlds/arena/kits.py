"""The kits: the rows of the `tactics` rules that a soldier can be given, from `kits.toml`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from game.bundle import bundled
from game.worlds.arena.rules import Body, RuleSet, Weapon

RIFLE = "rifle"
"""The kit that every soldier carries until it is given another."""


class Loadout(NamedTuple):
    """A unit's body and weapon, by their names in a rule set."""

    body: str
    weapon: str
    kit: str = RIFLE  # replaces both, if the rule set has a `KitModifier` for this body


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
    """Every kit, by its name in files and on the command line."""
    tables = tomllib.loads((bundled("assets") / "kits.toml").read_text("utf-8-sig"))
    return {
        name: Kit(kit["label"], kit["about"], Body(**kit["body"]), Weapon(**kit["weapon"]))
        for name, kit in tables.items()
    }


COUNTERS = {RIFLE: "long-gun", "long-gun": "bat", "bat": RIFLE}
"""The kit that beats each, among equals on open ground."""
USUAL_SLIDERS = {
    "rifle": {"hit_target": 1.0, "get_hit": -0.8},
    "long-gun": {"hit_target": 1.0, "get_hit": -0.8},
    "bat": {"hit_target": 1.0, "get_hit": -0.3, "approach_enemy": 0.3},
}
"""A sound way to train each kit for battle."""


def kit_noun(kit: str) -> str:
    """A kit's name in a sentence."""
    return kit.replace("-", " ")


def in_numbers(counts: Mapping[str, int]) -> str:
    """So many of each kit, in words: `8 rifles and 1 long gun`."""
    *others, last = (f"{n} {kit_noun(k)}{'s' * (n > 1)}" for k, n in counts.items() if n)
    return f"{', '.join(others)} and {last}" if others else last


def outfit(rules: RuleSet, loadout: Loadout) -> tuple[Body, Weapon]:
    """The body and the weapon that a loadout stands for under these rules."""
    if (modifier := rules.kit_modifiers.get(loadout.body)) is None:
        return rules.bodies[loadout.body], rules.weapons[loadout.weapon]
    _, _, body, weapon = kits()[loadout.kit]
    body = body._replace(health=modifier.health * body.health, **modifier.body)
    reload = round(modifier.reload * weapon.reload)
    return body, weapon._replace(damage=modifier.damage * weapon.damage, reload=reload)
