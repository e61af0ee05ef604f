"""What the game and a club's server say to each other. Each record travels as JSON."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

import msgspec

from game.limits import MAX_ENTRIES, Description, RawName, Word, Words, at_most
from game.storage.text import MEGABYTE

VERSION_HEADER = "Drillyard-Version"
MAX_UPLOAD = MEGABYTE // 4  # twelve trained brains take about 4 kB, gzipped
MAX_UNPACKED_UPLOAD = 2 * MEGABYTE
LONGEST_MEMBER_NAME = 40

WON, TIED, LOST, VOID = "WTL-"
"""The letters for one battle's result. A battle is void if it could not be played."""
VERDICTS = {WON: "Won", TIED: "Tied", LOST: "Lost", VOID: "Not played"}
COLOURS = "blue", "orange"


def for_the_opponent(results: str) -> str:
    """Return some results as the other side saw them."""
    return results.translate(str.maketrans(WON + LOST, LOST + WON))


def record_in(results: str) -> tuple[int, int, int]:
    """Return the numbers of battles won, tied and lost."""
    return results.count(WON), results.count(TIED), results.count(LOST)


class Message(msgspec.Struct, frozen=True):
    """The base class of the records below."""


class Refusal(Message, frozen=True):
    """The answer to a request that failed. `reason` is fit to show."""

    reason: Description


class JoinRequest(Message, frozen=True):
    """A newcomer's invite, and the name that they would like."""

    invite: Word
    name: RawName


class Welcome(Message, frozen=True):
    """The answer to a `JoinRequest`. The token goes with each of the member's later requests."""

    member: RawName
    token: Annotated[str, msgspec.Meta(max_length=100, pattern=r"^[A-Za-z0-9_-]+\Z")]


class EntryStatus(StrEnum):
    """Where an entry stands."""

    WAITING = "waiting"  # it is stored, and a worker has yet to check it or train it
    PLAYING = "playing"
    REFUSED = "refused"
    REPLACED = "replaced"


class OwnEntry(Message, frozen=True):
    """An entry as its owner sees it. The `name` is known only once it has been checked."""

    entry: int
    status: EntryStatus
    name: RawName
    reason: Description  # why it was refused
    open_brains: bool


class Account(Message, frozen=True):
    """A member's entry that is `playing` in this season, and any that was `sent` since."""

    member: RawName
    playing: OwnEntry | None
    sent: OwnEntry | None
    may_enter_late: bool


class SeasonTerms(Message, frozen=True):
    """What members may know about a season."""

    number: int
    name: RawName
    deadline: datetime | None
    closed: bool
    kits: Words
    maps: Annotated[tuple[RawName, ...], at_most(MAX_ENTRIES)]  # with the hidden ones, once closed
    hidden_maps: int
    soldiers: int  # the largest side on any map
    recipe_seconds: int  # the game time for which a recipe is trained, or 0 if it takes teams


class Placing(Message, frozen=True):
    """One row of the standings. A `provisional` entry takes its rank from nobody else."""

    entry: int
    rank: int
    name: RawName
    member: RawName | None  # None for a built-in team
    rating: int
    interval: tuple[int, int]
    games: int
    won: int
    tied: int
    lost: int
    provisional: bool
    open_brains: bool


class ClubStandings(Message, frozen=True):
    """A season's `standings`, best first, and the number of battles that are `pending`."""

    season: SeasonTerms
    standings: Annotated[tuple[Placing, ...], at_most(100_000)]
    pending: int


class MatchUp(Message, frozen=True):
    """One team's battles against an `opponent`. On each map in turn, they play in both colours."""

    pairing: int
    opponent: int
    results: Word  # a letter for each battle, as the team saw it
    starts_blue: bool

    @property
    def share(self) -> float:
        """The team's points, as a share of the most that it could have won."""
        won, tied, lost = record_in(self.results)
        return (won + tied / 2) / max(won + tied + lost, 1)

    def colour_in(self, battle: int) -> str:
        """Return the team's colour in a battle, counted from 0."""
        return COLOURS[(battle + (not self.starts_blue)) % 2]
