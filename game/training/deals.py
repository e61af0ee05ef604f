"""The deals between the rounds of Arms race. Each gives something, and each has a price."""

from typing import NamedTuple


class Deal(NamedTuple):
    """A deal's words, and how much it changes each thing."""

    label: str
    about: str
    minutes: int = 0  # of the player's training
    soldiers: int = 0  # in the player's army, for the rest of the run
    rival_soldiers: int = 0  # in every rival's army
    lives: int = 0
    maps: int = 0  # that are skipped
    lessons: int = 0  # the most that the next rival gets; 0 leaves that as usual


NO_DEAL = Deal("No deal", "Gain nothing, and pay nothing.")
DEALS = (
    Deal(
        "Overtime",
        "Get 20 more minutes of training. Every rival gains a soldier.",
        minutes=20,
        rival_soldiers=1,
    ),
    Deal(
        "A volunteer",
        "Field one more soldier from now on. It costs 10 minutes of training.",
        minutes=-10,
        soldiers=1,
    ),
    Deal(
        "Sabotage",
        "The next rival gets 3 lessons, not up to 15. It costs 10 minutes of training.",
        minutes=-10,
        lessons=3,
    ),
    Deal("A hospital", "Get a life back. Every rival gains a soldier.", lives=1, rival_soldiers=1),
    Deal("New ground", "Skip the next map. It costs 3 minutes of training.", minutes=-3, maps=1),
)
