"""The upgrade steps for level files. A level that states no version is of version 1."""

from game.storage.migrations.chain import Keys

_OPEN_GROUND_SCENARIOS = {"fight", "flight", "fight-or-flight", "duel"}
# Version 2 allows an arena's keys in those scenarios if they have these values, which do nothing.
_IDLE_VALUES: Keys = {"rules": "drill", "lifetime": 10, "goal": None}
_IDLE_VALUES |= {pieces: [] for pieces in ("spawn", "flag", "point", "enemy", "wall")}
_STAND_IN_BANDS, _STAND_IN_TRAITS = 7, 12


def keep_one_set_of_rules(level: Keys) -> None:
    """Upgrade version 2 to 3: drop the retired rule sets, and the keys that had no effect.

    The rule sets `battle` and `live-fire` stood out only for their friendly fire, so a level that
    names either one gets `friendly_fire` instead.
    """
    if level.get("rules") in ("battle", "live-fire"):
        del level["rules"]
        level.setdefault("friendly_fire", True)
    level.pop("apart", None)
    _drop_idle_keys(level, str(level.get("scenario")))
    stand_in = level.get("stand_in")
    if isinstance(stand_in, list) and len(stand_in) == _STAND_IN_BANDS * _STAND_IN_TRAITS:
        # A stand-in is a model of a player. The added zeros give it no preference for any rhythm.
        level["stand_in"] = stand_in + [0.0] * _STAND_IN_BANDS


def _drop_idle_keys(level: Keys, scenario: str) -> None:
    idle = [key for key in ("rules", "friendly_fire", "bot_speed") if level.get(key) is None]
    if scenario in _OPEN_GROUND_SCENARIOS:
        idle += ["size", *(key for key, value in _IDLE_VALUES.items() if level.get(key) == value)]
    if scenario == "duel":
        idle += ["rewards", "stand_in", "bot_speed"]
    for key in idle:
        level.pop(key, None)
