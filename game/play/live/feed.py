"""A live battle as a visitor has it: shown a moment late, so that it runs smoothly."""

from collections.abc import Callable, Sequence

from game.control.obedience import middle_of
from game.control.orders import Order, OrderKind
from game.modes.commands import FIRE_TEAMS, ORDER_INTERVAL
from game.modes.playback import Playback
from game.modes.recording import Recording
from game.net.live.messages import GiveOrder, buffer_for
from game.play.commanding import OrderPad
from game.worlds.arena.kits import Loadout
from game.worlds.geometry import Point
from game.worlds.world import TICKS_PER_SECOND

_SLOWEST, _FASTEST = 0.9, 1.25  # the picture's speed, while it keeps its distance from the news
_TOO_FAR_BEHIND = 2.0  # seconds; the picture then jumps
_LONGEST_UNCONFIRMED = ORDER_INTERVAL + 3 * TICKS_PER_SECOND


class BattleFeed:
    """The battle with this `number`, whose `recording` grows as snapshots arrive."""

    def __init__(self, number: int, recording: Recording) -> None:
        self.number, self.recording, self.playback = number, recording, Playback(recording)
        self._time = 0.0  # in ticks
        self._filling = True  # whether the picture is waiting for its buffer to fill
        self._round_trip = 0.0

    @property
    def latest(self) -> int:
        """The last tick that has arrived."""
        return len(self.recording.frames) - 1

    @property
    def blend(self) -> float:
        """How far the picture is from the playback's previous tick (0) to its present one (1)."""
        return 1.0 - (self.playback.tick - self._time)

    @property
    def at_end(self) -> bool:
        """Whether the last tick of the finished battle is on show."""
        return self.recording.result is not None and self.playback.tick == self.latest

    def advance(self, seconds: float, round_trip: float) -> None:
        """Move the picture on, a little faster or slower so that some ticks are always in hand."""
        self._round_trip += (round_trip - self._round_trip) * (min(seconds, 1) if self._time else 1)
        wanted, in_hand = buffer_for(self._round_trip) * TICKS_PER_SECOND, self.latest - self._time
        ended = self.recording.result is not None
        self._filling &= in_hand < wanted and not ended
        if in_hand > wanted + _TOO_FAR_BEHIND * TICKS_PER_SECOND:
            self._time = self.latest - wanted
            self.playback.seek(int(self._time))
        speed = 1.0 if ended else min(max(1 + (in_hand - wanted) / 15, _SLOWEST), _FASTEST)
        if not self._filling:
            self._time = min(self._time + seconds * speed * TICKS_PER_SECOND, self.latest)
        while self.playback.tick < self._time:
            self.playback.seek(self.playback.tick + 1)


class RemotePost(OrderPad):
    """A player's orders to their side of a live battle.

    An order is on show from the moment of the click, until the picture shows it being obeyed.
    `planned` has the first orders, which the room already knows.
    """

    def __init__(self, feed: BattleFeed, side: int, planned: dict[int, Order]) -> None:
        recording = feed.recording
        super().__init__(
            recording.level, side, OrderKind.HOLD if recording.level.point else OrderKind.MOVE
        )
        self._feed, self.orders = feed, dict(planned)
        # Each order with the tick at which it was sent. The plan's are dropped at the first tick.
        self._sent = {n: (order, -_LONGEST_UNCONFIRMED) for n, order in planned.items()}
        teams = (
            [u for u, n in enumerate(recording.fire_teams) if n == team + 1]
            for team in range(FIRE_TEAMS)
        )
        self._members = list(filter(None, teams))

    def fire_teams(self) -> list[Sequence[Loadout]]:
        playback, comeback = self._feed.playback, bool(self.level.point)
        standing = playback.units["health"] > 0
        return [
            [playback.loadouts[u] for u in team if standing[u] or comeback]
            for team in self._members
        ]

    def place_of(self, number: int) -> Point | None:
        return middle_of(self._feed.playback.units, self._members[number])

    def readiness(self, number: int) -> float:
        now, given = self._feed.playback.tick, self._feed.recording.commands
        ticks = [each.tick for each in given if each.fire_team == number and each.tick < now]
        return min((now - ticks[-1]) / ORDER_INTERVAL, 1.0) if ticks else 1.0

    def send_again(self) -> None:
        """Forget what has been sent, since it may have been lost with a connection."""
        self._sent.clear()

    def exchange(self, send: Callable[[GiveOrder], object]) -> None:
        """Send each new order, and drop each that the picture has caught up with."""
        feed, now = self._feed, self._feed.playback.tick
        if (teams := self.fire_teams()) and not teams[self.selected]:
            self.select_next()
        for number, order in list(self.orders.items()):
            if number not in self._sent or self._sent[number][0] is not order:
                self._sent[number] = order, feed.latest
                send(GiveOrder(feed.number, number, order))
            since = self._sent[number][1]
            given = (
                c
                for c in feed.recording.commands
                if c.fire_team == number and since <= c.tick < now
            )
            if now > since + _LONGEST_UNCONFIRMED or any(
                c.order.route == order.route for c in given
            ):
                del self.orders[number], self._sent[number]
