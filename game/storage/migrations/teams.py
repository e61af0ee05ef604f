"""The upgrade steps for team files. The levels inside a team file are upgraded separately."""

from typing import Any

from game.storage.migrations.chain import Keys, parsed

_RIFLE = "rifle"
_OPTIONAL_NAME: Any = str | None


def record_rules_and_kits(team: Keys) -> None:
    """Upgrade version 2 to 3: record the squad's rules, and give every soldier a kit.

    In version 2, a squad with no kit trains by the papers' rules, and carries rifles in a battle.
    """
    roles = parsed(team, "roles", list[tuple[str | None, str]], [])
    own = parsed(team, "kit", _OPTIONAL_NAME, None)
    kit = own or next((kit for kit, _ in roles if kit), None)
    team["kit"], team["rules"] = kit or _RIFLE, "tactics" if kit else "drill"
    team["roles"] = [(kit or _RIFLE, group) for kit, group in roles]
    team["rival_kits"] = {
        name: [kit or _RIFLE for kit in kits]
        for name, kits in parsed(team, "rival_kits", dict[str, list[str | None]], {}).items()
    }
