"""Commands: the only way in which a commander affects a battle that has started."""

from enum import StrEnum

from game.control.orders import Order
from game.records import FileRecord
from game.worlds.world import TICKS_PER_SECOND

FIRE_TEAMS = 3
"""The most fire teams that a side is divided into."""
ORDER_INTERVAL = 4 * TICKS_PER_SECOND
"""The fewest ticks between two orders to one fire team, so that fast clicking gains nothing."""


class Commander(StrEnum):
    """Who gives a side its orders once a battle has started. The last three are the computer."""

    AUTO = "auto"  # a corporal if the map has points to take and the side has no plan; else nobody
    NOBODY = "nobody"
    PLAYER = "player"  # the commands come through `Match.tick`
    CORPORAL = "corporal"
    CAPTAIN = "captain"
    GENERAL = "general"

    @property
    def is_computer(self) -> bool:
        """Whether the computer gives the orders."""
        return self in (Commander.CORPORAL, Commander.CAPTAIN, Commander.GENERAL)


class Command(FileRecord, frozen=True):
    """An order to one fire team of one side. It takes effect after `tick` ticks have been played.

    A click, a plan, the computer and a recording all produce commands of this one form.
    """

    tick: int
    side: int
    fire_team: int  # counted from 0
    order: Order

    def __post_init__(self) -> None:
        if self.side not in (0, 1):
            raise ValueError(f"a command's side must be 0 or 1, not {self.side}")
        if not 0 <= self.fire_team < FIRE_TEAMS:
            raise ValueError(f"a side has no fire team {self.fire_team + 1}")

    @property
    def addressee(self) -> tuple[int, int]:
        """The side and the fire team that the command is for."""
        return self.side, self.fire_team
