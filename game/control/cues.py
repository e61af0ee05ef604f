"""Cues: the things that a soldier can notice, each with its sense readings and its wording."""

from collections.abc import Mapping
from typing import NamedTuple

from game.worlds.arena.senses import SENSE_LABELS, SIDEWAYS


class Cue(NamedTuple):
    """Something that a soldier can notice, and what its senses read while it does.

    A `sided` cue is a thing that can be on either side. Its `readings` are for the right side.
    """

    words: str  # a noun phrase if the cue is sided, and otherwise a "when" clause
    readings: Mapping[str, float]
    sided: bool = False
    weight: float = 1.0  # how much of the time the cue matters, relative to the other cues
    # Special wording, by action: a phrase for a response to the right, and one for the left.
    idioms: Mapping[str, tuple[str, str]] = {}

    @property
    def mirrored(self) -> dict[str, float]:
        """The readings for the same thing on the left."""
        return {
            name if name in SIDEWAYS else name.replace("right", "left"): (
                -value if name in SIDEWAYS else value
            )
            for name, value in self.readings.items()
        }

    @property
    def senses(self) -> set[str]:
        """The names of all the senses that the cue involves, on either side."""
        return {*self.readings, *(self.mirrored if self.sided else ())}


def _of_enemy(part: str, value: float) -> dict[str, float]:
    """Return a reading of `value` for every enemy sense that ends in `part`, such as `foe.aim`."""
    names = (f"{subject}.{part}" for subject in ("foe", "enemy", "quarry", "enemies"))
    return {name: value for name in names if name in SENSE_LABELS}


_WALL_AT_RIGHT = ("beside_right", "corner_right", "slant", "right", "front_right")
_WRITTEN_CUES = (
    Cue(
        "the enemy", _of_enemy("aim", 0.8) | _of_enemy("right", 0.6) | {"bot.bearing": 0.3}, True, 2
    ),
    Cue("the flag", {"flag.right": 0.6}, True, 2),
    Cue("the gap in a wall", {"way.right": 0.8}, True, 1.2),
    Cue("walls", {f"wall.{part}": 0.3 for part in _WALL_AT_RIGHT}, True),
    Cue("its friends", {"friends.right": 0.6}, True),
    Cue("cover", {"cover.right": 0.6}, True),
    Cue("safe ground as the floor closes", {"floor.right": 0.6}, True, 0.5),
    Cue("the enemy's back", {"foe.back_right": 0.6}, True, 0.8),
    Cue("incoming fire", {"threat.right": 0.6}, True),
    Cue(
        "the way out from a bolt",
        {"bolt.out_right": 1.2},
        True,
        1.5,
        {
            "strafe": ("steps away from bolts", "steps into bolts"),
            "turn": ("turns away from bolts", "turns towards bolts"),
        },
    ),
    Cue(
        "where the enemy is heading",
        {"foe.lead": 0.6},
        True,
        idioms={
            "turn": ("leads its shots", "aims behind a moving enemy"),
            "strafe": ("keeps pace with a moving enemy", "steps against the enemy's movement"),
        },
    ),
    Cue(
        "the way it is sliding",
        {"self.sliding_right": 0.6},
        True,
        0.7,
        {"strafe": ("keeps a sidestep going", "cuts its sidesteps short")},
    ),
    Cue(
        "when the enemy is near",
        _of_enemy("near", 0.7) | {"foe.far": -0.8, "bot.close": 0.8},
        weight=1.5,
    ),
    Cue("when the enemy is out of range", {"foe.far": 0.9}, weight=1.2),
    Cue("when it faces the enemy", _of_enemy("ahead", 0.9)),
    Cue("when the enemy is behind it", _of_enemy("ahead", -0.8), weight=0.6),
    Cue("when the enemy is out of sight", _of_enemy("hidden", 1.0), weight=0.8),
    Cue("when it is on target", {"enemy.on_target": 1.0}, weight=1.5),
    Cue("when the enemy is reloading", {"foe.reloading": 0.8}),
    Cue("when it is in the enemy's range", {"foe.in_reach": 0.9}),
    Cue("when the enemy faces it", {"foe.facing": 0.9, "bot.facing_me": 1.0, "bot.attention": 0.9}),
    Cue("when it is reloading", {"self.reloading": 0.8}),
    Cue("when it is wounded", {"self.wounds": 0.6}, weight=0.8),
    Cue("when it is under fire", {"bolt.coming": 0.9, "threat.level": 0.8}),
    Cue("when a bolt will pass behind it", {"bolt.out_ahead": 1.0}, weight=0.6),
    Cue("when a bolt will pass in front of it", {"bolt.out_ahead": -1.0}, weight=0.6),
    Cue("when it is near the flag", {"flag.near": 0.8}, weight=1.2),
    Cue("when it faces the flag", {"flag.ahead": 0.9}),
    Cue("when the flag is behind it", {"flag.ahead": -0.8}, weight=0.8),
    Cue("when a wall is ahead", {"wall.front": 0.4, "wall.corner": 0.4}),
    Cue("when a wall is beside it", {"wall.beside": 0.4}, weight=0.7),
    Cue("when a wall hides the flag", {"way.blocked": 1.0}),
    Cue("when friends are close", {"friends.near": 0.8}),
    Cue("when its friends are ahead", {"friends.ahead": 0.9}, weight=0.7),
    Cue("when a friend is in the way", {"friends.in_line": 1.0}),
    Cue("when it is in cover", {"cover.near": 0.8}),
    Cue("when cover is ahead", {"cover.ahead": 0.9}, weight=0.7),
    Cue("when cover is behind it", {"cover.ahead": -0.9}, weight=0.7),
    Cue("when the floor closes in behind it", {"floor.ahead": 0.8}, weight=0.5),
    Cue("when the enemy has a bat", {"bot.armed": 1.0}),
    Cue("when the enemy is after it", {"bot.targets_me": 1.0}),
    Cue("when the enemy is reeling", {"bot.reeling": 1.0}, weight=0.7),
)
_COVERED_SENSES = {sense for cue in _WRITTEN_CUES for sense in cue.senses}

CUES = _WRITTEN_CUES + tuple(
    Cue(f"when “{label}” is high", {name: 0.8}, weight=0.5)
    for name, label in SENSE_LABELS.items()
    if name not in _COVERED_SENSES
)
"""All the cues. A sense that no written cue covers gets a cue made from its label."""
