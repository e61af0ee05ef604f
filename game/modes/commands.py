"""Commands: the only way in which a commander affects a battle that has started."""

import math

from game.records import FileRecord
from game.worlds.geometry import Point

FIRE_TEAMS = 3
"""The number of fire teams that a side is divided into."""


class MoveFlag(FileRecord, frozen=True, tag_field="kind", tag="move-flag"):
    """The order to move a fire team's flag. A place outside the map counts as the nearest edge."""

    to: Point

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, self.to)):
            raise ValueError(f"a flag cannot be moved to {self.to}")


class Command(FileRecord, frozen=True):
    """An order to one fire team of one side. It takes effect after `tick` ticks have been played.

    A click, the computer's commander and a recording all produce commands of this one form.
    """

    tick: int
    side: int
    fire_team: int  # counted from 0
    order: MoveFlag

    def __post_init__(self) -> None:
        if self.side not in (0, 1):
            raise ValueError(f"a command's side must be 0 or 1, not {self.side}")
        if not 0 <= self.fire_team < FIRE_TEAMS:
            raise ValueError(f"a side has no fire team {self.fire_team + 1}")
