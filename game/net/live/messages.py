"""What a room and its visitors say to each other. Each record travels as MessagePack."""

from enum import StrEnum
from typing import Annotated

import msgspec

from game.control.orders import Order
from game.limits import Description, RawName, Word, at_most
from game.modes.commands import FIRE_TEAMS, Command
from game.modes.match import BattleResult
from game.modes.plans import Plan
from game.storage.text import MEGABYTE
from game.worlds.pieces import MAX_SIDE

HOST, GUEST = range(2)
"""The two seats, which are also the numbers of their sides."""

MOST_SOLDIERS = 100  # a side
LARGEST_REQUEST, LARGEST_NEWS, LARGEST_ARMY = MEGABYTE, 4 * MEGABYTE, 4 * MEGABYTE  # bytes
GRACE = 60.0
"""The seconds for which a battle waits for a player who has lost the connection."""

Seat = Annotated[int, msgspec.Meta(ge=HOST, le=GUEST)]
_Count = Annotated[int, msgspec.Meta(ge=0, le=2**31)]
_Data = Annotated[bytes, at_most(LARGEST_NEWS)]
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_Axis = Annotated[float, msgspec.Meta(ge=-1, le=1)]
_Coordinate = Annotated[float, msgspec.Meta(ge=-10 * MAX_SIDE, le=10 * MAX_SIDE)]


class LiveMode(StrEnum):
    """The ways in which two people can play."""

    BATTLE = "battle"  # each commands an army
    SPAR = "spar"  # the guest plays one soldier, against the host's squad
    RACE = "race"  # each trains the same recruits against the clock, and then commands them


class LiveMessage(msgspec.Struct, frozen=True, tag=True, omit_defaults=True):
    """The base class of the records below."""


class Hello(LiveMessage, frozen=True):
    """A visitor's first message. Every release must be able to read its `version`."""

    version: Word
    code: Word = ""
    watching: bool = False
    headless: bool = False  # whether the computer commands for it, and nobody is looking
    token: Word = ""  # from an earlier `Admission`, or the host's own


class Goodbye(LiveMessage, frozen=True):
    """The last message from either end. Every release must be able to read it."""

    reason: Description = ""


class RoomTerms(LiveMessage, frozen=True):
    """What the host has chosen. Only the host can send it, and the room passes it on."""

    mode: LiveMode
    level: _Data  # a level's table, as JSON
    soldiers: Annotated[int, msgspec.Meta(ge=1, le=MOST_SOLDIERS)]
    wins_needed: Annotated[int, msgspec.Meta(ge=1, le=4)]
    number: _Count = 0  # the room counts the changes


class Ready(LiveMessage, frozen=True):
    """A player's army for the next battle, under the terms with the number `terms`.

    There is no `army` from a guest who spars, nor from a player whose race has yet to start.
    """

    terms: _Count
    army: _Data = b""  # a line-up, as for a club
    plan: Plan | None = None
    kit: Word = ""  # of a guest who spars


class NotReady(LiveMessage, frozen=True):
    """Takes back a `Ready`."""


class Received(LiveMessage, frozen=True):
    """Says up to which tick a visitor has a battle. The room never runs far ahead of a player."""

    battle: _Count
    tick: _Count


class GiveOrder(LiveMessage, frozen=True):
    """An order to one of the sender's own fire teams. It has no field for naming a side."""

    battle: _Count
    fire_team: Annotated[int, msgspec.Meta(ge=0, lt=FIRE_TEAMS)]
    order: Order


class Steer(LiveMessage, frozen=True):
    """The fields of a `PlayerIntent`, from a guest who spars."""

    move: tuple[_Axis, _Axis]
    attack: bool
    aim: tuple[_Coordinate, _Coordinate] | None


class RaceProgress(LiveMessage, frozen=True):
    """How far a racer has trained, and the share of battles that they win against the yardstick."""

    seconds: _Count = 0
    wins: _Share | None = None


class Admission(LiveMessage, frozen=True):
    """The answer to a `Hello`. A watcher has no seat. The token gets the visitor back in."""

    seat: Seat | None
    token: Word


class SeatState(LiveMessage, frozen=True):
    """What everybody may know about one player."""

    present: bool = False
    ready: bool = False
    army: RawName = ""  # its name
    wins: _Count = 0
    progress: RaceProgress = RaceProgress()


class RaceState(LiveMessage, frozen=True):
    """A training race that has begun. Its squads fight the whole series."""

    seed: _Count
    seconds_left: _Count  # of real time


class RoomState(LiveMessage, frozen=True):
    """What is going on. The room sends it whenever it changes."""

    seats: tuple[SeatState, SeatState] = SeatState(), SeatState()
    watchers: _Count = 0
    fighting: bool = False
    race: RaceState | None = None
    countdown: _Count = 0  # the seconds until the battle starts
    waiting: _Count = 0  # the seconds for which it will still wait for a player
    taken_over: Annotated[tuple[Seat, ...], at_most(2)] = ()  # by the computer, in this battle


class BattleStart(LiveMessage, frozen=True):
    """A battle's first tick, as a replay file. The visitor answers with `Received`."""

    battle: _Count
    replay: _Data


class Snapshot(LiveMessage, frozen=True):
    """The ticks of a battle that follow the tick `after`. `snapshots` says how they are packed."""

    after: _Count
    frames: _Data
    events: _Data
    commands: Annotated[tuple[Command, ...], at_most(1_000)] = ()
    result: BattleResult | None = None
    seed: _Count | None = None  # with the result


class ReviewNews(LiveMessage, frozen=True):
    """The loser's review so far. It needs both armies' brains, so the room works it out."""

    verdict: Description


class Objection(LiveMessage, frozen=True):
    """Says why the room could not do what a visitor asked."""

    reason: Description


VisitorMessage = (
    Goodbye | RoomTerms | Ready | NotReady | Received | GiveOrder | Steer | RaceProgress
)
RoomMessage = (
    Goodbye | Admission | RoomTerms | RoomState | BattleStart | Snapshot | ReviewNews | Objection
)


def buffer_for(round_trip: float) -> float:
    """Return the seconds of a battle to hold back, so that a lost packet does not stop the picture.

    TCP takes a little over one round trip to notice the loss and to send the packet again.
    """
    return 0.08 + 1.5 * min(round_trip, 0.5)
