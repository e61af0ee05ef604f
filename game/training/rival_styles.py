"""The rivals of Arms race. Each has a name, a way of fighting and a commander."""

from collections.abc import Mapping
from typing import NamedTuple

from game.modes.commands import Commander
from game.modes.openings import KEY_PLACES, OPENINGS


class RivalStyle(NamedTuple):
    """How one rival trains, picks its army and opens a battle."""

    name: str
    motto: str  # all that the player is told, so it must not give the answer away
    commander: Commander
    kit: str  # at least a third of its army carries this; "" means that it has no favourite
    openings: tuple[str, ...]  # it plays whichever of these does best against the player
    sliders: Mapping[str, float]  # these are set on top of the usual ones


FIRST_RIVAL = RivalStyle(
    "The Cadets", "We have read the manual.", Commander.CORPORAL, "rifle", (), {}
)
LATER_RIVALS = (
    RivalStyle(
        "The Mob",
        "Why stand on ceremony?",
        Commander.CORPORAL,
        "bat",
        ("hook", "centre", "pincer"),
        {"approach_enemy": 0.5},
    ),
    RivalStyle(
        "The Long Watch",
        "All things come to those who wait.",
        Commander.CAPTAIN,
        "long-gun",
        ("hold-back", "line"),
        {"keep_distance": 0.3},
    ),
    RivalStyle(
        "The Magpies",
        "Finders are keepers.",
        Commander.GENERAL,
        "rifle",
        (KEY_PLACES, "ambush", "line"),
        {"stay_alive": 0.3},
    ),
    RivalStyle(
        "The Vice",
        "There are two sides to everything.",
        Commander.CAPTAIN,
        "rifle",
        ("pincer", "hook", "ambush"),
        {"disperse": 0.2},
    ),
    RivalStyle(
        "The Weathervanes", "We are whatever you fear.", Commander.GENERAL, "", tuple(OPENINGS), {}
    ),
)
