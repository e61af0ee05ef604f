"""The upgrade steps for team files. The levels inside a team file are upgraded separately."""

import contextlib
from typing import Annotated, Any

import msgspec

from game.limits import MAX_ENTRIES, RawName, Word, at_most
from game.storage.json_parsing import NO_TABLE, parse_table
from game.storage.migrations.chain import Keys, parsed

_RIFLE = "rifle"
_MOST_LINKS = 1_000

_Kit: Any = Word | None
_Roles: Any = Annotated[list[tuple[_Kit, RawName]], at_most(2_000)]
_Kits: Any = Annotated[list[_Kit], at_most(2_000)]
_RivalKits: Any = Annotated[dict[RawName, _Kits], at_most(MAX_ENTRIES)]


class _Level(msgspec.Struct):
    scenario: Word = ""


def record_rules_and_kits(team: Keys) -> None:
    """Upgrade version 2 to 3: record the squad's rules, and give every soldier a kit.

    In version 2, a squad with no kit trains by the papers' rules, and carries rifles in a battle.
    """
    roles: list[tuple[str | None, str]] = parsed(team, "roles", _Roles, [])
    own = parsed(team, "kit", _Kit, None)
    kit = own or next((kit for kit, _ in roles if kit), None)
    team["kit"], team["rules"] = kit or _RIFLE, "tactics" if kit else "drill"
    team["roles"] = [(kit or _RIFLE, group) for kit, group in roles]
    rival_kits: dict[str, list[str | None]] = parsed(team, "rival_kits", _RivalKits, {})
    team["rival_kits"] = {
        name: [kit or _RIFLE for kit in kits] for name, kits in rival_kits.items()
    }
    _lower_most_links(team)
    _count_battle_ticks(team)


def _count_battle_ticks(team: Keys) -> None:
    """Count all the training of a squad that was last in a scrimmage as time spent in battles."""
    trainer = parsed(team, "trainer", dict[str, msgspec.Raw], {})
    with contextlib.suppress(ValueError):  # the team's reader reports a missing or damaged level
        if parsed(team, "level", _Level, _Level()).scenario == "scrimmage":
            team["trainer"] = trainer | {"battle_ticks": trainer.get("ticks", 0)}


def _lower_most_links(team: Keys) -> None:
    """Lower the setting `most_links` if it would allow brains that are too large for a battle."""
    trainer = parsed(team, "trainer", dict[str, msgspec.Raw], {})
    match settings := parse_table(trainer.get("settings", NO_TABLE)):
        case {"rtneat": {"most_links": int(links)}} if links > _MOST_LINKS:
            settings["rtneat"]["most_links"] = _MOST_LINKS
            team["trainer"] = trainer | {"settings": settings}
