"""The steps between the versions of a level. A level that names no version is of version 1."""

from game.storage.migrations.chain import Keys

_OPEN_GROUND_SCENARIOS = {"fight", "flight", "fight-or-flight", "duel"}
# Version 2 let those scenarios have an arena's keys, as long as they had these idle values.
_IDLE_VALUES: Keys = {"rules": "drill", "lifetime": 10, "goal": None}
_IDLE_VALUES |= {pieces: [] for pieces in ("spawn", "flag", "point", "enemy", "wall")}
_STAND_IN_BANDS, _STAND_IN_TRAITS = 7, 12


def keep_one_set_of_rules(level: Keys) -> None:
    """Version 2 to 3: drop the retired rule sets, and the keys that made no difference.

    What set `battle` and `live-fire` apart was friendly fire, so a level that named one keeps that.
    """
    if level.get("rules") in ("battle", "live-fire"):
        del level["rules"]
        level.setdefault("friendly_fire", True)
    level.pop("apart", None)
    _drop_idle_keys(level, str(level.get("scenario")))
    stand_in = level.get("stand_in")
    if isinstance(stand_in, list) and len(stand_in) == _STAND_IN_BANDS * _STAND_IN_TRAITS:
        level["stand_in"] = stand_in + [0.0] * _STAND_IN_BANDS  # it has no liking for any rhythm


def _drop_idle_keys(level: Keys, scenario: str) -> None:
    idle = [key for key in ("rules", "friendly_fire", "bot_speed") if level.get(key) is None]
    if scenario in _OPEN_GROUND_SCENARIOS:
        idle += ["size", *(key for key, value in _IDLE_VALUES.items() if level.get(key) == value)]
    if scenario == "duel":
        idle += ["rewards", "stand_in", "bot_speed"]
    for key in idle:
        level.pop(key, None)
