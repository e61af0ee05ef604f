"""The people in a room, and what each of them has been sent."""

import secrets
from dataclasses import dataclass, field
from typing import Protocol

from game.net.live.hosted_battle import HostedBattle
from game.net.live.messages import BattleStart, Received, RoomMessage, buffer_for
from game.net.live.snapshots import first_tick, snapshot
from game.worlds.world import TICKS_PER_SECOND

_LONGEST_SNAPSHOT = 2 * TICKS_PER_SECOND
# The ticks that may be on their way to a visitor, in a battle by the clock and in a hurried one.
_LEAD, _HURRIED_LEAD = 3 * TICKS_PER_SECOND, 10 * TICKS_PER_SECOND


class Line(Protocol):
    """The room's end of a connection."""

    @property
    def round_trip(self) -> float:
        """The seconds that a message takes there and back."""

    def send(self, message: RoomMessage) -> None:
        """Send a message, without waiting. A `Goodbye` also ends the connection."""


@dataclass(eq=False)
class Visitor:
    """A player in a `seat`, or with None a watcher. `line` is None while the connection is lost."""

    seat: int | None
    headless: bool
    line: Line | None = None
    lost_at: float = 0.0
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    told: object = None  # the last `RoomState` that it was sent
    _battle: int = 0  # the number of the battle that it has been sent the start of
    _followed: int = 0  # the same, on this connection or an earlier one
    _sent: int | None = None  # the last tick that it has been sent, once it has answered that
    _received: int = 0

    @property
    def order_wait(self) -> float:
        """The seconds from this player's click until they see it obeyed."""
        round_trip = min(self.line.round_trip, 0.5) if self.line else 0.0
        return round_trip + buffer_for(round_trip)

    def connect(self, line: Line) -> None:
        """Use a new connection, on which nothing has been sent yet."""
        self.line, self.told, self._battle = line, None, 0

    def send(self, message: RoomMessage) -> None:
        """Send a message, unless the connection is lost."""
        if self.line:
            self.line.send(message)

    def note(self, receipt: Received, battle: HostedBattle) -> None:
        """Note how much of a battle has arrived. The first receipt says where to send from."""
        if receipt.battle == self._battle == battle.number:
            if self._sent is None:
                self._sent = min(receipt.tick, battle.tick)
            self._received = min(receipt.tick, self._sent)

    def keeps_up_with(self, battle: HostedBattle) -> bool:
        """Return whether the visitor is connected, and has nearly all of a battle so far."""
        following = self.line and self._battle == battle.number and self._sent is not None
        return bool(following) and battle.tick - self._received <= _lead_in(battle)

    def bring_up_to_date(self, battle: HostedBattle) -> None:
        """Send the start of a battle, or those of its ticks that are due."""
        if (over := battle.match.over) and self._followed != battle.number:
            return
        if self.line and self._battle != battle.number:
            self._battle = self._followed = battle.number
            self._sent, self._received = None, 0
            self.send(BattleStart(battle.number, first_tick(battle.recording, self.seat)))
        # Two ticks to a message halve the packets that can be lost. A person cannot wait for that.
        fewest = 1 if over or battle.match.spec.sides[1].player_kit else 2
        while self.line and self._sent is not None and battle.tick - self._sent >= fewest:
            if not over and self._sent - self._received > _lead_in(battle):
                break
            after, self._sent = self._sent, min(battle.tick, self._sent + _LONGEST_SNAPSHOT)
            self.send(snapshot(battle.recording, self.seat, after, self._sent))


def _lead_in(battle: HostedBattle) -> int:
    return _HURRIED_LEAD if battle.hurried else _LEAD
